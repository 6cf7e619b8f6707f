import java.util.Arrays;
import java.util.Locale;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;

/** Times several ways to do one thing. They take turns, so that a busy moment of the machine hits all alike. */
final class Turns {
    private static final double TURN_SECONDS = 0.03;
    private static final int WARM_UP_TURNS = 40;
    private static final int TURNS = 61;

    record Way(String name, Runnable action) {}

    /** Prints each way's median time in microseconds, and the median of its ratios to the first. */
    static void compare(Communicator comm, String title, Way... ways) {
        double[][] seconds = new double[ways.length][TURNS];
        int repeats = 1;
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
            for (int way = 0; way < ways.length; way++) {
                comm.barrier();
                double start = Mpj.wtime();
                for (int i = 0; i < repeats; i++) {
                    ways[way].action.run();
                }
                seconds[way][Math.max(turn, 0)] = comm.allreduce(Mpj.wtime() - start, Op.MAX) / repeats;
            }
            if (turn < 0) {
                repeats = (int) Math.max(1, TURN_SECONDS / seconds[0][0]);
            }
        }
        for (int way = 0; comm.rank() == 0 && way < ways.length; way++) {
            double[] own = seconds[way];
            double[] ratios = new double[TURNS];
            Arrays.setAll(ratios, turn -> own[turn] / seconds[0][turn]);
            System.out.printf(Locale.ROOT, "%-28s %-26s %10.1f us %6.2f%n", title, ways[way].name, 1e6 * median(own), median(ratios));
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
