package org.mpj.internal.datatype;

/**
 * Where a storage starts, as far as the JDK tells.
 *
 * @param memory the array that it lies in, or else a token that stands for native or hidden memory
 */
public record Location(Object memory, long offsetBytes) {
    /** In an array that is hidden, as that of a read-only buffer is. */
    public static final Location HIDDEN_ARRAY = new Location(new Object(), 0);

    /** In native memory, at an address that is hidden. */
    static final Location HIDDEN_ADDRESS = new Location(new Object(), 0);

    private static final Object ADDRESS_SPACE = new Object();

    /** In native memory. */
    public static Location ofAddress(long address) {
        return new Location(ADDRESS_SPACE, address);
    }

    boolean isHidden() {
        return memory == HIDDEN_ARRAY.memory || memory == HIDDEN_ADDRESS.memory;
    }

    boolean isNative() {
        return memory == ADDRESS_SPACE || memory == HIDDEN_ADDRESS.memory;
    }
}
