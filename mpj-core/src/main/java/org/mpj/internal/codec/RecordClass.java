package org.mpj.internal.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;

/** The fields and the canonical constructor of a record class, made accessible. Looking them up takes far longer than using them. */
public final class RecordClass {
    /** The components' declared types, in their order. */
    public final Type[] types;

    public final Field[] fields;
    public final Constructor<?> constructor;

    /** Throws {@link InaccessibleObjectException} if the record's package is not open to the library. */
    public RecordClass(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] classes = new Class<?>[components.length];
        types = new Type[components.length];
        fields = new Field[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                classes[i] = components[i].getType();
                types[i] = components[i].getGenericType();
                fields[i] = type.getDeclaredField(components[i].getName());
                fields[i].setAccessible(true);
            }
            constructor = type.getDeclaredConstructor(classes);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(type + " is no record", e);
        }
        constructor.setAccessible(true);
    }
}
