package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.resilience.Resilient;
import org.mpj.resilience.TaskPool;

/**
 * Programs that survive deaths. Each rank announces its process once a death is survivable, and then waits for the test.
 *
 * <p>The pool and the resilient program work in the folder that the property {@code folder} names. They end once {@link #release} is called.
 */
final class Victims {
    private Victims() {}

    /** Rank 1 waits to be killed. No rank sends a message before it has heard of that death. */
    static final class Shrinks {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.job().tolerateFailures();
                announce(world);
                if (world.rank() == 1) {
                    Run.hang();
                }
                System.out.println("sum " + awaitDeathAndShrink(world).allreduce(world.rank(), Op.SUM));
            });
        }
    }

    /** Rank 0 prints {@link #SUM}. Every rank holds its first task until the release. */
    static final class Squares {
        static final String SUM = "sum 328350";

        public static void main(String[] args) {
            Mpj.run(world -> {
                List<Integer> squares = TaskPool.of(world, Codec.of(Integer.class), Codec.of(Integer.class))
                        .map(IntStream.range(0, 100).boxed().toList(), task -> {
                            if (!isReleased()) {
                                announce(world);
                            }
                            awaitRelease();
                            return task * task;
                        });
                if (world.rank() == 0) {
                    System.out.println(
                            "sum " + squares.stream().mapToInt(n -> n).sum());
                }
            });
        }
    }

    /** It saves after each of ten steps, and waits after the fifth. Rank 0 prints 45 times the number of ranks. */
    static final class Counts {
        public static void main(String[] args) {
            Resilient.run(checkpoints(folder()), (world, checkpoint) -> {
                int[] stepAndSum = {0, 0};
                checkpoint.restore(Buf.of(stepAndSum));
                if (world.rank() == 0) {
                    System.out.println("from step " + stepAndSum[0]);
                }
                while (stepAndSum[0] < 10) {
                    if (stepAndSum[0] == 5) {
                        world.barrier();
                        announce(world);
                        while (!world.allreduce(isReleased(), Op.LAND)) {
                            Thread.sleep(5);
                        }
                    }
                    stepAndSum[1] += world.allreduce(stepAndSum[0]++, Op.SUM);
                    checkpoint.save(Buf.of(stepAndSum));
                }
                if (world.rank() == 0) {
                    System.out.println("sum " + stepAndSum[1]);
                }
            });
        }
    }

    static Communicator awaitDeathAndShrink(Communicator comm) {
        try {
            comm.recv(Buf.of(new int[1]), Comm.ANY_SOURCE, 0);
        } catch (PeerFailedException e) {
            return comm.shrink();
        }
        throw new AssertionError("a message came that nobody has sent");
    }

    static void announce(Communicator world) {
        System.out.println("rank " + world.rank() + " is process "
                + ProcessHandle.current().pid());
    }

    static Path folder() {
        return Path.of(System.getProperty("folder"));
    }

    static void awaitRelease() throws InterruptedException {
        while (!isReleased()) {
            Thread.sleep(5);
        }
    }

    private static boolean isReleased() {
        return Files.exists(folder().resolve("released"));
    }

    // The rest is for the tests' side.

    static String folderOption(Path folder) {
        return "-Dfolder=" + folder;
    }

    static Path checkpoints(Path folder) {
        return folder.resolve("checkpoints");
    }

    static void release(Path folder) throws IOException {
        Files.createFile(folder.resolve("released"));
    }

    /** The process of a rank, when this launcher prints its announcement for the n-th time. */
    static ProcessHandle process(Run run, int rank, int nth) throws InterruptedException {
        String pid = run.awaitLines("rank " + rank + " is process ", nth).get(nth - 1);
        run.noteProcesses();
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    /** Checks that a launcher exits with 0 and leaves none of the processes that were seen, and returns its other lines of output. */
    static List<String> survives(Run run) throws InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isZero();
        run.awaitNoProcess(Run.PROMISE);
        return run.out().lines().filter(line -> !line.contains(" is process ")).toList();
    }
}
