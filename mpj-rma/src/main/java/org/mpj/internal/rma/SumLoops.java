package org.mpj.internal.rma;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.mpj.internal.datatype.Primitive;

/**
 * Adds an array onto native memory, with no copy of either.
 *
 * <p>The compiler of JDK 17 vectorises a loop over both only if the constant parts of their addresses differ by whole vectors (see
 * {@code SuperWord::find_adjacent_refs}). An array's values start 16 bytes into it. So the first 48 bytes have a loop of their own, and the main
 * loop then has the constant 64 on the array and 0 on the buffer. That is three times as fast.
 */
final class SumLoops {
    private static final int WIDE_HEAD = 48 / Long.BYTES;
    private static final int NARROW_HEAD = 48 / Integer.BYTES;

    private SumLoops() {}

    static boolean hasLoopFor(Primitive type) {
        return type.shift >= Primitive.INT.shift;
    }

    /** Adds as many terms as the memory holds. It is little-endian. */
    static void add(ByteBuffer sums, Object terms, int first) {
        if (terms instanceof double[] values) {
            add(sums.asDoubleBuffer(), values, first);
        } else if (terms instanceof long[] values) {
            add(sums.asLongBuffer(), values, first);
        } else if (terms instanceof int[] values) {
            add(sums.asIntBuffer(), values, first);
        } else {
            add(sums.asFloatBuffer(), (float[]) terms, first);
        }
    }

    private static void add(DoubleBuffer sums, double[] terms, int first) {
        int head = Math.min(WIDE_HEAD, sums.limit());
        for (int i = 0; i < head; i++) {
            sums.put(i, sums.get(i) + terms[first + i]);
        }
        DoubleBuffer rest = sums.position(head).slice();
        int count = rest.limit();
        for (int i = 0; i < count; i++) {
            rest.put(i, rest.get(i) + terms[i + WIDE_HEAD + first]);
        }
    }

    private static void add(LongBuffer sums, long[] terms, int first) {
        int head = Math.min(WIDE_HEAD, sums.limit());
        for (int i = 0; i < head; i++) {
            sums.put(i, sums.get(i) + terms[first + i]);
        }
        LongBuffer rest = sums.position(head).slice();
        int count = rest.limit();
        for (int i = 0; i < count; i++) {
            rest.put(i, rest.get(i) + terms[i + WIDE_HEAD + first]);
        }
    }

    private static void add(IntBuffer sums, int[] terms, int first) {
        int head = Math.min(NARROW_HEAD, sums.limit());
        for (int i = 0; i < head; i++) {
            sums.put(i, sums.get(i) + terms[first + i]);
        }
        IntBuffer rest = sums.position(head).slice();
        int count = rest.limit();
        for (int i = 0; i < count; i++) {
            rest.put(i, rest.get(i) + terms[i + NARROW_HEAD + first]);
        }
    }

    private static void add(FloatBuffer sums, float[] terms, int first) {
        int head = Math.min(NARROW_HEAD, sums.limit());
        for (int i = 0; i < head; i++) {
            sums.put(i, sums.get(i) + terms[first + i]);
        }
        FloatBuffer rest = sums.position(head).slice();
        int count = rest.limit();
        for (int i = 0; i < count; i++) {
            rest.put(i, rest.get(i) + terms[i + NARROW_HEAD + first]);
        }
    }
}
