package org.mpj.internal.datatype;

import java.nio.Buffer;

/**
 * Finds out whether two storages are views of one memory, such as a buffer and its slice, or an array and a buffer that wraps it.
 * It takes a nested array for one memory; {@link RowAliasing} looks at the rows.
 */
final class Aliasing {
    /** As a distance: they share no byte. */
    static final long SEPARATE = Long.MIN_VALUE;

    /** As a distance: the JDK does not tell. */
    static final long UNKNOWN = Long.MAX_VALUE;

    private Aliasing() {}

    /** The bytes from the start of one storage to the start of the other, if they lie in one memory. */
    static long distance(Storage one, Storage other) {
        if (one.identity() == other.identity()) {
            return 0;
        }
        Location first = one.location();
        Location second = other.location();
        if (first.isNative() != second.isNative()) {
            return SEPARATE;
        }
        if (!first.isHidden() && !second.isHidden()) {
            return first.memory() == second.memory() ? second.offsetBytes() - first.offsetBytes() : SEPARATE;
        }
        return first.isNative() || (mayLieIn(one, second) && mayLieIn(other, first)) ? UNKNOWN : SEPARATE;
    }

    /** Whether the kinds of two {@linkplain Storage#identity() memories} are enough to show that they share no byte. */
    static boolean arePlainlySeparate(Object first, Object second) {
        return first != second
                && (isFlatArray(first)
                        ? isFlatArray(second) || isDirect(second)
                        : isDirect(first) && isFlatArray(second));
    }

    /** An object that two storages share if and only if the {@link #distance} between them is a number. */
    static Object memory(Storage storage) {
        Location location = storage.location();
        return location.isHidden() ? storage.identity() : location.memory();
    }

    private static boolean isFlatArray(Object memory) {
        return !(memory instanceof Object[]) && memory.getClass().isArray();
    }

    private static boolean isDirect(Object memory) {
        return memory instanceof Buffer buffer && buffer.isDirect();
    }

    /**
     * Whether a storage could be a view of the memory at a location. The JDK hides the array behind a read-only buffer, and
     * behind a typed view of a byte buffer.
     */
    private static boolean mayLieIn(Storage storage, Location other) {
        return other.memory() instanceof byte[] || !isFlatArray(other.memory()) || storage.readOnly();
    }
}
