package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.DeadlockException;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.testing.TestJob;

/** Jobs that cannot go on say why, and jobs that can are left alone. They mostly wait, and so run side by side. */
@SuppressWarnings("FutureReturnValueIgnored")
class DeadlockTest {
    /** Twice what a verdict takes. */
    private static final long LONG_MILLIS = 1600;

    private static Buf<int[]> cell() {
        return Buf.of(new int[1]);
    }

    /** The report's lines after the first, without their places. */
    private static List<String> report(Wire wire, int ranks, Mpj.Body body) {
        Throwable thrown = catchThrowable(() -> wire.world().run(ranks, body));
        assertThat(thrown).isInstanceOf(DeadlockException.class);
        return thrown.getMessage()
                .lines()
                .skip(1)
                .map(line ->
                        line.replaceAll(" at DeadlockTest.java:\\d+", " here").strip())
                .toList();
    }

    @EveryWire
    @Execution(CONCURRENT)
    void namesCallsTheCycleAndNearMisses(Wire wire) {
        assertThat(report(wire, 4, world -> {
                    Communicator halo = world.dup();
                    halo.setName("halo");
                    switch (world.rank()) {
                        case 0 -> {
                            world.send(cell(), 1, 8);
                            halo.send(cell(), 1, 7);
                            world.recv(cell(), 1, 0);
                        }
                        case 1 -> world.irecv(cell(), 0, 7).await();
                        case 2 -> halo.bcast(cell(), 1);
                        default -> {}
                    }
                }))
                .containsExactly(
                        "rank 0: recv(source 1, tag 0) on \"world\" here",
                        "rank 1: await(source 0, tag 7) on \"world\" here",
                        "rank 2: bcast(root 1) on \"halo\" here",
                        "rank 3: has left the job",
                        "each waits for the next: 0 -> 1 -> 0",
                        "messages that have come, but that no receive has taken:",
                        "rank 1: 1 int (source 0, tag 8) on \"world\"; a near miss: this rank waits for tag 7",
                        "rank 1: 1 int (source 0, tag 7) on \"halo\"; a near miss: this rank waits for it on \"world\"");
    }

    @Test
    @Execution(CONCURRENT)
    void runInProcessReportsToo() {
        assertThatThrownBy(() -> Mpj.runInProcess(1, world -> world.probe(0, Comm.ANY_TAG)))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("rank 0: probe(source 0, tag ANY_TAG) on \"world\" at DeadlockTest.java:");
    }

    @Test
    @Execution(CONCURRENT)
    void sixtyFourRanksReadLikeFour() {
        assertThat(report(Wire.MEMORY, 64, world -> world.recv(cell(), (world.rank() + 1) % 64, 0)))
                .containsExactly(
                        "ranks 0-63: recv(source rank+1, tag 0) on \"world\" here",
                        "each waits for the next: 0 -> 1 -> 2 -> ... -> 63 -> 0");
        assertThat(report(Wire.MEMORY, 64, world -> world.recv(cell(), world.rank() ^ 1, 0)))
                .startsWith(
                        "ranks 0, 2, ..., 62: recv(source rank+1, tag 0) on \"world\" here",
                        "ranks 1, 3, ..., 63: recv(source rank-1, tag 0) on \"world\" here");
        assertThat(report(Wire.MEMORY, 64, world -> world.recv(cell(), (world.rank() * 7 + 1) % 64, 0)))
                .hasSize(5)
                .contains("ranks 3-63: recv(source ?, tag 0) on \"world\" here");
    }

    @Test
    @Execution(CONCURRENT)
    void largeSendsAndLeavingRanksWaitToo() {
        assertThat(report(Wire.MEMORY, 3, world -> {
                    Buf<byte[]> large = Buf.of(new byte[1 << 20]);
                    if (world.rank() == 2) {
                        world.isend(large, 0, 2);
                    } else {
                        world.send(large, 1 - world.rank(), 1);
                    }
                }))
                .contains("rank 0: send(dest 1, tag 1) on \"world\" here", "rank 2: close(dest 0, tag 2) on \"world\"");
    }

    @Test
    @Execution(CONCURRENT)
    void threadsThatWaitOnFuturesAndForEachOtherAreStuck() {
        ExecutorService outside = Executors.newSingleThreadExecutor();
        outside.execute(() -> {});
        try {
            assertThat(report(Wire.MEMORY, 3, world -> {
                        Runnable receive = () -> world.recv(cell(), (world.rank() + 1) % 3, 0);
                        switch (world.rank()) {
                            case 0 -> world.irecv(cell(), 1, 0).toFuture().get();
                            case 1 -> outside.submit(receive).get();
                            default -> {
                                Thread own = new Thread(receive);
                                own.setUncaughtExceptionHandler((thread, ended) -> {});
                                own.start();
                                own.join();
                            }
                        }
                    }))
                    .contains(
                            "rank 0: future(source 1, tag 0) on \"world\"",
                            "rank 1: recv(source 2, tag 0) on \"world\" here",
                            "rank 2: waits outside the library here",
                            "each waits for the next: 0 -> 1 -> 2 -> 0");
        } finally {
            outside.shutdown();
        }
    }

