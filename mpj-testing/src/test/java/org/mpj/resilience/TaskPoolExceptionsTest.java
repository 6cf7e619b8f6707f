package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.RevokedException;
import org.mpj.testing.MpjTest;
import org.mpj.testing.TestJob;

/** A pool whose call is ended by an exception, a revocation or an interrupt. */
class TaskPoolExceptionsTest {
    private static Iterator<Integer> endless() {
        return Stream.iterate(0, task -> task + 1).iterator();
    }

    static Stream<Throwable> thrown() {
        return Stream.of(
                new IOException("checked"),
                new IllegalStateException("unchecked", new IOException("the cause")),
                new StackOverflowError("an error"),
                new InterruptedException("of the task's own"));
    }

    @Test
    void aTasksCollectiveOnThePoolsCommunicatorIsRefused() {
        TestJob.of(2).run(world -> {
            TaskFailedException failure = catchThrowableOfType(
                    TaskFailedException.class,
                    () -> Pools.of(world).map(List.of(1, 2), task -> world.allreduce(task, Op.SUM)));

            assertThat(failure).hasMessageContaining("another thread of this rank is in a collective");
        });
    }

    /** The tasks never run out, so the call ends only because no more are dealt. */
    @ParameterizedTest
    @MethodSource("thrown")
    void everyRankHearsWhichTaskThrewWhatAndWhere(Throwable thrown) {
        AtomicInteger failed = new AtomicInteger(-1);
        TestJob.of(3).run(world -> {
            TaskPool<Integer, Integer> pool = Pools.of(world);
            TaskFailedException failure = catchThrowableOfType(
                    TaskFailedException.class,
                    () -> pool.forEach(
                            endless(),
                            task -> {
                                if (world.rank() == 2 && task > 10) {
                                    failed.set(task);
                                    if (thrown instanceof Error error) {
                                        throw error;
                                    }
                                    throw (Exception) thrown;
                                }
                                return task;
                            },
                            (task, result) -> {}));
            assertThat(failure).hasMessage("the task %s (number %s, on rank 2) threw %s", failed, failed, thrown);
            assertThat(failure.task()).isEqualTo(failed.get());
            assertThat(failure.rank()).isEqualTo(2);
            assertThat(failure.remoteStackTrace())
                    .startsWith(thrown.toString())
                    .contains("TaskPoolExceptionsTest.thrown(");
            assertThat(failure.remoteStackTrace().contains("Caused by: java.io.IOException: the cause"))
                    .isEqualTo(thrown.getCause() != null);
            assertThat(failure).hasStackTraceContaining("Caused by: " + failure.remoteStackTrace());
            Pools.assertWorks(world, pool);
        });
    }

    @MpjTest(ranks = 1)
    void theResultsBeforeAFailedTaskAreDeliveredAndNoLaterTaskRuns(Communicator world) {
        AtomicInteger ran = new AtomicInteger();
        List<Integer> delivered = new ArrayList<>();
        assertThatThrownBy(() -> Pools.of(world)
                        .forEach(
                                endless(),
                                task -> ran.incrementAndGet() / (task - 100),
                                (task, result) -> delivered.add(task)))
                .isInstanceOf(TaskFailedException.class);
        assertThat(delivered).isEqualTo(Pools.upTo(100));
        assertThat(ran).hasValue(101);
    }

    @Test
    void whenSeveralTasksThrowAllRanksNameTheSameAndRankZeroKeepsTheRest() {
        CountDownLatch all = new CountDownLatch(3);
        TestJob.of(3).run(world -> {
            TaskFailedException failure = catchThrowableOfType(
                    TaskFailedException.class,
                    () -> Pools.of(world).map(Pools.upTo(3), task -> {
                        Pools.meet(all);
                        throw new IOException("no luck");
                    }));
            assertThat(world.allgather(failure.rank())).containsOnly(failure.rank());
            assertThat(failure.getSuppressed()).hasSize(world.rank() == 0 ? 2 : 0);
        });
    }

    @MpjTest
    void aLongTaskIsCutShortInTheMessageButNotInTheException(Communicator world) {
        int[] task = IntStream.range(0, 10_000).toArray();
        TaskFailedException failure = catchThrowableOfType(
                TaskFailedException.class,
                () -> TaskPool.of(world, Codec.of(int[].class), Pools.INTEGERS)
                        .map(List.of(task), copy -> copy[copy.length]));
        assertThat(failure.getMessage())
                .startsWith("the task [0, 1, 2, ")
                .contains("... (number 0")
                .hasSizeLessThan(400);
        assertThat(failure.task()).isEqualTo(task);
        assertThat(failure.task() == task).isEqualTo(world.rank() == 0);
    }

    @MpjTest(ranks = {1, 3})
    void whatTheIteratorThrowsIsThrownAsItIsOnRankZero(Communicator world) {
        RuntimeException thrown = new IllegalStateException("no more input");
        Iterator<Integer> tasks = Stream.iterate(0, task -> {
                    if (task == 50) {
                        throw thrown;
                    }
                    return task + 1;
                })
                .iterator();
        assertRankZeroThrows(thrown, world, () -> Pools.of(world).forEach(tasks, task -> task, (task, result) -> {}));
    }

