package org.mpj.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.DeadlockException;
import org.mpj.Job;
import org.mpj.Op;
import org.opentest4j.AssertionFailedError;

/** What a user of JUnit sees. The nested classes are the user's tests; only the test kit runs them. */
class MpjTestTest {
    private static Events run(Class<?> tests, String... configuration) {
        EngineTestKit.Builder kit =
                EngineTestKit.engine("junit-jupiter").selectors(DiscoverySelectors.selectClass(tests));
        for (int i = 0; i < configuration.length; i += 2) {
            kit.configurationParameter(configuration[i], configuration[i + 1]);
        }
        return kit.execute().testEvents();
    }

    private static List<String> names(Events events) {
        return events.map(event -> event.getTestDescriptor().getDisplayName()).toList();
    }

    private static Throwable failure(Events events, String method) {
        return events.finished()
                .filter(event ->
                        event.getTestDescriptor().getUniqueId().toString().contains(":" + method + "("))
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow())
                .findFirst()
                .orElseThrow();
    }

    @MpjTest(
            ranks = {1, 2, 5},
            transport = {"memory", "tcp", "auto"})
    void ranksGetTheirWorldAndOtherArguments(Communicator world, Job job, @TempDir Path folder) throws IOException {
        assertThat(job.world()).isSameAs(world);
        Files.createFile(folder.resolve("rank" + world.rank()));
        world.barrier();
        assertThat(folder.toFile().list()).hasSize(world.size());
    }

    @MpjTest(ranks = 5, hosts = 2)
    void hostsAreSimulatedInBlocks(Communicator world) {
        assertThat(world.splitByHost().size()).isEqualTo(world.rank() < 3 ? 3 : 2);
    }

    static class Lifecycle {
        static final List<String> LOG = new CopyOnWriteArrayList<>();

        private final AtomicInteger ranks = new AtomicInteger();

        @BeforeEach
        void before(TestInfo test) {
            LOG.add("before " + test.getDisplayName());
        }

        @MpjTest(
                ranks = {1, 3},
                seeds = 7,
                strict = true)
        void counts() {
            ranks.incrementAndGet();
        }

        @AfterEach
        void after() {
            LOG.add("after " + ranks);
        }
    }

    @Test
    void lifecycleMethodsRunOnceAroundAllRanksOfAFreshInstance() {
        run(Lifecycle.class).assertStatistics(tests -> tests.succeeded(2).failed(0));

        assertThat(Lifecycle.LOG)
                .containsExactly(
                        "before 1 rank, seed 7, strict", "after 1", "before 3 ranks, seed 7, strict", "after 3");
    }

    static class Failing {
        @MpjTest(ranks = 4, shakes = 1)
        void asserts(Communicator world) {
            assertNotEquals(2, world.rank());
            world.barrier();
        }

        @MpjTest(ranks = 3)
        void compares(Communicator world) throws InterruptedException {
            assertEquals(0, world.rank() / 2);
            new CountDownLatch(1).await();
        }

        @MpjTest
        void throwsChecked(Communicator world) throws IOException {
            if (world.rank() == 1) {
                throw new FileNotFoundException("input.txt");
            }
            world.barrier();
        }

        @MpjTest
        void assumes(Communicator world) {
            Assumptions.assumeTrue(world.rank() == 0);
            world.barrier();
        }

        @MpjTest(timeoutSeconds = 1)
        void sleeps(Communicator world) throws InterruptedException {
            if (world.rank() == 1) {
                Thread.sleep(60_000);
            }
            world.barrier();
        }

        @MpjTest
        void deadlocks(Communicator world) {
            world.probe(1 - world.rank(), 0);
        }
    }

    @Test
    void theFirstFailureIsTheTestsWithItsRankTypeAndStack() {
        Events events = run(Failing.class);

        events.assertStatistics(tests -> tests.failed(5).aborted(1).succeeded(0));
        assertThat(failure(events, "asserts"))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageMatching("\\[rank 2 of 4 ranks, seed \\d+] expected: not equal.*")
                .hasStackTraceContaining("Failing.asserts");
        assertThat(failure(events, "compares"))
                .isInstanceOfSatisfying(
                        AssertionFailedError.class,
                        error -> assertThat(error.getActual().getValue()).isEqualTo(1));
        assertThat(failure(events, "throwsChecked"))
                .isInstanceOf(FileNotFoundException.class)
                .hasStackTraceContaining("rank 1 of 2 ranks");
        assertThat(failure(events, "sleeps"))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContainingAll(
                        "within 1 s", "rank 0: barrier on \"world\" at MpjTestTest.java:", "rank 1: sleeps");
        assertThat(failure(events, "deadlocks")).isInstanceOf(DeadlockException.class);
    }

    static class Misplaced {
        @BeforeEach
        void before(Communicator world) {
            world.barrier();
        }

        @MpjTest
        void neverRuns(Communicator world) {
            world.barrier();
        }
    }

    @Test
    void aLifecycleMethodIsToldThatItHasNoRank() {
        assertThat(failure(run(Misplaced.class), "neverRuns"))
                .hasMessageContaining("only the @MpjTest method runs on the ranks");
    }

    static class Together {
        static final CountDownLatch ALL = new CountDownLatch(2 + 3 + 4);

        @MpjTest(ranks = {2, 3, 4})
        void meetsTheOthers(Communicator world) throws InterruptedException {
            ALL.countDown();
            ALL.await();
            assertEquals(world.size(), world.allreduce(1, Op.SUM));
        }
    }

    @Test
    void testsMayRunAtOnce() {
        String parallel = "junit.jupiter.execution.parallel.";
        Events events = run(
                Together.class,
                parallel + "enabled",
                "true",
                parallel + "mode.default",
                "concurrent",
                parallel + "config.strategy",
                "fixed",
                parallel + "config.fixed.parallelism",
                "4");

        assertThat(names(events.succeeded())).containsExactlyInAnyOrder("2 ranks", "3 ranks", "4 ranks");
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory", "tcp", "auto"})
    void noThreadOutlivesItsJob(String transport) {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        TestJob.of(3).transport(transport).run(world -> {
            world.async().barrier().toFuture().join();
            seen.addAll(Thread.getAllStackTraces().keySet());
        });

        seen.removeAll(before);
        assertThat(seen)
                .filteredOn(thread -> thread.getName().startsWith("mpj-"))
                .hasSizeGreaterThanOrEqualTo(6)
                .noneMatch(Thread::isAlive);
    }

    @Test
    void aFailureInAThreadOfARankIsTheRanks() {
        assertThatThrownBy(() -> TestJob.of(1).run(world -> {
                    Thread own = new Thread(() -> assertEquals(1, 2));
                    own.start();
                    own.join();
                }))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContaining("rank 0");
    }

    @Test
    void aReductionThatNeverReturnsDoesNotHoldUpTheFailure() {
        Semaphore release = new Semaphore(0);
        Op<int[]> endless = Op.ofInt((left, right) -> {
            release.acquireUninterruptibly();
            return left;
        });
        try {
            assertThatThrownBy(() -> TestJob.of(2)
                            .timeout(Duration.ofSeconds(1))
                            .run(world -> {
                                if (world.rank() == 1) {
                                    Thread.sleep(100); // so that the root meets the operation in a long wait
                                }
                                world.reduce(1, endless, 0);
                            }))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining("at MpjTestTest.java");
        } finally {
            release.release();
        }
    }

    @Test
    void badOptionsAreRefusedByName() {
        assertThatThrownBy(() -> TestJob.of(0)).hasMessageContaining("at least 1 rank");
        assertThatThrownBy(() -> TestJob.of(2).transport("udp")).hasMessageContainingAll("udp", "tcp", "memory");
        assertThatThrownBy(() -> TestJob.of(2).transport("tcp").seed(1).run(Comm::barrier))
                .hasMessageContaining("\"memory\" only");
    }

    @Property(tries = 30, seed = "8")
    void propertiesRunJobs(@ForAll @IntRange(min = 1, max = 6) int ranks, @ForAll long seed) {
        TestJob.of(ranks).seed(seed).run(world -> assertEquals(ranks, world.allreduce(1, Op.SUM)));
    }

    @Test
    void seedsBringEveryOrderOfArrival() {
        Set<List<Integer>> orders = new HashSet<>();
        for (int seed = 0; seed < 1000 && orders.size() < 6; seed++) {
            TestJob.of(4).seed(seed).run(world -> {
                Buf<int[]> cell = Buf.of(new int[1]);
                if (world.rank() > 0) {
                    world.send(cell, 0, 0);
                } else {
                    orders.add(Stream.generate(
                                    () -> world.recv(cell, Comm.ANY_SOURCE, 0).source())
                            .limit(3)
                            .toList());
                }
            });
        }
        assertThat(orders).hasSize(6);
    }
}
