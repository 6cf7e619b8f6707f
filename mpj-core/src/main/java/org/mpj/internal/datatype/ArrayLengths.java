package org.mpj.internal.datatype;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lengths of arrays that lie end to end. Equal lengths take no memory, and no search. */
final class ArrayLengths {
    static final int RAGGED = -1;

    final int count;

    /** The length of every array, or {@link #RAGGED}. */
    final int uniform;

    private final long @Nullable [] starts;

    private ArrayLengths(int count, int uniform, long @Nullable [] starts) {
        this.count = count;
        this.uniform = uniform;
        this.starts = starts;
    }

    static ArrayLengths uniform(int count, int length) {
        return new ArrayLengths(count, length, null);
    }

    static ArrayLengths of(long[] lengths) {
        long first = lengths.length == 0 ? 0 : lengths[0];
        for (long length : lengths) {
            if (length != first) {
                return new ArrayLengths(lengths.length, RAGGED, BlockList.startsOf(lengths));
            }
        }
        return uniform(lengths.length, (int) first);
    }

    /** Where an array starts. The one after the last starts at the total. */
    long start(int index) {
        return starts == null ? (long) index * uniform : starts[index];
    }

    int length(int index) {
        return starts == null ? uniform : (int) (starts[index + 1] - starts[index]);
    }

    long total() {
        return start(count);
    }

    /** The array that holds a position. */
    int indexOf(long position) {
        if (starts == null) {
            return count == 1 ? 0 : (int) (position / uniform);
        }
        int low = 0;
        for (int high = count - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (starts[middle + 1] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    boolean isSameAs(ArrayLengths other) {
        return count == other.count && uniform == other.uniform && Arrays.equals(starts, other.starts);
    }
}
