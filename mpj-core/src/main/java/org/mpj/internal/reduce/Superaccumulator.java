package org.mpj.internal.reduce;

import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Staging;

/**
 * The exact sum of doubles, as a fixed-point number whose unit is {@link Double#MIN_VALUE}. It has digits of 32 bits, each in a signed
 * {@code long}, so that a term changes only two of them and carries can wait. The idea is Radford Neal's small superaccumulator.
 *
 * <p>After the digits come five <em>marks</em>, which are above 0 if a term of their kind has been added. So the element-wise sum of
 * several accumulators' {@link #words()} stands for all their terms, and ranks combine them with a plain sum of longs.
 */
public final class Superaccumulator {
    /** The biased exponent of the infinities and NaN. */
    static final int NOT_FINITE = 0x7FF;

    static final int FRACTION_BITS = 52;

    private static final long FRACTION = (1L << FRACTION_BITS) - 1;
    private static final int DIGIT_SHIFT = 5;
    private static final int DIGIT_BITS = 1 << DIGIT_SHIFT;
    private static final long DIGIT = (1L << DIGIT_BITS) - 1;

    /** A double has 2098 places. The last digit keeps all its 63 bits and the sign, which leaves room for 2^77 terms. */
    private static final int DIGITS = 67;

    private static final int SIGN_CLEAR = DIGITS;
    private static final int SIGN_SET = DIGITS + 1;
    private static final int POSITIVE_INFINITY = DIGITS + 2;
    private static final int NEGATIVE_INFINITY = DIGITS + 3;
    private static final int NAN = DIGITS + 4;
    private static final int WORDS = DIGITS + 5;

    /** A term changes a digit by at most 2^52, so this many cannot overflow one that started below 2^32. */
    private static final int TERMS_PER_CARRY = 2047;

    /** Packed terms are copied to an array, so many at a time. */
    private static final int CHUNK_TERMS = 256;

    private final long[] words = new long[WORDS];
    private int termsUntilCarry = TERMS_PER_CARRY;

    public void add(double term) {
        reserve(1);
        addReserved(term);
    }

    /** Adds packed doubles. */
    public void add(Data terms) {
        long count = terms.bytes() / Double.BYTES;
        double[] chunk = new double[(int) Math.min(count, CHUNK_TERMS)];
        Data target = new ArrayData(chunk, Primitive.DOUBLE, 0, chunk.length);
        Staging staging = new Staging();
        ExponentBins bins = null;
        for (long done = 0; done < count; done += chunk.length) {
            int length = (int) Math.min(chunk.length, count - done);
            terms.copyTo(done * Double.BYTES, target, 0, (long) length * Double.BYTES, staging);
            if (done == 0 && ExponentBins.isWorthwhile(chunk, count)) {
                bins = new ExponentBins(this);
            }
            if (bins != null) {
                bins.add(chunk, length);
            } else {
                add(chunk, length);
            }
        }
        if (bins != null) {
            bins.finish();
        }
    }

    private void add(double[] terms, int count) {
        reserve(count);
        for (int i = 0; i < count; i++) {
            addReserved(terms[i]);
        }
    }

    /** Adds an unsigned sum of the significands of finite terms, which all have the sign and the exponent of {@code bits}. */
    void addSignificands(long bits, long sum) {
        reserve(2);
        addAt(words, place(bits), sum & DIGIT, bits >> 63);
        addAt(words, place(bits) + DIGIT_BITS, sum >>> DIGIT_BITS, bits >> 63);
        markSign(bits);
    }

    void markSign(long bits) {
        words[SIGN_CLEAR + (int) (bits >>> 63)] = 1;
    }

    private void reserve(int terms) {
        if (termsUntilCarry < terms) {
            carry(words);
            termsUntilCarry = TERMS_PER_CARRY;
        }
        termsUntilCarry -= terms;
    }

    private void addReserved(double term) {
        long bits = Double.doubleToRawLongBits(term);
        if (exponent(bits) == NOT_FINITE) {
            words[term > 0 ? POSITIVE_INFINITY : term < 0 ? NEGATIVE_INFINITY : NAN] = 1;
        } else {
            addAt(words, place(bits), significand(bits), bits >> 63);
            markSign(bits);
        }
    }

