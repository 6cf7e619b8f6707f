package org.mpj.internal.rma;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import org.mpj.internal.datatype.Primitive;

/**
 * Adds an array onto native memory, with no copy of either.
 *
 * <p>The compiler of JDK 17 vectorises a loop over both, which makes it three times as fast, on two conditions. The count must have a constant
 * bound, so that no index can overflow. And the constant parts of the two addresses must differ by whole vectors (see
 * {@code SuperWord::find_adjacent_refs}). An array's values start 16 bytes into it, so its index has a constant <em>skew</em> of 48 bytes more.
 */
final class SumLoops {
    static final int MOST_BYTES = MemoryAccess.ATOMIC_PIECE_BYTES;

    private static final int WIDE_SKEW = 48 / Long.BYTES;
    private static final int NARROW_SKEW = 48 / Integer.BYTES;

    private SumLoops() {}

    static boolean hasLoopFor(Primitive type) {
        return type.shift >= Primitive.INT.shift;
    }

    /** Adds as many terms as the memory holds. It is little-endian, and has at most {@link #MOST_BYTES}. */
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
        int count = count(sums);
        int start = before(first, WIDE_SKEW);
        for (int i = 0; i < count; i++) {
            sums.put(i, sums.get(i) + terms[i + WIDE_SKEW + start]);
        }
    }

    private static void add(LongBuffer sums, long[] terms, int first) {
        int count = count(sums);
        int start = before(first, WIDE_SKEW);
        for (int i = 0; i < count; i++) {
            sums.put(i, sums.get(i) + terms[i + WIDE_SKEW + start]);
        }
    }

    private static void add(IntBuffer sums, int[] terms, int first) {
        int count = count(sums);
        int start = before(first, NARROW_SKEW);
        for (int i = 0; i < count; i++) {
            sums.put(i, sums.get(i) + terms[i + NARROW_SKEW + start]);
        }
    }

    private static void add(FloatBuffer sums, float[] terms, int first) {
        int count = count(sums);
        int start = before(first, NARROW_SKEW);
        for (int i = 0; i < count; i++) {
            sums.put(i, sums.get(i) + terms[i + NARROW_SKEW + start]);
        }
    }

    /** The buffer's limit, with a bound that the compiler can see. */
    private static int count(Buffer sums) {
        return Math.min(sums.limit(), MOST_BYTES);
    }

    /** {@code first - skew}, in a form that the compiler does not fold into the loop's constant. */
    private static int before(int first, int skew) {
        return Math.max(-skew, first - skew);
    }
}
