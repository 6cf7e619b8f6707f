package org.mpj.internal.reduce;

import static org.mpj.internal.reduce.Superaccumulator.FRACTION_BITS;
import static org.mpj.internal.reduce.Superaccumulator.NOT_FINITE;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast way for many terms into a {@link Superaccumulator}, after Radford Neal's large superaccumulator. Terms with the same sign
 * and exponent share a <em>bin</em>, the integer sum of their significands, so a term changes one {@code long} and needs no shift. A
 * bin is flushed into the accumulator when it is full, and at the end.
 */
final class ExponentBins {
    /** A bin's number is the sign bit and the exponent of its terms. */
    private static final int BINS = 1 << (Long.SIZE - FRACTION_BITS);

    private static final int NEGATIVE = BINS / 2;
    private static final long NEGATIVE_ZERO = Double.doubleToRawLongBits(-0.0);

    /** By bin: a term's bits less its significand. Looking that up is faster than testing for zeros and subnormals. */
    private static final long[] EXCESS = new long[BINS];

    static {
        for (int bin = 0; bin < BINS; bin++) {
            long bits = (long) bin << FRACTION_BITS;
            EXCESS[bin] = bits - Superaccumulator.significand(bits);
        }
    }

    /** Each thread's empty bins. To allocate them takes as long as to add some thousand terms. */
    private static final ThreadLocal<long @Nullable []> SPARE = new ThreadLocal<>();

    // The bins save time from this many terms on, and this many more for each exponent in their range.
    private static final int FEWEST_TERMS = 256;
    private static final int TERMS_PER_EXPONENT = 6;
    private static final int SAMPLE_TERMS = 16;

    private final Superaccumulator sum;
    private final long[] bins;

    ExponentBins(Superaccumulator sum) {
        long[] spare = SPARE.get();
        SPARE.set(null); // so that a call that throws leaves no terms to the next
        this.sum = sum;
        this.bins = spare != null ? spare : new long[BINS];
    }

    /** Guesses from the first terms whether the bins are the faster way for so many. */
    static boolean isWorthwhile(double[] first, long count) {
        if (count < FEWEST_TERMS) {
            return false;
        }
        int lowest = NOT_FINITE;
        int highest = 0;
        for (int i = 0; i < SAMPLE_TERMS; i++) {
            int exponent = Superaccumulator.exponent(Double.doubleToRawLongBits(first[i]));
            lowest = Math.min(lowest, exponent == 0 ? NOT_FINITE : exponent);
            highest = Math.max(highest, exponent);
        }
        return count >= FEWEST_TERMS + TERMS_PER_EXPONENT * (highest - lowest);
    }

    /** Takes up to 1024 terms, which cannot fill an empty bin. */
    void add(double[] terms, int count) {
        for (int i = 0; i < count; i++) {
            long bits = Double.doubleToRawLongBits(terms[i]);
            int bin = (int) (bits >>> FRACTION_BITS);
            long total = bins[bin] + (bits - EXCESS[bin]);
            bins[bin] = total;
            if (total < 0) {
                flush(bin);
            }
        }
        // The bins cannot tell an infinity from a NaN.
        if ((bins[NOT_FINITE] | bins[NEGATIVE + NOT_FINITE]) != 0) {
            bins[NOT_FINITE] = 0;
            bins[NEGATIVE + NOT_FINITE] = 0;
            Arrays.stream(terms, 0, count)
                    .filter(term -> !Double.isFinite(term))
                    .forEach(sum::add);
        }
        // Zeros leave no trace in the bins, but may decide the sign of the sum. They cannot once any term is not -0.0.
        for (int i = 0; i < count; i++) {
            long bits = Double.doubleToRawLongBits(terms[i]);
            sum.markSign(bits);
            if (bits != NEGATIVE_ZERO) {
                break;
            }
        }
    }

    /** Flushes all bins, and gives them back. */
    void finish() {
        for (int bin = 0, skipped = 0; skipped >= 0; bin += skipped + 1) {
            flush(bin);
            // The next bin that differs from its predecessor, and so is not empty. The JDK searches with vector
            // instructions.
            skipped = Arrays.mismatch(bins, bin, BINS - 1, bins, bin + 1, BINS);
        }
        SPARE.set(bins);
    }

    private void flush(int bin) {
        if (bins[bin] != 0) {
            sum.addSignificands((long) bin << FRACTION_BITS, bins[bin]);
            bins[bin] = 0;
        }
    }
}
