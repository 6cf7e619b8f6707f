import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.mpj.Buf;
import org.mpj.ExactSum;

/**
 * What an exact sum costs beside a plain loop. For each range of exponents and length of array it prints the nanoseconds a term, and the
 * ratio to the plain loop, of {@code add(Buf)} and of {@code add(double)}. Both make a new sum for each array and ask for its value. The three take
 * turns, and each time is the median of the rounds, in the thread's CPU time.
 *
 * <pre>java -cp mpj-core/target/classes bench/data/Sums.java</pre>
 */
public class Sums {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final int[] LENGTHS = {10, 100, 1_000, 10_000, 100_000, 4_000_000};
    static final int TERMS_PER_ROUND = 4_000_000;
    static final int ROUNDS = 9;

    /** Short arrays take turns, up to this many terms in all, so that the processor cannot learn the branches of one. */
    static final int DISTINCT_TERMS = 100_000;

    record Range(String name, ToDoubleFunction<SplittableRandom> term) {}

    static final List<Range> RANGES = List.of(
            new Range("1..2", random -> 1 + random.nextDouble()),
            new Range("-1..1", random -> random.nextDouble(-1, 1)),
            new Range("half-zeros", random -> random.nextBoolean() ? 0 : random.nextDouble(-1, 1)),
            new Range("2^+-50", random -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-50, 50))),
            new Range("2^+-1000", random -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-1000, 1000))));

    static final List<ToDoubleFunction<double[]>> WAYS = List.of(Sums::plain, Sums::asBuf, Sums::oneByOne);

    static volatile double sink;

    public static void main(String[] args) {
        RANGES.forEach(range -> Arrays.stream(LENGTHS).forEach(length -> measure(range, length, 1))); // warms up
        System.out.println("terms         length   plain  add(Buf)  ratio  add(double)  ratio");
        for (Range range : RANGES) {
            for (int length : LENGTHS) {
                double[] nanos = measure(range, length, ROUNDS);
                System.out.printf(Locale.ROOT, "%-10s %9d %7.2f %9.2f %6.1f %12.2f %6.1f%n",
                        range.name(), length, nanos[0], nanos[1], nanos[1] / nanos[0], nanos[2], nanos[2] / nanos[0]);
            }
        }
    }

    static double[] measure(Range range, int length, int rounds) {
        SplittableRandom random = new SplittableRandom(length);
        double[][] arrays = new double[Math.max(1, DISTINCT_TERMS / length)][length];
        for (double[] array : arrays) {
            Arrays.setAll(array, i -> range.term().applyAsDouble(random));
        }
        double[][] nanos = new double[WAYS.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int way = 0; way < WAYS.size(); way++) {
                nanos[way][round] = nanosPerTerm(WAYS.get(way), arrays);
            }
        }
        return Arrays.stream(nanos).mapToDouble(times -> Arrays.stream(times).sorted().toArray()[rounds / 2]).toArray();
    }

    static double nanosPerTerm(ToDoubleFunction<double[]> way, double[][] arrays) {
        int calls = TERMS_PER_ROUND / arrays[0].length;
        double all = 0;
        long start = THREADS.getCurrentThreadCpuTime();
        for (int call = 0; call < calls; call++) {
            all += way.applyAsDouble(arrays[call % arrays.length]);
        }
        long nanos = THREADS.getCurrentThreadCpuTime() - start;
        sink = all;
        return (double) nanos / TERMS_PER_ROUND;
    }

    static double plain(double[] terms) {
        double sum = 0;
        for (double term : terms) {
            sum += term;
        }
        return sum;
    }

    static double asBuf(double[] terms) {
        return new ExactSum().add(Buf.of(terms)).value();
    }

    static double oneByOne(double[] terms) {
        ExactSum sum = new ExactSum();
        for (double term : terms) {
            sum.add(term);
        }
        return sum.value();
    }
}