    @MpjTest(ranks = {1, 3})
    void doneIsNotCalledAgainOnceItHasThrown(Communicator world) {
        Error thrown = new AssertionError("a wrong result");
        AtomicInteger calls = new AtomicInteger();
        assertRankZeroThrows(
                thrown,
                world,
                () -> Pools.of(world).forEach(endless(), task -> task, (task, result) -> {
                    if (calls.incrementAndGet() == 50) {
                        throw thrown;
                    }
                }));
        assertThat(calls).hasValue(world.rank() == 0 ? 50 : 0);
    }

    private static void assertRankZeroThrows(Throwable thrown, Communicator world, Runnable call) {
        if (world.rank() == 0) {
            assertThatThrownBy(call::run).isSameAs(thrown);
        } else {
            assertThatThrownBy(call::run)
                    .isExactlyInstanceOf(MpjException.class)
                    .hasMessageContaining("rank 0 threw " + thrown);
        }
        Pools.assertWorks(world, Pools.of(world));
    }

    /** Fails on the number 13. */
    private record Unlucky(boolean inEncoding) implements Codec<Integer> {
        @Override
        public byte[] encode(Integer value) throws IOException {
            return Pools.INTEGERS.encode(inEncoding ? check(value) : value);
        }

        @Override
        public Integer decode(ByteBuffer bytes) throws IOException {
            return check(Pools.INTEGERS.decode(bytes));
        }

        private static Integer check(Integer value) throws IOException {
            if (value == 13) {
                throw new IOException("unlucky");
            }
            return value;
        }
    }

    @MpjTest(ranks = 3)
    void aCodecThatFailsInTheDealerEndsTheCallOnEveryRank(Communicator world) {
        for (TaskPool<Integer, Integer> pool : List.of(
                TaskPool.of(world, new Unlucky(true), Pools.INTEGERS),
                TaskPool.of(world, Pools.INTEGERS, new Unlucky(false)))) {
            assertThatThrownBy(() -> pool.map(Pools.upTo(100), task -> task))
                    .isExactlyInstanceOf(MpjException.class)
                    .hasMessageContaining("a codec of the task pool threw java.io.IOException: unlucky");
        }
        Pools.assertWorks(world, Pools.of(world));
    }

    @MpjTest(ranks = 3)
    void aCodecThatFailsInAWorkerFailsTheTask(Communicator world) {
        TaskFailedException encoding = catchThrowableOfType(
                TaskFailedException.class,
                () -> TaskPool.of(world, Pools.INTEGERS, new Unlucky(true)).map(Pools.upTo(100), task -> task));
        assertThat(encoding).hasMessageEndingWith("threw java.io.IOException: unlucky");
        assertThat(encoding.task()).isEqualTo(13);

        TaskFailedException decoding = catchThrowableOfType(
                TaskFailedException.class,
                () -> TaskPool.of(world, new Unlucky(false), Pools.INTEGERS).map(Pools.upTo(100), task -> task));
        assertThat(decoding).hasMessageStartingWith("the task 13 ");
        assertThat(decoding.task()).isEqualTo(world.rank() == 0 ? Integer.valueOf(13) : null);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void revokingTheCommunicatorEndsTheCallOnEveryRank(int revoker) {
        CountDownLatch all = new CountDownLatch(6);
        TestJob.of(3).run(world -> {
            Set<Thread> workers = ConcurrentHashMap.newKeySet();
            TaskPool<Integer, Integer> pool = Pools.of(world).threads(2);
            assertThatThrownBy(() -> pool.forEach(
                            endless(),
                            task -> {
                                workers.add(Thread.currentThread());
                                Pools.meet(all);
                                if (world.rank() == revoker) {
                                    world.revoke();
                                }
                                return task;
                            },
                            (task, result) -> {}))
                    .isInstanceOf(RevokedException.class);
            assertThat(workers).hasSize(2).noneMatch(Thread::isAlive);
            assertThatThrownBy(() -> pool.map(List.of(1), task -> task)).isInstanceOf(RevokedException.class);
            try (Communicator repaired = world.shrink()) {
                Pools.assertWorks(repaired, Pools.of(repaired));
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anInterruptEndsTheCallOnEveryRankAndReachesTheRanksTask(int interrupted) {
        CountDownLatch all = new CountDownLatch(3);
        TestJob.of(3).run(world -> {
            Thread caller = Thread.currentThread();
            AtomicReference<Thread> worker = new AtomicReference<>();
            TaskPool<Integer, Integer> pool = Pools.of(world);
            MpjException failure = catchThrowableOfType(
                    MpjException.class,
                    () -> pool.map(Pools.upTo(3), task -> {
                        worker.set(Thread.currentThread());
                        Pools.meet(all);
                        if (world.rank() == interrupted) {
                            caller.interrupt();
                            new CountDownLatch(1).await();
                        }
                        return task;
                    }));
            assertThat(Thread.interrupted()).isEqualTo(world.rank() == interrupted);
            if (world.rank() == interrupted) {
                assertThat(failure).hasMessageContaining("interrupted");
            } else {
                assertThat(failure).isInstanceOf(RevokedException.class);
            }
            worker.get().join();
            Pools.assertWorks(world, pool);
        });
    }

    @MpjTest
    void aTaskThatLeavesItsThreadInterruptedHarmsNoOther(Communicator world) {
        List<Integer> results = Pools.of(world).map(Pools.upTo(300), task -> {
            boolean inherited = Thread.currentThread().isInterrupted();
            Thread.currentThread().interrupt();
            return inherited ? -1 : task;
        });
        assertThat(results).isEqualTo(Pools.upTo(world.rank() == 0 ? 300 : 0));
    }
}
