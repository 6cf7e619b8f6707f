package org.mpj.internal.datatype;

import org.jspecify.annotations.Nullable;

/** The lengths of arrays that lie end to end. Equal lengths take no memory, and no search. */
final class ArrayLengths {
    static final int RAGGED = -1;

    final int count;

    /** The length of every array, or {@link #RAGGED}. */
    final int uniform;

    /** Null unless the lengths differ. */
    private final @Nullable Partition ragged;

    private ArrayLengths(int count, int uniform, @Nullable Partition ragged) {
        this.count = count;
        this.uniform = uniform;
        this.ragged = ragged;
    }

    static ArrayLengths uniform(int count, int length) {
        return new ArrayLengths(count, length, null);
    }

    static ArrayLengths of(long[] lengths) {
        long first = lengths.length == 0 ? 0 : lengths[0];
        for (long length : lengths) {
            if (length != first) {
                return new ArrayLengths(lengths.length, RAGGED, new Partition(lengths.length, index -> lengths[index]));
            }
        }
        return uniform(lengths.length, (int) first);
    }

    /** Where an array starts. The one after the last starts at the total. */
    long start(int index) {
        return ragged == null ? (long) index * uniform : ragged.start(index);
    }

    int length(int index) {
        return ragged == null ? uniform : (int) (ragged.start(index + 1) - ragged.start(index));
    }

    long total() {
        return start(count);
    }

    /** The array that holds a position. */
    int indexOf(long position) {
        if (ragged != null) {
            return ragged.indexOf(position);
        }
        return count == 1 ? 0 : (int) (position / uniform);
    }

    boolean isSameAs(ArrayLengths other) {
        return count == other.count
                && uniform == other.uniform
                && (ragged == null || (other.ragged != null && ragged.isSameAs(other.ragged)));
    }
}
