package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** A string of bytes, cut into consecutive parts of which none is empty. */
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

    /** The part that holds a byte. */
    int indexOf(long position) {
        int found = position == 0 ? 0 : Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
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
