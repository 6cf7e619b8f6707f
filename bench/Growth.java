import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;

/**
 * Prints one row on how a job grows with its ranks. The arguments are the launch time in epoch milliseconds and, for a job
 * inside this JVM, its number of ranks.
 */
public final class Growth {
    private static final double ROUND_SECONDS = 0.3;
    private static final int QUIET_ROUNDS = 10;
    private static final double MOST_SECONDS = 45;

    public static void main(String[] args) {
        long launchMillis = Long.parseLong(args[0]);
        if (args.length > 1) {
            Mpj.runInProcess(Integer.parseInt(args[1]), world -> measure(world, launchMillis, world.size()));
        } else {
            Mpj.run(world -> measure(world, launchMillis, 1));
        }
    }

    private static void measure(Communicator world, long launchMillis, int ranksPerJvm) throws IOException {
        world.barrier();
        double startSeconds = (System.currentTimeMillis() - launchMillis) / 1e3;
        double barrier = bestMicros(world, world::barrier);
        double allreduce = bestMicros(world, () -> world.allreduce(1.0, Op.SUM));
        long peers = sharedFiles() - 1;
        double megabytes = world.allreduce(proportionalKibibytes() / 1024.0 / ranksPerJvm, Op.SUM) / world.size();
        long mostPeers = world.allreduce(peers, Op.MAX);
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "| %d %s | %.1f | %.0f | %.0f | %.1f | %s |%n", world.size(),
                    ranksPerJvm == 1 ? "JVMs" : "in one JVM", startSeconds, barrier, allreduce, megabytes,
                    mostPeers < 0 ? "" : mostPeers);
        }
    }

    /** Goes on until the JIT compilers, which share the cores with all ranks, have been all but idle for some rounds. */
    private static double bestMicros(Communicator world, Runnable call) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        double best = Double.MAX_VALUE;
        int calls = 20;
        double deadline = Mpj.wtime() + MOST_SECONDS;
        for (int quiet = 0; quiet < QUIET_ROUNDS; quiet++) {
            long compiled = compiler.getTotalCompilationTime();
            double start = Mpj.wtime();
            for (int i = 0; i < calls; i++) {
                call.run();
            }
            double each = world.allreduce(Mpj.wtime() - start, Op.MAX) / calls;
            quiet = world.allreduce(compiler.getTotalCompilationTime() - compiled, Op.MAX) > 20 ? 0 : quiet;
            best = Math.min(best, each);
            calls = Math.max(20, (int) (ROUND_SECONDS / each));
            if (world.bcast(Mpj.wtime() > deadline, 0)) {
                break;
            }
        }
        return 1e6 * best;
    }

    /** The files of shared memory that this process has mapped, some of them more than once: its own, and one for each peer. */
    private static long sharedFiles() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/mpj-") && line.endsWith("(deleted)"))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .count();
    }

    /** This process's resident memory, with shared pages divided among their users. */
    private static long proportionalKibibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(line -> line.startsWith("Pss:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
