package org.mpj.shm;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Unmaps a buffer before the garbage collector would. Any mapping keeps a dead peer's whole file in memory, and a
 * program that allocates little may not collect for hours.
 *
 * <p>From Java 24 on the JVM warns about this (<a href="https://openjdk.org/jeps/498">JEP 498</a>), so there the
 * collector does it, unless the JVM has {@code --sun-misc-unsafe-memory-access=allow}. An {@code Arena} could unmap, but
 * would add a check to every access.
 */
final class Unmapper {
    private static final int FIRST_JAVA_THAT_WARNS = 24;
    private static final @Nullable Unmapper INSTANCE = find();

    private final Object unsafe;
    private final Method invokeCleaner;

    private Unmapper() throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field field = type.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = field.get(null);
        invokeCleaner = type.getMethod("invokeCleaner", ByteBuffer.class);
    }

    private static @Nullable Unmapper find() {
        String byDefault = Runtime.version().feature() < FIRST_JAVA_THAT_WARNS ? "allow" : "warn";
        try {
            return System.getProperty("sun.misc.unsafe.memory.access", byDefault)
                            .equals("allow")
                    ? new Unmapper()
                    : null;
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** Whether {@link #unmap} does anything in this JVM. */
    static boolean isAvailable() {
        return INSTANCE != null;
    }

    /** Any later access to the buffer, or to a view of it, may crash the JVM. */
    static void unmap(ByteBuffer mapped) {
        if (INSTANCE != null) {
            try {
                INSTANCE.invokeCleaner.invoke(INSTANCE.unsafe, mapped);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot unmap shared memory", e);
            }
        }
    }
}
