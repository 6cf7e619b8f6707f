package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.RevokedException;
import org.mpj.resilience.TaskFailedException;
import org.mpj.resilience.TaskPool;

/**
 * One to three ranks die at points that a seed chooses, and the answer must be that of an undisturbed job. The tests share {@code
 * -Ddeaths.runs} jobs, the cheap ones more. Each counts its seeds from {@code -Ddeaths.firstSeed}, and runs {@code -Ddeaths.atOnce} jobs
 * side by side. A seed fixes the step at which a rank dies, but not the order in which threads run, so a failure may take several runs to
 * come again.
 */
@Execution(CONCURRENT)
@Timeout(value = 1, unit = TimeUnit.DAYS) // each job has a deadline
class SeededDeathsTest {
    private static final int RUNS = Integer.getInteger("deaths.runs", 200);
    private static final long FIRST_SEED = Long.getLong("deaths.firstSeed", 0);
    private static final int AT_ONCE = Integer.getInteger("deaths.atOnce", 2);

    /** Fewer runs may miss a part of the work by chance. */
    private static final int RUNS_FOR_SPREAD = 200;

    private static final int MOST_FAILURES = 10;
    private static final int ITEMS = 60;

    private interface Scenario {
        void play(SeededRun run) throws Exception;
    }

    private static void forEachSeed(int percentOfRuns, Scenario scenario) throws Exception {
        List<SeededRun> runs = LongStream.range(0, Math.max(1, (long) RUNS * percentOfRuns / 100))
                .mapToObj(i -> new SeededRun(FIRST_SEED + i))
                .toList();
        Queue<SeededRun> waiting = new ConcurrentLinkedQueue<>(runs);
        Queue<AssertionError> failures = new ConcurrentLinkedQueue<>();
        Samples.onThreads(AT_ONCE, thread -> {
            for (SeededRun run; failures.size() < MOST_FAILURES && (run = waiting.poll()) != null; ) {
                try {
                    scenario.play(run);
                } catch (Exception | AssertionError e) {
                    failures.add(new AssertionError(run + ": " + e, e));
                }
            }
        });
        AssertionError first = failures.poll();
        if (first != null) {
            failures.forEach(first::addSuppressed);
            throw first;
        } else if (RUNS >= RUNS_FOR_SPREAD) {
            assertDeathsAreSpread(runs);
        }
    }

    /** If this fails, the library's number of steps has changed, and the scenario needs another {@code killWithin}. */
    private static void assertDeathsAreSpread(List<SeededRun> runs) {
        int planned = runs.stream().mapToInt(run -> run.deaths).sum();
        int[] byThird = new int[3];
        runs.forEach(run -> run.percentAtDeaths.forEach(percent -> byThird[3 * percent / 100]++));
        String spread = "of " + planned + " deaths, those in each third of the work: " + Arrays.toString(byThird);
        assertThat(byThird).as(spread).doesNotContain(0);
        assertThat(IntStream.of(byThird).sum()).as(spread).isGreaterThan(planned / 2);
    }

    /** What an item adds to the answer in a round. */
    private static long term(int round, int item) {
        return new SplittableRandom((long) round * ITEMS + item).nextInt();
    }

    private static long share(int round, int rank, int ranks) {
        return IntStream.range(0, ITEMS)
                .filter(item -> item % ranks == rank)
                .mapToLong(item -> term(round, item))
                .sum();
    }

    private static long undisturbedAnswer(int rounds) {
        long answer = 0;
        for (int round = 0; round < rounds; round++) {
            answer = 31 * answer + share(round, 0, 1);
        }
        return answer;
    }

