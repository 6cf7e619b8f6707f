package org.mpj.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.testing.TestJob.ANY_RANK;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.resilience.Checkpoint;
import org.mpj.resilience.TaskPool;

/** How a test kills ranks. */
class KillTest {
    /** By dead rank: the calls that it has completed. Each call is one step, and a rank makes so many. */
    private static Map<Integer, Integer> callsBeforeDeath(TestJob job, int calls) {
        Map<Integer, Integer> completed = new ConcurrentHashMap<>();
        job.run(world -> {
            completed.put(world.rank(), 0);
            world.job().tolerateFailures();
            for (int call = 0; call < calls; call++) {
                completed.put(world.rank(), call);
                world.isRevoked();
            }
            completed.remove(world.rank());
        });
        return completed;
    }

    @Test
    void theSeedChoosesTheRankAndTheStep() {
        TestJob job = TestJob.of(3).kill(ANY_RANK).killWithin(4);
        List<Map<Integer, Integer>> deaths = LongStream.range(0, 16)
                .mapToObj(seed -> callsBeforeDeath(job.seed(seed), 10))
                .toList();
        assertThat(deaths).allSatisfy(each -> assertThat(each).hasSize(1));
        assertThat(deaths).flatMap(Map::keySet).containsOnly(0, 1, 2);
        assertThat(deaths.stream().flatMap(each -> each.values().stream()))
                .allMatch(calls -> calls < 4)
                .contains(0, 2);
        assertThat(callsBeforeDeath(job.seed(5), 10)).isEqualTo(deaths.get(5));
        assertThat(callsBeforeDeath(job.transport("tcp").seed(5), 10)).isEqualTo(deaths.get(5));
        assertThat(callsBeforeDeath(job, 10)).isEqualTo(deaths.get(0));
    }

    @Test
    void byDefaultTheDeathsAreSpreadOverTheWholeRun() {
        assertThat(LongStream.range(0, 16)
                        .mapToObj(seed -> callsBeforeDeath(TestJob.of(2).kill(1).seed(seed), 5000)
                                .get(1)))
                .anyMatch(calls -> calls != null && calls < 2000)
                .anyMatch(calls -> calls != null && calls > 3000);
    }

    @Test
    void anyRankIsNoneThatIsNamedToo() {
        for (int seed = 0; seed < 4; seed++) {
            assertThat(callsBeforeDeath(
                            TestJob.of(4)
                                    .kill(ANY_RANK, 2, ANY_RANK)
                                    .killWithin(100)
                                    .seed(seed),
                            100))
                    .hasSize(3)
                    .containsKey(2);
        }
    }

    @Test
    void anyRankIsNotRankZeroOfAPool() {
        for (int seed = 0; seed < 6; seed++) {
            Set<Integer> survivors = ConcurrentHashMap.newKeySet();
            TestJob.of(2).kill(ANY_RANK).killWithin(1 + seed % 3).seed(seed).run(world -> {
                TaskPool.of(world, Codec.of(Integer.class), Codec.of(Integer.class))
                        .map(List.of(1, 2), task -> task);
                survivors.add(world.rank());
            });
            assertThat(survivors).containsExactly(0);
        }
    }

    @Test
    void aRankWithTooFewStepsDiesAsItLeaves() {
        TestJob.of(2).kill(1).killWithin(Integer.MAX_VALUE).run(world -> {
            world.job().tolerateFailures();
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.agree(true))
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContaining("as it left");
            }
        });
    }

    @Test
    void aDeathFailsAJobThatDoesNotTolerateIt() {
        assertThatThrownBy(() -> TestJob.of(2).kill(1).seed(7).run(world -> {}))
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll("2 ranks, 1 death, seed 7", "rank 1 was killed", "does not tolerate failures");
        assertThatThrownBy(() -> TestJob.of(2).run(world -> {
                    if (world.rank() == 1) {
                        TestJob.killThisRank();
                    }
                    Thread.sleep(Long.MAX_VALUE);
                }))
                .hasMessageContainingAll("rank 1 was killed", "does not tolerate failures");
    }

    @Test
    void soDoesTheDeathOfAll() {
        for (int ranks : new int[] {1, 3}) {
            assertThatThrownBy(() -> TestJob.of(ranks).run(world -> {
                        world.job().tolerateFailures();
                        TestJob.killThisRank();
                    }))
                    .hasMessageContaining("no rank has survived");
        }
    }

    @Test
    void aKilledRankIsInterruptedAndCanDoNoMore() {
        CompletableFuture<Throwable> laterCall = new CompletableFuture<>();
        TestJob.of(2).run(world -> {
            world.job().tolerateFailures();
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.recvInt(1, 0)).isInstanceOf(PeerFailedException.class);
                return;
            }
            Thread killer = new Thread(TestJob::killThisRank);
            killer.setUncaughtExceptionHandler((thread, error) -> {});
            killer.start();
            assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
            laterCall.complete(catchThrowable(() -> world.send(1, 0, 0)));
            throw new AssertionError("this fails no test");
        });
        assertThat(laterCall.getNow(null)).isInstanceOf(Error.class);
    }

    @Test
    void aRankThatIsNamedTwiceDiesAgain(@TempDir Path directory) {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger finished = new AtomicInteger();
        TestJob.of(2).kill(1, 1).killWithin(1000).seed(1).run(directory, (world, checkpoint) -> {
            threads.add(Thread.currentThread());
            for (int call = 0; call < 1000; call++) {
                world.isRevoked();
            }
            world.barrier();
            finished.incrementAndGet();
        });
        assertThat(threads)
                .map(Thread::getName)
                .containsExactlyInAnyOrder("mpj-rank-0", "mpj-rank-1", "mpj-rank-1", "mpj-rank-1");
        assertThat(finished).hasValue(2);
    }

    @Test
    void badArgumentsAreRefused() {
        TestJob job = TestJob.of(2);
        assertThatIllegalArgumentException().isThrownBy(() -> job.kill(2)).withMessage("cannot kill rank 2 of 2");
        assertThatIllegalArgumentException().isThrownBy(() -> job.kill(-2)).withMessage("cannot kill rank -2 of 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> job.kill(0, ANY_RANK, ANY_RANK))
                .withMessage("cannot kill 3 different ranks of 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> job.killWithin(0))
                .withMessageContaining("at least 1 step");
        assertThatThrownBy(TestJob::killThisRank)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("no rank");
    }

    @MpjTest(
            ranks = 3,
            transport = {"memory", "tcp"},
            kill = 1,
            killWithin = 10,
            seeds = {1, 2})
    void theAnnotationKills(Communicator world) {
        world.job().tolerateFailures();
        Communicator comm = world;
        for (int call = 0; call < 11; call++) {
            comm = comm.shrink();
        }
        assertThat(comm.allgather(world.rank())).containsExactly(0, 2);
    }

    private final AtomicInteger deaths = new AtomicInteger();

    @MpjTest(ranks = 3)
    void aCheckpointParameterOutlastsADeath(Checkpoint checkpoint, Communicator world) {
        int[] value = {0};
        if (!checkpoint.restore(Buf.of(value))) {
            value[0] = 10 + world.rank();
            checkpoint.save(Buf.of(value));
            if (world.rank() == 1) {
                deaths.incrementAndGet();
                TestJob.killThisRank();
            }
        }
        assertThat(world.allreduce(value[0], Op.SUM)).isEqualTo(33);
        assertThat(deaths).hasValue(1);
    }
}
