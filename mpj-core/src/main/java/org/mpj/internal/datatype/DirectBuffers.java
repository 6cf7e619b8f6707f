package org.mpj.internal.datatype;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The address and the arena of a direct buffer, which {@code MemorySegment} tells. That class exists from Java 22 on, so it is
 * called by reflection.
 */
public final class DirectBuffers {
    private static final int FIRST_WITH_SEGMENTS = 22;

    private DirectBuffers() {}

    /** The buffer's position is 0. Before Java 22 the address is known only if {@code java.nio} is open, as the launchers see to. */
    static Location locationOf(Buffer whole) {
        OptionalLong address = addressOf(whole);
        return address.isEmpty() ? Location.HIDDEN_ADDRESS : Location.ofAddress(address.getAsLong());
    }

    /** Empty if the JDK does not tell; see {@link #locationOf}. */
    public static OptionalLong addressOf(Buffer whole) {
        MethodHandle reader = Addresses.READER;
        return reader == null ? OptionalLong.empty() : OptionalLong.of((long) call(reader, whole));
    }

    /** Throws if the buffer is a view of a confined arena's memory. */
    static void requireShared(Buffer buffer) {
        if (Runtime.version().feature() >= FIRST_WITH_SEGMENTS) {
            Confinement.requireShared((boolean) call(Sharing.IS_SHARED, buffer));
        }
    }

    private static Object call(MethodHandle method, Buffer buffer) {
        try {
            return method.invoke(buffer);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Calls a method of the segment behind a buffer. */
    private static MethodHandle onSegment(String name, MethodType type) {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
            return MethodHandles.filterArguments(
                    lookup.findVirtual(segment, name, type),
                    0,
                    lookup.findStatic(segment, "ofBuffer", MethodType.methodType(segment, Buffer.class)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static final class Addresses {
        static final @Nullable MethodHandle READER = reader();

        private static @Nullable MethodHandle reader() {
            if (Runtime.version().feature() >= FIRST_WITH_SEGMENTS) {
                return onSegment("address", MethodType.methodType(long.class));
            }
            try {
                return MethodHandles.privateLookupIn(Buffer.class, MethodHandles.lookup())
                        .findGetter(Buffer.class, "address", long.class);
            } catch (ReflectiveOperationException e) {
                return null;
            }
        }
    }

    private static final class Sharing {
        static final MethodHandle IS_SHARED = MethodHandles.insertArguments(
                onSegment("isAccessibleBy", MethodType.methodType(boolean.class, Thread.class)),
                1,
                Confinement.OTHER_THREAD);
    }
}
