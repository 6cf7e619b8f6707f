package org.mpj.examples.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.resilience.Resilient;
import org.mpj.resilience.TaskPool;

/**
 * What {@link SurvivalIT} runs. Each program works until the file that its argument names exists. It checks all that it has computed by
 * then, and prints {@link #RIGHT}.
 */
final class SurvivalPrograms {
    static final String RIGHT = "the answer is right";

    private static final int PAUSE_MILLIS = 20;

    private SurvivalPrograms() {}

    static final class Pool {
        public static void main(String[] args) {
            Mpj.run(world -> {
                AtomicBoolean announced = new AtomicBoolean();
                BitSet open = new BitSet();
                TaskPool.of(world, Codec.of(Integer.class), Codec.of(Integer.class))
                        .forEach(
                                IntStream.iterate(
                                                0,
                                                task -> task < 10 || !Files.exists(Path.of(args[0])),
                                                task -> task + 1)
                                        .peek(open::set)
                                        .iterator(),
                                task -> {
                                    if (!announced.getAndSet(true)) {
                                        announce(world);
                                    }
                                    Thread.sleep(PAUSE_MILLIS);
                                    return -task;
                                },
                                (task, result) -> {
                                    check(open.get(task) && result == -task);
                                    open.clear(task);
                                });
                conclude(world, open.isEmpty());
            });
        }
    }

    static final class Ulfm {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.job().tolerateFailures();
                Communicator comm = world;
                long sum = 0;
                int step = 0;
                for (boolean enough = false; !enough; ) {
                    int added = 0;
                    boolean seen = false;
                    boolean ok = true;
                    try {
                        added = exchange(comm, step);
                        seen = comm.allreduce(Files.exists(Path.of(args[0])), Op.LAND);
                    } catch (PeerFailedException | RevokedException e) {
                        comm.revoke();
                        ok = false;
                    }
                    if (allSucceeded(comm, ok)) {
                        sum += added;
                        enough = seen;
                        if (step++ == 0) {
                            announce(world);
                        }
                    } else {
                        comm = comm.shrink();
                    }
                }
                conclude(comm, sum == sumBelow(step));
            });
        }

        private static boolean allSucceeded(Communicator comm, boolean ok) {
            try {
                return comm.agree(ok);
            } catch (PeerFailedException e) {
                return false;
            }
        }
    }

    /** Its checkpoints go beside the file. */
    static final class Restarts {
        public static void main(String[] args) {
            Resilient.run(Path.of(args[0] + ".checkpoints"), (world, checkpoint) -> {
                long[] stepAndSum = {0, 0};
                checkpoint.restore(Buf.of(stepAndSum));
                long first = stepAndSum[0];
                do {
                    stepAndSum[1] += exchange(world, (int) stepAndSum[0]++);
                    checkpoint.save(Buf.of(stepAndSum));
                    if (stepAndSum[0] == first + 1) {
                        announce(world);
                    }
                } while (!world.allreduce(Files.exists(Path.of(args[0])), Op.LAND));
                conclude(world, stepAndSum[1] == sumBelow(stepAndSum[0]));
            });
        }
    }

    /** Every rank sends the number to every other. Returns the mean of what has come. */
    private static int exchange(Communicator comm, int number) throws InterruptedException {
        Thread.sleep(PAUSE_MILLIS);
        int[] out = new int[1000 * comm.size()];
        int[] in = new int[out.length];
        Arrays.fill(out, number);
        comm.alltoall(Buf.of(out), Buf.of(in));
        return Arrays.stream(in).sum() / in.length;
    }

    private static long sumBelow(long steps) {
        return steps * (steps - 1) / 2;
    }

    private static void announce(Communicator world) {
        System.out.println("rank " + world.rank() + " on " + world.job().hostName() + " is process "
                + ProcessHandle.current().pid());
    }

    private static void conclude(Communicator comm, boolean right) {
        check(right);
        if (comm.rank() == 0) {
            System.out.println(RIGHT);
        }
    }

    private static void check(boolean right) {
        if (!right) {
            throw new AssertionError("the answer is wrong");
        }
    }
}