    @Test
    @Execution(CONCURRENT)
    void aLockThatAWaitingRankHoldsIsSeen() {
        Object shared = new Object();
        assertThat(report(Wire.MEMORY, 2, world -> {
                    synchronized (shared) {
                        world.barrier();
                    }
                }))
                .anyMatch(line -> line.endsWith("barrier on \"world\" here"))
                .anyMatch(line -> line.endsWith("waits outside the library here"));
    }

    static final class StuckChild {
        public static void main(String[] args) {
            Mpj.run(world -> world.job().parent().orElseThrow().recv(cell(), 0, 1));
        }
    }

    @Test
    @Execution(CONCURRENT)
    void spawnedRanksAreIncluded() {
        assertThat(report(
                        Wire.MEMORY,
                        1,
                        world -> world.spawn(Launch.of(StuckChild.class), 0).recv(cell(), 0, 2)))
                .contains(
                        "rank 0 of spawned world 1: recv(source 0, tag 1) on \"parent\" here",
                        "each waits for the next: 0 -> 1.0 -> 0");
    }

    /** The ways in which a rank may seem stuck while it is not. Each ends by running the task. */
    enum Delay {
        SLEEP,
        OWN_THREAD,
        TIMER,
        COMMON_POOL,
        LIMITED_WAIT,
        CHILD_PROCESS,
        PROCESS_EXIT,
        FUTURE_TIMEOUT,
        CALLBACK;

        void then(Communicator world, Runnable task) throws Exception {
            Runnable late = () -> {
                sleep();
                task.run();
            };
            switch (this) {
                case SLEEP -> late.run();
                case OWN_THREAD -> new Thread(late).start();
                case TIMER -> {
                    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
                    timer.schedule(task, LONG_MILLIS, TimeUnit.MILLISECONDS);
                    timer.shutdown();
                }
                case COMMON_POOL -> ForkJoinPool.commonPool().execute(late);
                case LIMITED_WAIT -> {
                    Request never = world.irecv(cell(), 1, 9);
                    assertThat(never.await(Duration.ofMillis(LONG_MILLIS))).isFalse();
                    task.run();
                }
                case CHILD_PROCESS -> {
                    world.irecv(cell(), 1, 9).toFuture();
                    new ProcessBuilder("sleep", "2").start().waitFor();
                    task.run();
                }
                case PROCESS_EXIT ->
                    new ProcessBuilder("sleep", "2").start().onExit().thenRun(task);
                case FUTURE_TIMEOUT -> {
                    world.irecv(cell(), 1, 9)
                            .toFuture()
                            .completeOnTimeout(null, LONG_MILLIS, TimeUnit.MILLISECONDS)
                            .join();
                    task.run();
                }
                case CALLBACK -> {
                    world.irecv(cell(), 0, 9).toFuture().thenRun(late);
                    world.send(cell(), 0, 9);
                }
            }
        }
    }

    private static void sleep() {
        try {
            Thread.sleep(LONG_MILLIS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @ParameterizedTest
    @Execution(CONCURRENT)
    @EnumSource
    void aRankThatWillGoOnIsNeverReported(Delay delay) {
        assumeFalse(
                OS.WINDOWS.isCurrentOs() && (delay == Delay.CHILD_PROCESS || delay == Delay.PROCESS_EXIT),
                "Windows has no sleep command");
        Wire.MEMORY.world().run(2, world -> {
            if (world.rank() == 0) {
                delay.then(world, () -> world.send(Buf.of(new int[] {5}), 1, 0));
            }
            int[] value = new int[1];
            world.recv(Buf.of(value), 1 - world.rank(), 0);
            if (world.rank() == 1) {
                world.send(Buf.of(value), 0, 0);
            }
            assertThat(value).containsExactly(5);
        });
    }

    @Test
    @Execution(CONCURRENT)
    void waitingForAnOutsidePoolIsNoDeadlockAndItsOwnCallsNeedTheSwitch() {
        ExecutorService outside = Executors.newSingleThreadExecutor();
        outside.execute(() -> {});
        try {
            Wire.MEMORY.world().run(2, world -> {
                if (world.rank() == 0) {
                    world.irecv(cell(), 1, 9).toFuture();
                    outside.submit(DeadlockTest::sleep).get();
                }
                assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
            });
            TestJob.of(1).detectDeadlocks(false).run(world -> {
                outside.execute(() -> {
                    sleep();
                    world.send(cell(), 0, 0);
                });
                assertThat(world.recv(cell(), 0, 0).source()).isZero();
            });
        } finally {
            outside.shutdown();
        }
    }
}
