package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A range of positions from 0 on, cut into consecutive parts. A part may be empty. */
final class Partition {
    private final long[] starts;

    Partition(int parts, IntToLongFunction sizeOfPart) {
        starts = new long[parts + 1];
        for (int i = 0; i < parts; i++) {
            starts[i + 1] = Math.addExact(starts[i], sizeOfPart.applyAsLong(i));
        }
    }

    long total() {
        return starts[starts.length - 1];
    }

    /** Where a part starts. The part after the last starts at the total. */
    long start(int part) {
        return starts[part];
    }

    /** The part that holds a position. */
    int indexOf(long position) {
        int low = 0;
        for (int high = position < starts[1] ? 0 : starts.length - 2; low < high; ) {
            int middle = (low + high) >>> 1;
            if (starts[middle + 1] > position) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    boolean isSameAs(Partition other) {
        return Arrays.equals(starts, other.starts);
    }

    /** How many bytes of a part lie before {@code from}. */
    long skipped(int part, long from) {
        return Math.max(0, from - starts[part]);
    }

    /** How many bytes of a part lie in a range that touches it. */
    long shared(int part, long from, long end) {
        return Math.min(end, starts[part + 1]) - Math.max(from, starts[part]);
    }
}
