import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.rma.Window;

/** Random reads of a table that rank 0 has allocated in a window, beside those of an array. Each way makes 100,000 reads on every rank. */
public class Tables {
    static final int READS = 100_000;
    static long state = 1;
    static volatile double sink;

    public static void main(String[] args) {
        Mpj.run(world -> {
            for (int bits : new int[] {12, 17, 20, 26, 28}) {
                measure(world, bits);
            }
        });
    }

    static void measure(Communicator world, int bits) {
        double[] array = new double[1 << bits];
        java.util.Arrays.fill(array, 1);
        try (Window<double[]> table = Window.allocate(world, Datatype.DOUBLE, world.rank() == 0 ? array.length : 0)) {
            Turns.compare(
                    world,
                    (array.length >> 7) + " KiB",
                    new Turns.Way("double[]", () -> sink = read(array, bits)),
                    new Turns.Way("getDouble", () -> sink = read(table, bits)));
        }
    }

    static double read(double[] array, int bits) {
        long random = state;
        double sum = 0;
        for (int i = 0; i < READS; i++) {
            random = next(random);
            sum += array[(int) (random >>> (64 - bits))];
        }
        state = random;
        return sum;
    }

    static double read(Window<double[]> table, int bits) {
        long random = state;
        double sum = 0;
        for (int i = 0; i < READS; i++) {
            random = next(random);
            sum += table.getDouble(0, random >>> (64 - bits));
        }
        state = random;
        return sum;
    }

    /** Marsaglia's xorshift. */
    static long next(long random) {
        random ^= random << 13;
        random ^= random >>> 7;
        return random ^ random << 17;
    }
}
