package org.mpj.internal.datatype;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** Finds out whether two storages are views of one memory, such as a buffer and its slice, or an array and a buffer that wraps it. */
final class Aliasing {
    /** As a distance: they share no byte. */
    static final long SEPARATE = Long.MIN_VALUE;

    /** As a distance: the JDK does not tell. */
    static final long UNKNOWN = Long.MAX_VALUE;

    private Aliasing() {}

    /** The bytes from the start of one storage to the start of the other, if they lie in one memory. */
    static long distance(Storage one, Storage other) {
        Object first = one.identity();
        Object second = other.identity();
        if (first == second) {
            return 0;
        }
        if (arePlainlySeparate(first, second)) {
            return SEPARATE;
        }
        if (isDirect(first)) {
            return Addresses.READER == null ? UNKNOWN : Addresses.of(second) - Addresses.of(first);
        }
        Object firstArray = array(first);
        Object secondArray = array(second);
        if (firstArray != null && secondArray != null) {
            return firstArray == secondArray ? offset(other) - offset(one) : SEPARATE;
        }
        return mayLieIn(one, secondArray) && mayLieIn(other, firstArray) ? UNKNOWN : SEPARATE;
    }

    /** Whether the kinds of two arrays or buffers are enough to show that they share no byte. */
    static boolean arePlainlySeparate(Object first, Object second) {
        return first != second
                && (!(first instanceof Buffer || second instanceof Buffer) || isDirect(first) != isDirect(second));
    }

    /** An object that two storages share if and only if the {@link #distance} between them is a number. */
    static Object memory(Storage storage) {
        Object own = storage.identity();
        Object shared = !isDirect(own) ? array(own) : Addresses.READER != null ? Addresses.class : null;
        return shared != null ? shared : own;
    }

    private static boolean isDirect(Object memory) {
        return memory instanceof Buffer buffer && buffer.isDirect();
    }

    /** Null for a heap buffer that hides its array: one that is read-only, or a typed view of bytes. */
    private static @Nullable Object array(Object memory) {
        return memory instanceof Buffer buffer ? (buffer.hasArray() ? buffer.array() : null) : memory;
    }

    private static long offset(Storage storage) {
        return storage.identity() instanceof Buffer buffer ? (long) buffer.arrayOffset() * storage.element.bytes() : 0;
    }

    /** Whether a storage that may hide its array could be a view of this one, which is null if it is hidden too. */
    private static boolean mayLieIn(Storage storage, @Nullable Object array) {
        return array == null || array instanceof byte[] || storage.readOnly();
    }

    /** The addresses of direct buffers. Java 22 tells them; earlier ones do if {@code java.nio} is open, as the launchers see to. */
    private static final class Addresses {
        static final @Nullable MethodHandle READER = reader();

        private static @Nullable MethodHandle reader() {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            try {
                if (Runtime.version().feature() < 22) {
                    return MethodHandles.privateLookupIn(Buffer.class, lookup)
                            .findGetter(Buffer.class, "address", long.class);
                }
                Class<?> segment = Class.forName("java.lang.foreign.MemorySegment");
                MethodHandle whole = MethodHandles.filterReturnValue(
                        lookup.findVirtual(Buffer.class, "duplicate", MethodType.methodType(Buffer.class)),
                        lookup.findVirtual(Buffer.class, "clear", MethodType.methodType(Buffer.class)));
                return MethodHandles.filterReturnValue(
                        MethodHandles.filterReturnValue(
                                whole,
                                lookup.findStatic(segment, "ofBuffer", MethodType.methodType(segment, Buffer.class))),
                        lookup.findVirtual(segment, "address", MethodType.methodType(long.class)));
            } catch (ReflectiveOperationException e) {
                return null;
            }
        }

        static long of(Object buffer) {
            try {
                return (long) requireNonNull(READER).invokeExact((Buffer) buffer);
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
