package org.mpj.runtime.instrument;

import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.asm.Handle;
import org.mpj.internal.asm.Type;
import org.mpj.internal.profile.JvmProfile;
import org.mpj.internal.profile.Site;

/**
 * Defines the {@link Wrapper} of each call site, as a class of this package. A new method in the program's own class would show to
 * reflection, and would wait for that class to be initialised. Safe from any thread.
 */
final class Wrappers {
    private final JvmProfile profile;
    private final AtomicInteger count = new AtomicInteger();

    /** A program may load its classes again and again, and these are never unloaded. */
    private final Map<List<Object>, Handle> known = new ConcurrentHashMap<>();

    Wrappers(JvmProfile profile) {
        this.profile = profile;
    }

    /** The static method to call in place of {@code target}; or null, if the target is of an older API that this JVM lacks. */
    @Nullable
    Handle wrap(Handle target, Type receiver, Site site) {
        List<Object> key = List.of(target, receiver, site);
        Handle method = known.get(key);
        if (method != null) {
            return method;
        }
        try {
            Class<?> owner = Class.forName(target.getOwner().replace('/', '.'), false, Wrappers.class.getClassLoader());
            Wrappers.class.getModule().addReads(owner.getModule());
            String name = Type.getInternalName(Wrapper.class) + count.incrementAndGet();
            Wrapper wrapper = new Wrapper(name, target, receiver, profile.numberOf(site));
            MethodHandles.lookup().defineClass(wrapper.classFile());
            known.put(key, wrapper.method);
            return wrapper.method;
        } catch (ClassNotFoundException e) {
            return null;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
