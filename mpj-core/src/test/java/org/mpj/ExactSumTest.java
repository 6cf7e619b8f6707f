package org.mpj;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_NORMAL;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.mpj.internal.reduce.Superaccumulator;

/** Exact sums against {@link BigDecimal}, term by term and as arrays that are long enough for the bins. */
class ExactSumTest {
    private static final int LONG_ARRAY = 14_000;

    private enum Terms {
        NARROW,
        ANY_EXPONENT,
        SUBNORMAL,
        HUGE,
        /** Sums of these often lie at a tie, or just beside one. */
        POWERS_OF_TWO;

        double next(Random random, int scale) {
            double sign = random.nextBoolean() ? 1 : -1;
            return sign
                    * switch (this) {
                        case NARROW -> Math.scalb(random.nextDouble(), scale);
                        case ANY_EXPONENT -> Math.scalb(random.nextDouble(), random.nextInt(-1074, 1025));
                        case SUBNORMAL -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(10, 64));
                        case HUGE -> MAX_VALUE * random.nextDouble();
                        case POWERS_OF_TWO -> Math.scalb(1.0, scale - 53 * random.nextInt(3) - random.nextInt(2));
                    };
        }
    }

    @Property(tries = 500, seed = "1")
    void itIsTheRoundedExactSumAmongTermsThatCancel(@ForAll long seed, @ForAll Terms kind, @ForAll Terms noise) {
        Random random = new Random(seed);
        int scale = random.nextInt(-1074, 1024);
        double[] terms = DoubleStream.generate(() -> kind.next(random, scale))
                .limit(random.nextInt(1, 12))
                .toArray();
        DoubleStream cancelling = DoubleStream.generate(() -> noise.next(random, scale))
                .limit(1L << random.nextInt(12))
                .flatMap(term -> DoubleStream.of(term, -term));
        List<Double> all =
                DoubleStream.concat(DoubleStream.of(terms), cancelling).boxed().collect(Collectors.toList());
        Collections.shuffle(all, random);

        assertSum(model(terms), all.stream().mapToDouble(Double::doubleValue).toArray());
    }

    @Property(tries = 40, seed = "2")
    void itIsTheRoundedExactSumOfManyTerms(@ForAll long seed, @ForAll Terms kind) {
        Random random = new Random(seed);
        double[] terms =
                DoubleStream.generate(() -> kind.next(random, 0)).limit(600).toArray();
        assertSum(model(terms), terms);
    }

    @Test
    void aTieGoesToTheEvenNeighbourUnlessAnyBitLiesBeyondIt() {
        for (int exponent = -1020; exponent < 1024; exponent += 7) {
            double even = Math.scalb(1.0, exponent);
            double odd = Math.nextUp(even);
            double half = Math.ulp(even) / 2;
            assertSum(even, even, half);
            assertSum(odd, even, half, MIN_VALUE);
            assertSum(Math.nextUp(odd), odd, half);
            assertSum(-odd, -odd, -half, MIN_VALUE);
        }
    }

    @Test
    void onlyTheWholeSumOverflows() {
        double half = Math.ulp(MAX_VALUE) / 2;
        assertPaddedSum(MAX_VALUE, MAX_VALUE, MAX_VALUE, -MAX_VALUE);
        assertPaddedSum(MAX_VALUE, MAX_VALUE, half, -MIN_VALUE);
        assertPaddedSum(POSITIVE_INFINITY, MAX_VALUE, half);
        assertPaddedSum(NEGATIVE_INFINITY, -MAX_VALUE, -MAX_VALUE);
        assertPaddedSum(Math.nextDown(MIN_NORMAL), MAX_VALUE, MIN_NORMAL, -MIN_VALUE, -MAX_VALUE);
    }

    @Test
    void infinitiesAndNansDecideTheSum() {
        assertPaddedSum(POSITIVE_INFINITY, -MAX_VALUE, -MAX_VALUE, POSITIVE_INFINITY, POSITIVE_INFINITY);
        assertPaddedSum(NEGATIVE_INFINITY, 1, NEGATIVE_INFINITY);
        assertPaddedSum(NaN, POSITIVE_INFINITY, 1, NEGATIVE_INFINITY);
        assertPaddedSum(NaN, POSITIVE_INFINITY, Double.longBitsToDouble(-1));
        assertSum(POSITIVE_INFINITY, copies(POSITIVE_INFINITY));
    }

    @Test
    void aZeroIsNegativeOnlyIfAllTermsAre() {
        assertSum(0.0);
        assertPaddedSum(-0.0, -0.0);
        assertPaddedSum(0.0, -0.0, 0.0);
        assertPaddedSum(0.0, -1, 1);
        assertPaddedSum(0.0, -MIN_VALUE, MIN_VALUE);
    }

    @Test
    void theLargestSignificandsOverflowNoDigitAndNoBin() {
        for (int exponent = 0; exponent < 32; exponent++) {
            double term = Math.scalb(Math.nextDown(1.0), exponent);
            assertSum(term * LONG_ARRAY, copies(term));
            assertSum(-term * LONG_ARRAY, copies(-term));
        }
    }

    /** To multiply the words is to sum those of as many ranks, which stand for 3 * 10^13 terms here. */
    @Test
    void theWordsOfTheMostRanksDoNotOverflow() {
        for (double term : new double[] {-MIN_VALUE, Math.nextDown(1.0), -Math.PI, MAX_VALUE, -MAX_VALUE}) {
            long[] words = new ExactSum().add(Buf.of(copies(term))).terms.words();
            Arrays.setAll(words, i -> words[i] * Integer.MAX_VALUE);
            assertBits(Superaccumulator.round(words), term * ((double) LONG_ARRAY * Integer.MAX_VALUE));
        }
    }

    @Test
    void anyViewGivesItsDoublesAndASumGoesOnAfterItsValue() {
        double[] values = new Random(3).doubles(3000).toArray();
        ByteBuffer bigEndian = ByteBuffer.allocateDirect(values.length * Double.BYTES);
        bigEndian.asDoubleBuffer().put(values);
        ExactSum sum = new ExactSum();
        BigDecimal expected = BigDecimal.ZERO;
        for (Buf<double[]> view : List.of(
                Buf.of(values).slice(5, 1001),
                Buf.of(values).slice(5, 0),
                Buf.of(values).asOne(Datatype.DOUBLE.vector(400, 3, 7)),
                Buf.of(DoubleBuffer.wrap(values, 9, 20).asReadOnlyBuffer()),
                Buf.of(bigEndian).asAll(Datatype.DOUBLE))) {
            double[] packed = new double[(int) view.sizeBytes() / Double.BYTES];
            Buf.of(packed).unpack(ByteBuffer.wrap(view.pack()));
            expected = expected.add(exactly(packed));
            assertBits(sum.add(view).value(), rounded(expected));
        }
    }

    private static double[] copies(double term) {
        return DoubleStream.generate(() -> term).limit(LONG_ARRAY).toArray();
    }

    private static BigDecimal exactly(double[] terms) {
        return DoubleStream.of(terms).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** The parser is specified to round correctly. */
    private static double rounded(BigDecimal exact) {
        return Double.parseDouble(exact.toString());
    }

    private static double model(double[] terms) {
        double sum = rounded(exactly(terms));
        return sum == 0 ? 0 : sum;
    }

    /** Also amid many terms of -0.0, which change no sum. */
    private static void assertPaddedSum(double expected, double... terms) {
        assertSum(expected, terms);
        double[] padded = copies(-0.0);
        System.arraycopy(terms, 0, padded, LONG_ARRAY / 2, terms.length);
        assertSum(expected, padded);
    }

    private static void assertSum(double expected, double... terms) {
        ExactSum backwards = new ExactSum();
        for (int i = terms.length - 1; i >= 0; i--) {
            backwards.add(terms[i]);
        }
        assertBits(backwards.value(), expected);
        assertBits(new ExactSum().add(Buf.of(terms)).value(), expected);
    }

    private static void assertBits(double actual, double expected) {
        assertThat(Double.doubleToRawLongBits(actual))
                .as("%s for %s", actual, expected)
                .isEqualTo(Double.doubleToRawLongBits(expected));
    }
}
