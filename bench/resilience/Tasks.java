import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.resilience.TaskPool;

/** Prints the seconds that a JVM's first call of a task pool takes. The arguments are {@code busy}, {@code empty} or {@code stream}, and the number of tasks. */
public class Tasks {
    private static final long BUSY_NANOS = 1_000_000;

    /** Loaded on first use, so that the other kinds of task do without it. */
    private static final class Busy {
        static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

        /** It counts the thread's processor time. The wall clock would run on while the dealer or the compiler has the core. */
        static int burn(int task) {
            long end = THREADS.getCurrentThreadCpuTime() + BUSY_NANOS;
            while (THREADS.getCurrentThreadCpuTime() < end) {
                // Reading the clock is the work.
            }
            return task;
        }
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[1]);
        Mpj.run(world -> {
            double seconds = switch (args[0]) {
                case "busy" -> {
                    Busy.burn(0);
                    yield map(world, count, Busy::burn);
                }
                case "empty" -> map(world, count, task -> task);
                case "stream" -> stream(world, count);
                default -> throw new IllegalArgumentException("there is no kind of task " + args[0]);
            };
            if (world.rank() == 0) {
                System.out.println(seconds);
            }
        });
    }

    private static double map(Communicator world, int count, TaskPool.Task<Integer, Integer> work) {
        List<Integer> tasks = world.rank() == 0 ? IntStream.range(0, count).boxed().toList() : List.of();
        TaskPool<Integer, Integer> pool = TaskPool.of(world, Codec.of(Integer.class), Codec.of(Integer.class));
        world.barrier();
        long start = System.nanoTime();
        List<Integer> results = pool.map(tasks, work);
        double seconds = (System.nanoTime() - start) / 1e9;
        check(results.equals(tasks));
        return seconds;
    }

    private static double stream(Communicator world, long count) {
        TaskPool<Long, Long> pool = TaskPool.of(world, Codec.of(Long.class), Codec.of(Long.class));
        long[] sum = {0};
        world.barrier();
        long start = System.nanoTime();
        pool.forEach(LongStream.range(0, count).iterator(), task -> task, (task, result) -> sum[0] += result);
        double seconds = (System.nanoTime() - start) / 1e9;
        check(world.rank() > 0 || sum[0] == count * (count - 1) / 2);
        return seconds;
    }

    private static void check(boolean right) {
        if (!right) {
            throw new AssertionError("the results are wrong");
        }
    }
}