    @Test
    void collectivesWithRecoveryByHand() throws Exception {
        int rounds = 5;
        forEachSeed(
                25,
                run -> run.run(30 * run.ranks + 170, world -> {
                    world.job().tolerateFailures();
                    SplittableRandom alikeOnAllRanks = new SplittableRandom(run.seed);
                    Communicator comm = world;
                    long answer = 0;
                    for (int round = 0; round < rounds; ) {
                        long sum = 0;
                        boolean ok = true;
                        try {
                            mixedCollectives(comm, alikeOnAllRanks.split());
                            sum = comm.allreduce(share(round, comm.rank(), comm.size()), Op.SUM);
                            assertThat(sum).isEqualTo(share(round, 0, 1));
                        } catch (PeerFailedException | RevokedException e) {
                            comm.revoke();
                            ok = false;
                        }
                        if (Failures.allSucceeded(comm, ok)) {
                            answer = 31 * answer + sum;
                            run.reached(++round, rounds);
                        } else {
                            comm = comm.shrink();
                        }
                    }
                    assertThat(answer).isEqualTo(undisturbedAnswer(rounds));
                }));
    }

    private static void mixedCollectives(Communicator comm, SplittableRandom random) {
        for (int i = 0; i < 3; i++) {
            pick(CheckedCollective.values(), random).run(comm, arguments(comm, random));
        }
    }

    /** A rank whose collective has failed says nothing to the others. Theirs must end all the same, and for the death. */
    @Test
    void aCollectiveEndsOnAllRanksWithNoRevocation() throws Exception {
        int rounds = 4;
        CheckedCollective[] onAllRanks =
                EnumSet.complementOf(EnumSet.of(CheckedCollective.SPLIT)).toArray(CheckedCollective[]::new);
        forEachSeed(
                20,
                run -> run.run(20 * run.ranks + 40, world -> {
                    world.job().tolerateFailures();
                    SplittableRandom alikeOnAllRanks = new SplittableRandom(run.seed);
                    CheckedCollective collective =
                            run.seed % 3 == 0 ? CheckedCollective.OBJECT_REDUCTIONS : pick(onAllRanks, alikeOnAllRanks);
                    Communicator comm = world;
                    for (int round = 0; round < rounds; ) {
                        boolean ok = true;
                        try {
                            collective.run(comm, arguments(comm, alikeOnAllRanks));
                        } catch (PeerFailedException e) {
                            ok = false;
                        }
                        if (Failures.allSucceeded(comm, ok)) {
                            run.reached(++round, rounds);
                        } else {
                            comm = comm.shrink();
                        }
                    }
                }));
    }

    private static CheckedCollective.Arguments arguments(Communicator comm, SplittableRandom random) {
        return new CheckedCollective.Arguments(
                pick(Mode.values(), random),
                random.nextInt(12) == 0 ? CheckedCollective.LARGE : random.nextInt(1, 300),
                random.nextInt(comm.size()),
                random.nextInt(1 << 20));
    }

    private static <T> T pick(T[] choices, SplittableRandom random) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void agreeAndShrinkGiveAllTheSameOutcome() throws Exception {
        int calls = 24;
        forEachSeed(30, run -> {
            Map<Integer, Object> outcomes = new ConcurrentHashMap<>();
            run.run(62, world -> {
                world.job().tolerateFailures();
                SplittableRandom alikeOnAllRanks = new SplittableRandom(run.seed);
                Communicator comm = world;
                for (int call = 0; call < calls; call++) {
                    int choice = alikeOnAllRanks.nextInt(8);
                    Object outcome;
                    if (choice < 3) {
                        comm = comm.shrink();
                        outcome = Failures.worldRanks(comm.group(), world);
                    } else {
                        if (choice == 3) {
                            comm.acknowledgeFailures();
                        } else if (choice == 4 && comm.rank() == call % comm.size()) {
                            comm.revoke();
                        }
                        outcome = agreeOnWhoIsThere(comm, world);
                    }
                    outcomes.putIfAbsent(call, outcome); // a rank that dies later must have had it too
                    assertThat(outcome).as("call %d", call).isEqualTo(outcomes.get(call));
                    run.reached(call + 1, calls);
                }
            });
            assertThat(outcomes).hasSize(calls);
        });
    }

