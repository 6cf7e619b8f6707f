package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** A pool whose ranks die at chosen places. A killed rank's assertions count for nothing, so the tests also check who has survived. */
class TaskPoolDeathsTest {
    private final Set<Integer> survivors = ConcurrentHashMap.newKeySet();

    /** The victims' other threads hold tasks too, and some results are on their way. */
    @ParameterizedTest
    @CsvSource({"memory,1,false", "memory,3,false", "memory,2,true", "auto,2,false", "tcp,2,false"})
    void eachResultComesOnceAlthoughWorkersDie(String transport, int threads, boolean strict) {
        CountDownLatch all = new CountDownLatch(4 * threads);
        CountDownLatch deaths = new CountDownLatch(2);
        Set<Integer> dying = ConcurrentHashMap.newKeySet();
        List<Integer> delivered = new ArrayList<>();
        TestJob job = TestJob.of(4).transport(transport);
        (strict ? job.strict() : job).run(world -> {
            AtomicInteger begun = new AtomicInteger();
            Pools.of(world)
                    .threads(threads)
                    .forEach(
                            Pools.upTo(2000).iterator(),
                            task -> {
                                Pools.meet(all);
                                if (world.rank() % 2 == 0) {
                                    deaths.await();
                                } else if (begun.incrementAndGet() >= 20) {
                                    if (dying.add(world.rank())) {
                                        deaths.countDown();
                                    }
                                    TestJob.killThisRank();
                                }
                                return -task;
                            },
                            (task, result) -> {
                                assertThat(result).isEqualTo(-task);
                                delivered.add(task);
                            });
            survivors.add(world.rank());
        });
        assertThat(delivered.stream().sorted().toList()).isEqualTo(Pools.upTo(2000));
        assertThat(survivors).containsExactlyInAnyOrder(0, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTaskThatKillsThreeWorkersIsGivenUpAndAllOthersRun(int threads) {
        CountDownLatch all = new CountDownLatch(5 * threads);
        AtomicInteger deadly = new AtomicInteger(-1);
        List<Integer> victims = new CopyOnWriteArrayList<>();
        List<Integer> delivered = new ArrayList<>();
        TestJob.of(5).run(world -> {
            TaskPool<Integer, Integer> pool = Pools.of(world).threads(threads);
            TaskFailedException failure = catchThrowableOfType(
                    TaskFailedException.class,
                    () -> pool.forEach(
                            Pools.upTo(300).iterator(),
                            task -> {
                                Pools.meet(all);
                                if (world.rank() == 1) {
                                    deadly.compareAndSet(-1, task);
                                }
                                if (task == deadly.get()) {
                                    victims.add(world.rank());
                                    TestJob.killThisRank();
                                }
                                return task;
                            },
                            (task, result) -> delivered.add(task)));
            assertThat(failure).hasMessageContainingAll("the task " + deadly + " ", "has killed 3 workers");
            assertThat(failure.task()).isEqualTo(deadly.get());
            assertThat(failure.rank()).isEqualTo(victims.get(2));
            assertThat(failure.remoteStackTrace()).isEmpty();
            Pools.assertWorks(world, pool);
            survivors.add(world.rank());
        });
        assertThat(victims).hasSize(3).doesNotContain(0);
        assertThat(survivors).hasSize(2).doesNotContainAnyElementsOf(victims);
        assertThat(delivered.stream().sorted().toList())
                .isEqualTo(Pools.upTo(300).stream()
                        .filter(task -> task != deadly.get())
                        .toList());
    }

    /** The stream lasts until the task is done, and a rank's tasks overlap for as long as it is dealt new ones. */
    @Test
    void aLastTryDoesNotWaitForTheEndOfTheStream() {
        CountDownLatch all = new CountDownLatch(8);
        AtomicInteger deadly = new AtomicInteger(-1);
        AtomicInteger tries = new AtomicInteger();
        AtomicBoolean delivered = new AtomicBoolean();
        TestJob.of(4).run(world -> {
            AtomicReference<CountDownLatch> latest = new AtomicReference<>(new CountDownLatch(0));
            Pools.of(world)
                    .threads(2)
                    .forEach(
                            Stream.iterate(0, task -> task + 1)
                                    .takeWhile(task -> !delivered.get())
                                    .iterator(),
                            task -> {
                                Pools.meet(all);
                                if (world.rank() == 1) {
                                    deadly.compareAndSet(-1, task);
                                }
                                if (task == deadly.get() && tries.incrementAndGet() < Dealer.MOST_DEATHS) {
                                    TestJob.killThisRank();
                                }
                                CountDownLatch nextHasBegun = new CountDownLatch(1);
                                latest.getAndSet(nextHasBegun).countDown();
                                var unused = nextHasBegun.await(delivered.get() ? 0 : 200, TimeUnit.MILLISECONDS);
                                return task;
                            },
                            (task, result) -> delivered.compareAndSet(false, task == deadly.get()));
            survivors.add(world.rank());
        });
        assertThat(tries).hasValue(Dealer.MOST_DEATHS);
        assertThat(survivors).hasSize(2);
    }

    @Test
    void laterCallsAndNewPoolsUseTheRanksThatRemain() {
        CountDownLatch remaining = new CountDownLatch(3);
        TestJob.of(4).run(world -> {
            TaskPool<Integer, Integer> pool = Pools.of(world);
            Pools.assertWorks(world, pool);
            if (world.rank() == 1) {
                TestJob.killThisRank();
            }
            Pools.assertWorks(world, pool);
            List<Integer> ranks = Pools.of(world).map(Pools.upTo(3), task -> {
                Pools.meet(remaining);
                return world.rank();
            });
            if (world.rank() == 0) {
                assertThat(ranks).containsExactlyInAnyOrder(0, 2, 3);
            }
            TaskFailedException failure = catchThrowableOfType(TaskFailedException.class, () -> failOn(3, world, pool));
            assertThat(failure.rank()).as("the rank in the program's numbering").isEqualTo(3);
            survivors.add(world.rank());
        });
        assertThat(survivors).containsExactlyInAnyOrder(0, 2, 3);
    }

    private static void failOn(int rank, Communicator world, TaskPool<Integer, Integer> pool) {
        pool.forEach(Stream.generate(() -> 1).iterator(), task -> task / (world.rank() - rank), (task, result) -> {});
    }

    @Test
    void rankZeroFinishesAloneWhenAllWorkersAreDead() {
        CountDownLatch all = new CountDownLatch(3);
        TestJob.of(3).run(world -> {
            TaskPool<Integer, Integer> pool = Pools.of(world);
            List<Integer> results = pool.map(Pools.upTo(100), task -> {
                Pools.meet(all);
                if (world.rank() > 0) {
                    TestJob.killThisRank();
                }
                return task;
            });
            assertThat(results).isEqualTo(Pools.upTo(100));
            Pools.assertWorks(world, pool);
            survivors.add(world.rank());
        });
        assertThat(survivors).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDeathOfRankZeroEndsTheJobAndSaysSo(boolean duringTheCall) {
        CountDownLatch all = new CountDownLatch(3);
        assertThatThrownBy(() -> TestJob.of(3).run(world -> {
                    Pools.of(world).map(Pools.upTo(3), task -> {
                        Pools.meet(all);
                        if (duringTheCall && world.rank() == 0) {
                            TestJob.killThisRank();
                        }
                        return task;
                    });
                    if (world.rank() == 0) {
                        TestJob.killThisRank();
                    }
                }))
                .isInstanceOf(MpjException.class)
                .hasMessageContaining("the job cannot go on without rank 0, which is rank 0 of a task pool");
    }

    @Test
    void aPoolWhoseRankZeroIsAlreadyDeadSaysSo() {
        TestJob.of(3).run(world -> {
            world.job().tolerateFailures();
            if (world.rank() == 0) {
                TestJob.killThisRank();
            }
            assertThatThrownBy(() -> Pools.of(world).map(null, task -> task))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("rank 0, which has the tasks, has died");
            survivors.add(world.rank());
        });
        assertThat(survivors).containsExactlyInAnyOrder(1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void insideResilientRunADeathRestartsTheBody(int victim, @TempDir Path directory) {
        CountDownLatch all = new CountDownLatch(3);
        AtomicBoolean hasDied = new AtomicBoolean();
        AtomicInteger runs = new AtomicInteger();
        TestJob.of(3).run(directory, (world, checkpoint) -> {
            runs.addAndGet(world.rank() == 2 ? 1 : 0);
            List<Integer> results = Pools.of(world).map(Pools.upTo(100), task -> {
                Pools.meet(all);
                if (world.rank() == victim && !hasDied.getAndSet(true)) {
                    TestJob.killThisRank();
                }
                return task;
            });
            assertThat(results).isEqualTo(Pools.upTo(world.rank() == 0 ? 100 : 0));
            survivors.add(world.rank());
        });
        assertThat(runs).hasValue(2);
        assertThat(survivors).containsExactlyInAnyOrder(0, 1, 2);
    }
}
