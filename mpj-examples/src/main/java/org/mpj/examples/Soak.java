package org.mpj.examples;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.examples.soak.Footprint;
import org.mpj.examples.soak.Traffic;
import org.mpj.examples.soak.WindowTraffic;
import org.mpj.rma.Window;

/**
 * Three threads on each rank run random operations on communicators and windows, and check every value. After each tenth of the time it prints the
 * largest footprint of any rank, and it fails if one has grown since the third.
 *
 * <p>Arguments: the seconds; the seed; and, to run in this JVM alone, a number of ranks.
 */
public final class Soak {
    private static final int THREADS = 3;
    private static final int STAGES = 10;
    private static final int WARM_STAGE = 3;

    private Soak() {}

    /** Runs the soak. */
    public static void main(String[] args) {
        Duration stage = Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 60)
                .dividedBy(STAGES);
        long seed = args.length > 1 ? Long.parseLong(args[1]) : 1;
        if (args.length > 2) {
            Mpj.runInProcess(Integer.parseInt(args[2]), world -> soak(world, stage, seed, world.size()));
        } else {
            Mpj.run(world -> soak(world, stage, seed, 1));
        }
    }

    private static void soak(Communicator world, Duration stage, long seed, int ranksInJvm)
            throws InterruptedException, ExecutionException {
        List<Window<long[]>> windows = WindowTraffic.openShared(world);
        List<Traffic> threads = IntStream.range(0, THREADS)
                .mapToObj(tag -> new Traffic(world, windows, tag, seed))
                .toList();
        List<Footprint> footprints = new ArrayList<>();
        for (int done = 1; done <= STAGES; done++) {
            // New threads each time, so that anything kept for a thread shows as growth.
            List<Thread> started = new ArrayList<>();
            CompletionService<Traffic> running = new ExecutorCompletionService<>(task -> {
                Thread thread = new Thread(task);
                started.add(thread);
                thread.start();
            });
            for (Traffic traffic : threads) {
                Future<Traffic> unused = running.submit(() -> traffic.run(stage), traffic);
            }
            for (int i = 0; i < THREADS; i++) {
                running.take().get();
            }
            for (Thread thread : started) {
                thread.join(); // or the footprint would count it
            }
            footprints.add(Footprint.largest(world));
            if (world.rank() == 0) {
                System.out.printf(
                        "stage %d: %,d operations; %s%n",
                        done, threads.stream().mapToLong(Traffic::operations).sum(), footprints.get(done - 1));
            }
        }
        footprints.get(STAGES - 1).requireNear(footprints.get(WARM_STAGE - 1), ranksInJvm);
        if (world.rank() == 0) {
            System.out.println("every value was right, and nothing grew");
        }
    }
}