    /** Each rank clears the bit of its world rank. So the result shows whose votes have counted, and the others must be known as failed. */
    private static Object agreeOnWhoIsThere(Communicator comm, Communicator world) {
        int absent;
        try {
            absent = comm.agree(~(1 << world.rank()));
        } catch (PeerFailedException e) {
            assertThat(Failures.worldRanks(comm.failed(), world))
                    .contains(e.worldRank().orElseThrow());
            return "rank " + e.worldRank().orElseThrow() + " has failed";
        }
        List<Integer> members = Failures.worldRanks(comm.group(), world);
        List<Integer> voters = IntStream.range(0, Integer.SIZE)
                .filter(rank -> (absent >> rank & 1) == 0)
                .boxed()
                .toList();
        assertThat(voters).contains(world.rank()).isSubsetOf(members);
        assertThat(Failures.worldRanks(comm.failed(), world))
                .containsAll(
                        members.stream().filter(rank -> !voters.contains(rank)).toList());
        return voters;
    }

    @Test
    void aPoolDeliversEachResultOnce() throws Exception {
        int calls = 6;
        List<Integer> tasks = IntStream.range(0, 12).boxed().toList();
        forEachSeed(15, run -> {
            AtomicInteger callsChecked = new AtomicInteger();
            run.run(115, world -> {
                TaskPool<Integer, Long> pool = TaskPool.of(world, Codec.of(Integer.class), Codec.of(Long.class))
                        .threads(1 + (int) ((run.seed + world.rank()) % 4 / 3));
                for (int call = 0; call < calls; call++) {
                    int round = call;
                    List<Long> results;
                    try {
                        results = call % 2 == 0
                                ? pool.map(tasks, task -> term(round, task))
                                : byForEach(pool, tasks, round);
                    } catch (TaskFailedException e) {
                        // Three deaths can fall on one task by chance, even before a worker has begun it. It cannot
                        // happen twice.
                        assertThat(e).hasMessageContaining("has killed 3 workers");
                        assertThat(run.deaths).isEqualTo(3);
                        assertThat(world.failed().size()).isEqualTo(3);
                        results = byForEach(pool, tasks, round);
                    }
                    if (world.rank() == 0) {
                        assertThat(results)
                                .isEqualTo(tasks.stream()
                                        .map(task -> term(round, task))
                                        .toList());
                        run.reached(callsChecked.incrementAndGet(), calls);
                    }
                }
            });
            assertThat(callsChecked).hasValue(calls);
        });
    }

    private static List<Long> byForEach(TaskPool<Integer, Long> pool, List<Integer> tasks, int round) {
        Long[] results = new Long[tasks.size()];
        pool.forEach(tasks.iterator(), task -> term(round, task), (task, result) -> {
            assertThat(results[task]).as("an earlier result of task %d", task).isNull();
            results[task] = result;
        });
        return Arrays.asList(results);
    }

    @Test
    void restartsFromCheckpoints(@TempDir Path folder) throws Exception {
        int rounds = 3;
        forEachSeed(10, run -> {
            Path directory = Files.createDirectory(folder.resolve("seed" + run.seed));
            Map<Integer, Long> answers = new ConcurrentHashMap<>();
            AtomicInteger saved = new AtomicInteger();
            run.run(220, directory, (world, checkpoint) -> {
                int[] round = {0};
                long[] answerAndOwnShares = {0, 0};
                int savedBefore = saved.get();
                checkpoint.restore(Buf.of(round), Buf.of(answerAndOwnShares));
                assertThat(round[0]).as("the round that is restored").isGreaterThanOrEqualTo(savedBefore);
                while (round[0] < rounds) {
                    long share = share(round[0]++, world.rank(), world.size());
                    answerAndOwnShares[0] = 31 * answerAndOwnShares[0] + world.allreduce(share, Op.SUM);
                    answerAndOwnShares[1] = 31 * answerAndOwnShares[1] + share;
                    checkpoint.save(Buf.of(round), Buf.of(answerAndOwnShares));
                    saved.accumulateAndGet(round[0], Math::max);
                    run.reached(round[0], rounds);
                }
                assertThat(world.allreduce(answerAndOwnShares[1], Op.SUM)).isEqualTo(answerAndOwnShares[0]);
                answers.put(world.rank(), answerAndOwnShares[0]);
            });
            assertThat(answers.values()).hasSize(run.ranks).containsOnly(undisturbedAnswer(rounds));
            assertThat(directory).isEmptyDirectory();
            Files.delete(directory);
        });
    }
}
