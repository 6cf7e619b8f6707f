import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.rma.Window;

/**
 * How soon rank 1 answers a get from its own array while its program does something else. Rank 0 asks about once a millisecond. It also
 * prints what an open window costs a rank that sleeps and is not asked.
 */
public class Responses {
    static final int REQUESTS = 2000;
    static final int WARM_UP_REQUESTS = 100_000;

    public static void main(String[] args) {
        Mpj.run(world -> {
            try (Window<long[]> window = Window.over(world, Buf.of(new long[1]))) {
                for (int i = 0; world.rank() == 0 && i < WARM_UP_REQUESTS; i++) {
                    window.getLong(1, 0);
                }
                measure(world, window, "sleeps", () -> LockSupport.parkNanos(50_000_000));
                measure(world, window, "computes", () -> compute(50_000_000));
                measure(world, window, "makes a call every 2 ms", () -> {
                    compute(2_000_000);
                    world.iprobe(Comm.ANY_SOURCE, 1);
                });
                window.fence();
                Thread.sleep(1000);
                long before = cpuMillis();
                Thread.sleep(5000);
                if (world.rank() == 1) {
                    System.out.printf(Locale.ROOT, "an idle rank uses %d ms of processor time in 5 s%n", cpuMillis() - before);
                }
            }
        });
    }

    static void measure(Communicator world, Window<long[]> window, String doing, Runnable step) {
        window.fence();
        if (world.rank() == 1) {
            for (long end = System.nanoTime() + REQUESTS * 1_500_000L; System.nanoTime() < end; ) {
                step.run();
            }
            return;
        }
        double[] micros = new double[REQUESTS];
        for (int i = 0; i < REQUESTS; i++) {
            compute(900_000 + i % 200 * 1000);
            long start = System.nanoTime();
            window.getLong(1, 0);
            micros[i] = (System.nanoTime() - start) / 1e3;
        }
        Arrays.sort(micros);
        System.out.printf(Locale.ROOT, "the target %-24s median %5.0f us, 90%% within %5.0f, 99%% within %5.0f%n",
                doing, micros[REQUESTS / 2], micros[REQUESTS * 9 / 10], micros[REQUESTS * 99 / 100]);
    }

    static void compute(long nanos) {
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            Thread.onSpinWait();
        }
    }

    static long cpuMillis() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
    }
}
