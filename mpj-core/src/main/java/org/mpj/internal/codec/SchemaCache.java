package org.mpj.internal.codec;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps each class's schema, and no class loader alive. A schema refers to both its class and the library, so it is stored with
 * whichever can be unloaded first.
 */
final class SchemaCache {
    /** For classes such as {@code String}, in which a {@link ClassValue} would hold the library for ever. */
    private static final Map<Class<?>, Schema> IN_THE_LIBRARY = new ConcurrentHashMap<>();

    private static final ClassValue<Schema> IN_THE_CLASS = new ClassValue<>() {
        @Override
        protected Schema computeValue(Class<?> type) {
            return SchemaBuilder.build(type);
        }
    };

    private SchemaCache() {}

    static Schema get(Class<?> type) {
        if (!livesAsLongAsTheLibrary(type)) {
            return IN_THE_CLASS.get(type);
        }
        Schema schema = IN_THE_LIBRARY.get(type);
        if (schema == null) { // not computeIfAbsent, since an enum's initializer may ask for a codec
            schema = SchemaBuilder.build(type);
            IN_THE_LIBRARY.put(type, schema);
        }
        return schema;
    }

    private static boolean livesAsLongAsTheLibrary(Class<?> type) {
        ClassLoader wanted = type.getClassLoader();
        ClassLoader loader = SchemaCache.class.getClassLoader();
        while (loader != null && loader != wanted) {
            loader = loader.getParent();
        }
        return loader == wanted;
    }
}
