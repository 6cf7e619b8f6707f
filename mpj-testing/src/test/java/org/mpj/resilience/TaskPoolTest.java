package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;
import org.mpj.Request;
import org.mpj.testing.MpjTest;
import org.mpj.testing.TestJob;

/** How a pool deals tasks and delivers results when nothing fails. */
@ResourceLock(Resources.SYSTEM_ERR)
class TaskPoolTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @MpjTest(
            ranks = {1, 2, 5},
            shakes = 2)
    void rankZeroGetsTheResultsInTheOrderOfItsTasks(Communicator world) {
        List<String> results = TaskPool.of(world, Pools.INTEGERS, Codec.utf8())
                .map(world.rank() == 0 ? Pools.upTo(500) : null, task -> "#" + task);
        assertThat(results)
                .isEqualTo(Pools.upTo(world.rank() == 0 ? 500 : 0).stream()
                        .map(task -> "#" + task)
                        .toList());
    }

    @MpjTest(
            ranks = 3,
            transport = {"memory", "auto", "tcp"},
            strict = true)
    void aPoolServesCallAfterCallInStrictMode(Communicator world) {
        TaskPool<Integer, Integer> pool = Pools.of(world).threads(2);
        for (int call = 0; call < 3; call++) {
            Pools.assertWorks(world, pool);
        }
    }

    @MpjTest(ranks = 4)
    void aRevocationAfterTheCallDoesNotFailItOnOtherRanks(Communicator world) {
        for (int round = 0; round < 50; round++) {
            try (Communicator comm = world.shrink()) {
                Pools.assertWorks(comm, Pools.of(comm).threads(3));
                comm.revoke();
            }
        }
    }

    /** The stream lasts until each rank has had five turns. While the consumer is at work, the lower ranks always finish another batch. */
    @Test
    void aSlowConsumerGetsResultsFromEveryRank() {
        int[] turns = new int[4];
        AtomicInteger last = new AtomicInteger(-1);
        TestJob.of(turns.length)
                .run(world -> Pools.of(world)
                        .forEach(
                                Stream.generate(() -> 0)
                                        .takeWhile(task -> Arrays.stream(turns).anyMatch(count -> count < 5))
                                        .iterator(),
                                task -> world.rank(),
                                (task, rank) -> {
                                    if (last.getAndSet(rank) != rank) {
                                        turns[rank]++;
                                        LockSupport.parkNanos(30_000_000);
                                    }
                                }));
        assertThat(Arrays.stream(turns)).allMatch(count -> count >= 5);
    }

    @MpjTest(ranks = {1, 3})
    void noTasksGiveNoResults(Communicator world) {
        TaskPool.Task<Integer, Integer> never = task -> {
            throw new AssertionError("there is no task");
        };
        List<Integer> done = new ArrayList<>();
        assertThat(Pools.of(world).map(List.of(), never)).isEmpty();
        Pools.of(world).forEach(Collections.emptyIterator(), never, (task, result) -> done.add(task));
        assertThat(done).isEmpty();
    }

    @Test
    void everyRankWorksAndRankZeroToo() {
        CountDownLatch all = new CountDownLatch(4);
        TestJob.of(4).run(world -> {
            List<Integer> ranks = Pools.of(world).map(Pools.upTo(4), task -> {
                Pools.meet(all);
                return world.rank();
            });
            if (world.rank() == 0) {
                assertThat(ranks).containsExactlyInAnyOrder(0, 1, 2, 3);
            }
        });
    }

    @Test
    void eachRankRunsAsManyTasksAtOnceAsItHasAskedFor() {
        CountDownLatch all = new CountDownLatch(1 + 2 + 3);
        TestJob.of(3).run(world -> {
            Set<Thread> threads = ConcurrentHashMap.newKeySet();
            Pools.of(world).threads(world.rank() + 1).map(Pools.upTo(100), task -> {
                threads.add(Thread.currentThread());
                Pools.meet(all);
                return task;
            });
            assertThat(threads).hasSize(world.rank() + 1).doesNotContain(Thread.currentThread());
        });
    }

    /** With rank 0 as the slow one, this also shows that it deals while it works. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void whileOneRankIsBusyTheOtherTakesAllTasks(int slow) {
        CountDownLatch both = new CountDownLatch(2);
        CountDownLatch othersDone = new CountDownLatch(299);
        List<Integer> ranks = new ArrayList<>();
        TestJob.of(2)
                .run(world -> Pools.of(world)
                        .forEach(
                                Pools.upTo(300).iterator(),
                                task -> {
                                    Pools.meet(both);
                                    if (world.rank() == slow) {
                                        othersDone.await();
                                    }
                                    return world.rank();
                                },
                                (task, rank) -> {
                                    ranks.add(rank);
                                    othersDone.countDown();
                                }));
        assertThat(ranks).hasSize(300).containsOnlyOnce(slow).endsWith(slow);
    }

    /** The test plays the dealer, so as to choose the batch. */
    @MpjTest(ranks = 1)
    void aWorkerGivesBackWhatFollowsALongTaskInItsBatch(Communicator world) throws IOException {
        List<Integer> ran = new CopyOnWriteArrayList<>();
        Workers<Integer, Integer> workers = new Workers<>(
                world,
                Pools.INTEGERS,
                Pools.INTEGERS,
                task -> {
                    ran.add(task);
                    return outlastABatch(task);
                },
                1);
        workers.start();
        ObjectCommunicator<PoolMessage> messages = world.objects(PoolMessage.CODEC);
        assertThat(messages.recv(0, PoolMessage.TO_DEALER_TAG).value().kind()).isEqualTo(PoolMessage.Kind.READY);
        PoolMessage batch =
                PoolMessage.of(PoolMessage.Kind.TASKS, 0, Pools.INTEGERS.encode(7), Pools.INTEGERS.encode(8));
        messages.send(batch, 0, PoolMessage.TO_WORKER_TAG);
        PoolMessage reply = messages.recv(0, PoolMessage.TO_DEALER_TAG).value();
        messages.send(PoolMessage.of(PoolMessage.Kind.END, 0), 0, PoolMessage.TO_WORKER_TAG);
        workers.awaitEnd();
        assertThat(reply.kind()).isEqualTo(PoolMessage.Kind.RESULTS);
        assertThat(reply.items()).containsExactly(Pools.INTEGERS.encode(7));
        assertThat(ran).containsExactly(7);
    }

    @Test
    void tasksThatWereGivenBackRunOnce() {
        List<Integer> ran = Collections.synchronizedList(new ArrayList<>());
        TestJob.of(2).run(world -> {
            List<Integer> results = Pools.of(world).map(Pools.upTo(3000), task -> {
                ran.add(task);
                return task == 1000 ? outlastABatch(task) : task;
            });
            assertThat(results).isEqualTo(Pools.upTo(world.rank() == 0 ? 3000 : 0));
        });
        assertThat(ran.stream().sorted().toList()).isEqualTo(Pools.upTo(3000));
    }

    private static int outlastABatch(int task) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(2 * PendingTasks.BATCH_NANOS + 5_000_000);
        return task;
    }

    @MpjTest
    void tasksAndResultsMayBeNullIfTheCodecAllowsIt(Communicator world) {
        Codec<String> nullable = Codec.of(String.class);
        List<String> results = TaskPool.of(world, nullable, nullable)
                .map(Arrays.asList("a", null, "c"), task -> task == null ? "was null" : null);
        assertThat(results).isEqualTo(world.rank() == 0 ? Arrays.asList(null, "was null", null) : List.of());
    }

    @MpjTest(transport = {"memory", "tcp"})
    void tasksAndResultsMayBeLargerThanABatch(Communicator world) {
        List<byte[]> tasks = new ArrayList<>();
        for (int length : new int[] {0, PendingTasks.BATCH_BYTES + 1, 1, 300_000, 2 * PendingTasks.BATCH_BYTES}) {
            byte[] task = new byte[length];
            new SplittableRandom(length).nextBytes(task);
            tasks.add(task);
        }
        Function<byte[], byte[]> twice =
                task -> ByteBuffer.allocate(2 * task.length).put(task).put(task).array();
        List<byte[]> results = TaskPool.of(world, Codec.bytes(), Codec.bytes()).map(tasks, twice::apply);
        assertThat(results).hasSize(world.rank() == 0 ? tasks.size() : 0);
        for (int i = 0; i < results.size(); i++) {
            assertThat(Arrays.mismatch(results.get(i), twice.apply(tasks.get(i))))
                    .isEqualTo(-1);
        }
    }

    @MpjTest(ranks = 1)
    void aTaskRunsOnACopyEvenOnRankZero(Communicator world) {
        int[] task = {1};
        assertThat(TaskPool.of(world, Codec.of(int[].class), Pools.INTEGERS).map(List.of(task), copy -> ++copy[0]))
                .containsExactly(2);
        assertThat(task).containsExactly(1);
    }

    @MpjTest(ranks = 5)
    void poolsOnPartsOfTheWorldKeepToThemselves(Communicator world) {
        int part = world.rank() % 2;
        try (Communicator half = world.split(part, -world.rank())) {
            List<Integer> results = Pools.of(half).map(Collections.nCopies(100, 10 * part), task -> task + part);
            assertThat(results).isEqualTo(Collections.nCopies(world.rank() >= 3 ? 100 : 0, 11 * part));
        }
    }

    @MpjTest(ranks = 3)
    void theProgramsOwnMessagesAreUndisturbed(Communicator world) {
        int next = (world.rank() + 1) % 3;
        int previous = (world.rank() + 2) % 3;
        int[] got = new int[1];
        Request early = world.isend(Buf.of(new int[] {41}), next, PoolMessage.TO_WORKER_TAG);
        Pools.assertWorks(world, Pools.of(world));
        world.recv(Buf.of(got), previous, PoolMessage.TO_WORKER_TAG);
        early.await();
        assertThat(got).containsExactly(41);

        Request wildcard = world.irecv(Buf.of(got), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
        Pools.assertWorks(world, Pools.of(world));
        world.send(Buf.of(new int[] {42}), next, PoolMessage.TO_DEALER_TAG);
        wildcard.await();
        assertThat(got).containsExactly(42);
    }

    @MpjTest(ranks = {1, 3})
    void doneMayAddTasks(Communicator world) {
        Queue<Integer> open = new ArrayDeque<>(List.of(1));
        Iterator<Integer> tasks = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !open.isEmpty();
            }

            @Override
            public Integer next() {
                return open.remove();
            }
        };
        Thread caller = Thread.currentThread();
        List<Integer> visited = new ArrayList<>();
        Pools.of(world).forEach(tasks, node -> 2 * node, (node, child) -> {
            assertThat(Thread.currentThread()).isSameAs(caller);
            visited.add(node);
            if (child < 128) {
                open.addAll(List.of(child, child + 1));
            }
        });
        assertThat(visited)
                .containsExactlyInAnyOrderElementsOf(
                        world.rank() == 0 ? Pools.upTo(128).subList(1, 128) : List.of());
    }

    /** Besides the tasks that wait, each thread has one batch. */
    @ParameterizedTest
    @CsvSource({"0,150000,73728", "500000,100,40"})
    @Tag("slow")
    void aStreamIsReadOnlyABoundedWayAhead(int taskBytes, int count, int mostUndelivered) {
        AtomicInteger undelivered = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        AtomicInteger delivered = new AtomicInteger();
        byte[] task = new byte[taskBytes];
        Iterator<byte[]> tasks = Stream.generate(() -> {
                    most.accumulateAndGet(undelivered.incrementAndGet(), Math::max);
                    return task;
                })
                .limit(count)
                .iterator();
        TestJob.of(2)
                .run(world -> TaskPool.of(world, Codec.bytes(), Codec.bytes())
                        .forEach(tasks, copy -> new byte[0], (copy, result) -> {
                            undelivered.decrementAndGet();
                            delivered.incrementAndGet();
                        }));
        assertThat(delivered).hasValue(count);
        assertThat(most).hasValueBetween(1, mostUndelivered);
    }

    @Test
    void noThreadIsLeft() {
        Set<Thread> seen = ConcurrentHashMap.newKeySet();
        CountDownLatch all = new CountDownLatch(4);
        TestJob.of(2).run(world -> {
            Set<Thread> workers = ConcurrentHashMap.newKeySet();
            Pools.of(world).threads(2).showProgress().map(Pools.upTo(4), task -> {
                Pools.meet(all);
                workers.add(Thread.currentThread());
                Thread[] ofRank = new Thread[16];
                seen.addAll(Arrays.asList(ofRank).subList(0, Thread.enumerate(ofRank)));
                return task;
            });
            assertThat(workers).hasSize(2).noneMatch(Thread::isAlive);
        });
        assertThat(seen)
                .anyMatch(thread -> thread.getName().equals("mpj-pool-progress"))
                .noneMatch(Thread::isAlive);
    }

    @Test
    void rankZeroAloneShowsProgressAndOnlyWhenAsked() {
        TestJob.of(3).run(world -> {
            Pools.of(world).map(Pools.upTo(1233), task -> task);
            Pools.of(world).showProgress().map(Pools.upTo(1234), task -> task);
            Pools.of(world).showProgress().forEach(Pools.upTo(1235).iterator(), task -> task, (task, result) -> {});
        });
        assertThat(error.linesWith(" of 1,233")).isEmpty();
        assertThat(error.linesWith("tasks: 1,234 of 1,234 (100%), "))
                .filteredOn(line -> line.contains("/s, in "))
                .hasSize(1);
        assertThat(error.linesWith("tasks: 1,235, ")).isNotEmpty();
    }

    @MpjTest(ranks = 1)
    void wrongArgumentsAreNamedAndLeaveThePoolUsable(Communicator world) {
        TaskPool<Integer, Integer> pool = Pools.of(world);
        Iterator<Integer> tasks = Pools.upTo(1).iterator();
        assertThatThrownBy(() -> TaskPool.of(null, Pools.INTEGERS, Pools.INTEGERS))
                .isInstanceOf(NullPointerException.class)
                .hasMessage("comm");
        assertThatThrownBy(() -> TaskPool.of(world, null, Pools.INTEGERS)).hasMessage("tasks");
        assertThatThrownBy(() -> TaskPool.of(world, Pools.INTEGERS, null)).hasMessage("results");
        assertThatThrownBy(() -> pool.threads(0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("at least 1 thread, not 0");
        assertThatThrownBy(() -> pool.map(null, task -> task)).hasMessage("rank 0 must pass the tasks");
        assertThatThrownBy(() -> pool.map(List.of(1), null)).hasMessage("work");
        assertThatThrownBy(() -> pool.forEach(null, task -> task, (task, result) -> {}))
                .hasMessage("rank 0 must pass the tasks");
        assertThatThrownBy(() -> pool.forEach(tasks, task -> task, null)).hasMessage("rank 0 must pass done");
        Pools.assertWorks(world, pool);
    }
}
