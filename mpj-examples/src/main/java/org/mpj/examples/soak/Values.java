package org.mpj.examples.soak;

import java.util.Arrays;
import java.util.function.IntToLongFunction;

/** The data of one operation, which any rank can compute from the key. The thread and the operation's number are for reports. */
record Values(long key, int thread, long operation) {
    /** It differs in about half its bits from that of any other operation, owner or index. */
    long at(int owner, int index) {
        long mixed = (key + ((long) owner << Integer.SIZE) + index) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }

    long[] block(int owner, int count) {
        return array(count, i -> at(owner, i));
    }

    long[] sum(int ranks, int count) {
        long[] sum = new long[count];
        for (int owner = 0; owner < ranks; owner++) {
            for (int i = 0; i < count; i++) {
                sum[i] += at(owner, i);
            }
        }
        return sum;
    }

    static long[] array(int count, IntToLongFunction value) {
        long[] values = new long[count];
        Arrays.setAll(values, value);
        return values;
    }

    void check(String kind, long[] got, long... expected) {
        int index = Arrays.mismatch(got, expected);
        if (index >= 0) {
            throw new IllegalStateException(String.format(
                    "operation %d of thread %d, %s: value %d of %d is wrong",
                    operation, thread, kind, index, expected.length));
        }
    }
}
