package mpi;

/**
 * The lower and upper bound of a datatype in bytes, by Open MPI's rules. After each block that a constructor adds, the extent
 * is padded to the alignment of the widest value so far. Bounds from {@link Datatype#createResized} are never padded, and win
 * over those of the other blocks.
 */
record Bounds(long lower, long upper, int alignment, Kind kind) {
    /** Where bounds come from, in rising priority. Among the blocks of a datatype, only those of the highest kind count. */
    enum Kind {
        NONE,
        OF_DATA,
        EXPLICIT
    }

    /** Before the first block. */
    static final Bounds NONE = new Bounds(0, 0, 1, Kind.NONE);

    /** Those of a datatype without blocks. As a block of another, it counts as a value of no length. */
    static final Bounds EMPTY = new Bounds(0, 0, 1, Kind.OF_DATA);

    static Bounds ofValue(int bytes) {
        return new Bounds(0, bytes, bytes, Kind.OF_DATA);
    }

    long extent() {
        return upper - lower;
    }

    Bounds resized(long newLower, long newExtent) {
        return new Bounds(newLower, newLower + newExtent, alignment, Kind.EXPLICIT);
    }

    /** Those of {@code count} items, {@code stride} bytes apart. */
    Bounds repeat(long count, long stride) {
        return NONE.plus(this, count, 0, stride);
    }

    /** Adds a block of {@code count} items, {@code stride} bytes apart from {@code offset} on. */
    Bounds plus(Bounds item, long count, long offset, long stride) {
        if (count == 0) {
            return this;
        }
        long last = (count - 1) * stride;
        long low = item.lower + offset + Math.min(0, last);
        long high = item.upper + offset + Math.max(0, last);
        int widest = Math.max(alignment, item.alignment);
        if (item.kind == kind) {
            return padded(Math.min(lower, low), Math.max(upper, high), widest, kind);
        }
        return item.kind.compareTo(kind) > 0
                ? padded(low, high, widest, item.kind)
                : padded(lower, upper, widest, kind);
    }

    private static Bounds padded(long lower, long upper, int alignment, Kind kind) {
        long padding = kind == Kind.EXPLICIT ? 0 : Math.floorMod(lower - upper, alignment);
        return new Bounds(lower, upper + padding, alignment, kind);
    }
}