    static int exponent(long bits) {
        return (int) (bits >>> FRACTION_BITS) & NOT_FINITE;
    }

    /** A finite double's magnitude is its significand, shifted left by its {@link #place}. */
    static long significand(long bits) {
        return (bits & FRACTION) | (long) leadingBit(bits) << FRACTION_BITS;
    }

    private static int place(long bits) {
        return exponent(bits) - leadingBit(bits);
    }

    /** 0 for a zero or a subnormal, and else 1. It has no branch, since zeros may come at random. */
    private static int leadingBit(long bits) {
        return -exponent(bits) >>> 31;
    }

    /** Adds a magnitude below 2^53, shifted left by {@code place}. {@code sign} is 0, or -1 to subtract. */
    private static void addAt(long[] words, int place, long magnitude, long sign) {
        long value = (magnitude ^ sign) - sign;
        int digit = place >>> DIGIT_SHIFT;
        int shift = place & (DIGIT_BITS - 1);
        words[digit] += (value << shift) & DIGIT;
        words[digit + 1] += value >> (DIGIT_BITS - shift);
    }

    /** Brings every digit but the last into the range from 0 to 2^32 - 1. */
    private static void carry(long[] words) {
        long carry = 0;
        for (int i = 0; i < DIGITS - 1; i++) {
            long sum = words[i] + carry;
            words[i] = sum & DIGIT;
            carry = sum >> DIGIT_BITS;
        }
        words[DIGITS - 1] += carry;
    }

    /** A copy of the digits and marks. Those of 2^31 - 1 accumulators can be summed without overflow. */
    public long[] words() {
        long[] copy = words.clone();
        carry(copy);
        return copy;
    }

    public double value() {
        return round(words.clone());
    }

    /** The double nearest to a sum of {@link #words()}, which it overwrites. */
    public static double round(long[] words) {
        boolean up = words[POSITIVE_INFINITY] > 0;
        boolean down = words[NEGATIVE_INFINITY] > 0;
        if (words[NAN] > 0 || (up && down)) {
            return Double.NaN;
        }
        if (up || down) {
            return up ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        carry(words);
        if (words[DIGITS - 1] >= 0) {
            // Terms that all have the sign bit, and whose sum is not negative, are all -0.0.
            return words[SIGN_SET] > 0 && words[SIGN_CLEAR] == 0 ? -0.0 : roundMagnitude(words);
        }
        for (int i = 0; i < DIGITS; i++) {
            words[i] = -words[i];
        }
        carry(words);
        return -roundMagnitude(words);
    }

    /** For digits that have been carried, and are not negative. */
    private static double roundMagnitude(long[] digits) {
        int top = DIGITS - 1;
        while (top > 0 && digits[top] == 0) {
            top--;
        }
        int length = top * DIGIT_BITS + Long.SIZE - Long.numberOfLeadingZeros(digits[top]);
        int dropped = length - (FRACTION_BITS + 1);
        if (dropped <= 0) {
            return Double.longBitsToDouble(digits[1] << DIGIT_BITS | digits[0]);
        }
        if (dropped + 1 >= NOT_FINITE) {
            return Double.POSITIVE_INFINITY;
        }
        // The significand and the first dropped bit, which is worth half of its last place, lie within three digits.
        int first = (dropped - 1) >>> DIGIT_SHIFT;
        int shift = (dropped - 1) & (DIGIT_BITS - 1);
        long kept =
                digits[first] >>> shift | (digits[first + 2] << DIGIT_BITS | digits[first + 1]) << (DIGIT_BITS - shift);
        long below = digits[first] & ((1L << shift) - 1);
        for (int i = 0; i < first; i++) {
            below |= digits[i];
        }
        long significand = kept >>> 1;
        boolean roundsUp = (kept & 1) != 0 && (below != 0 || (significand & 1) != 0);
        // The leading bit adds 1 to the exponent, and so does a carry out of the significand: at the very top, to
        // infinity.
        return Double.longBitsToDouble(((long) dropped << FRACTION_BITS) + significand + (roundsUp ? 1 : 0));
    }
}
