package org.mpj.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Step;
import org.mpj.spi.Settings;

/** The schedules at thousands of ranks pair up, and cost what each algorithm's header says. */
class CostTest {
    private static final long B = 24;

    private int p;
    private int lg;
    /** The length of a vector or a broadcast. */
    private long n;

    private int corners;
    private int pairs;

    private void use(int ranks) {
        p = ranks;
        lg = 32 - Integer.numberOfLeadingZeros(ranks - 1);
        n = B * ranks;
        corners = Integer.highestOneBit(ranks);
        pairs = ranks - corners;
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 4096})
    void trees(int ranks) {
        use(ranks);
        assertCost(run("barrier", "dissemination", 0), lg, 0);
        for (int root : new int[] {0, 777}) {
            assertCostWithin(run("bcast", "binomial", root), lg, (p - 1) * n, (p - 1) * n);
            assertCostWithin(run("reduce", "binomial", root), lg, (p - 1) * n, (p - 1) * n);
            assertCost(run("gather", "direct", root), 1, (p - 1) * B);
            assertCost(run("scatter", "direct", root), 1, (p - 1) * B);
        }
        assertCostWithin(run("gather", "binomial", 0), lg, (p - 1) * B, B * p / 2 * lg);
        assertCostWithin(run("scatter", "binomial", 0), lg, (p - 1) * B, B * p / 2 * lg);
        assertCostWithin(run("bcast", "scatter-allgather", 777), 2 * lg, (p - 1) * n, n * lg + (p - 2) * n);
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 4096})
    void hypercubes(int ranks) {
        use(ranks);
        int dimensions = Integer.numberOfTrailingZeros(corners);
        int fold = pairs > 0 ? 1 : 0;
        assertCost(run("allgather", "doubling", 0), lg, B * p * (p - 1));
        assertCost(run("allgather", "bruck", 0), lg, B * p * (p - 1));
        assertCost(run("allreduce", "doubling", 0), dimensions + 2 * fold, n * corners * dimensions + 2 * n * pairs);
        assertCost(run("allreduce", "halving", 0), 2 * dimensions + 2 * fold, 2 * n * (corners - 1) + 2 * n * pairs);
        assertCost(run("reduceScatter", "halving", 0), dimensions + 2 * fold, n * (corners - 1) + (n + B) * pairs);
        long halving = n * (corners - 1) + n * pairs;
        assertCostWithin(run("reduce", "halving", 0), 2 * dimensions + fold, halving, halving + n / 2 * dimensions);
        assertCostWithin(run("scan", "auto", 0), lg, n * (p - 1), n * p * lg);
        assertCostWithin(run("exscan", "auto", 0), lg + 1, n * (p - 1), n * p * lg);
    }

    @Test
    void thoseWithAStepForEveryPairOfRanks() {
        checkEveryPair(1000);
    }

    @Tag("slow")
    @Test
    @Timeout(600)
    void thoseWithAStepForEveryPairOf2048Ranks() {
        checkEveryPair(2048);
    }

    private void checkEveryPair(int ranks) {
        use(ranks);
        assertCost(run("allgather", "ring", 0), p - 1, B * p * (p - 1));
        assertCost(run("reduceScatter", "ring", 0), p - 1, n * (p - 1));
        assertCost(run("allreduce", "ring", 0), 2 * (p - 1), 2 * n * (p - 1));
        assertCost(run("alltoall", "pairs", 0), (1 << lg) / 32, B * p * (p - 1));
        assertCostWithin(run("alltoall", "bruck", 0), lg, B * p * (p - 1), B * p * p / 2 * lg);
    }

    @Test
    void pairsWithNothingToExchangeCostNothing() {
        long[] sizes = new long[1000];
        sizes[3] = B;
        Call call = inBlocks(call(Collective.ALLTOALLV, 0, B, B), sizes, sizes);
        Schedule schedule =
                Schedule.plan(new Planners().planner(Settings.fromSystemProperties()), call, 500, new int[1000]);
        long[] values = schedule.newValues();
        assertThat(schedule.evaluate(call, new long[0], values)).isTrue();
        assertThat(Stream.of(schedule.steps)
                        .filter(step -> step.action() != Step.Action.AWAIT && !step.isLeftOut(values)))
                .extracting(Step::action)
                .containsExactly(Step.Action.SEND, Step.Action.RECEIVE);
    }

    /** Eight hosts of unequal size, whose ranks are mixed. */
    @ParameterizedTest
    @ValueSource(ints = {29, 1000})
    @Tag("slow")
    void fewMessagesCrossHosts(int ranks) {
        use(ranks);
        n = B;
        int[] hosts = IntStream.range(0, ranks).map(rank -> rank % 11 % 8).toArray();
        assertThat(run("barrier", "auto", 0, hosts).messagesBetweenHosts).isEqualTo(8 * 3);
        assertThat(run("bcast", "auto", 20, hosts).messagesBetweenHosts).isEqualTo(7);
        assertThat(run("allreduce", "auto", 0, hosts).messagesBetweenHosts).isEqualTo(8 * 3);
        DryRun allgather = run("allgather", "auto", 0, hosts);
        assertThat(allgather.messagesBetweenHosts).isEqualTo(8 * 3);
        assertThat(allgather.bytesBetweenHosts).isEqualTo(7 * B * p);

        DryRun flat = run("alltoallv", "pairs", 0, hosts);
        assertThat(flat.messagesBetweenHosts).isGreaterThan(3L * p * p / 4);
        for (String collective : List.of("alltoall", "alltoallv")) {
            DryRun relayed = run(collective, "auto", 0, hosts);
            assertThat(relayed.messagesBetweenHosts).isEqualTo(8 * 7);
            assertThat(relayed.bytesBetweenHosts).isEqualTo(flat.bytesBetweenHosts);
        }
    }

    private DryRun run(String collective, String algorithm, int root) {
        return run(collective, algorithm, root, new int[p]);
    }

    private DryRun run(String collective, String algorithm, int root, int[] hosts) {
        long[] blocks = new long[p];
        Arrays.fill(blocks, B);
        long all = B * p;
        Settings settings = Settings.fromSystemProperties().with(Choice.PREFIX + collective, algorithm);
        return new DryRun(settings, hosts, B, rank -> switch (collective) {
            case "barrier" -> call(Collective.BARRIER, 0, 0, 0);
            case "bcast" -> call(Collective.BCAST, root, 0, n);
            case "gather" -> call(Collective.GATHER, root, B, rank == root ? all : 0);
            case "scatter" -> call(Collective.SCATTER, root, rank == root ? all : 0, B);
            case "allgather" -> call(Collective.ALLGATHER, 0, B, all);
            case "alltoall" -> call(Collective.ALLTOALL, 0, all, all);
            case "alltoallv" -> inBlocks(call(Collective.ALLTOALLV, 0, all, all), blocks, blocks);
            case "reduce" -> call(Collective.REDUCE, root, n, rank == root ? n : 0);
            case "reduceScatter" -> inBlocks(call(Collective.REDUCE_SCATTER, 0, all, B), blocks, new long[0]);
            default -> call(Collective.valueOf(collective.toUpperCase(Locale.ROOT)), 0, n, n);
        });
    }

    private static void assertCost(DryRun run, int rounds, long bytes) {
        assertThat(run.rounds).as("rounds").isEqualTo(rounds);
        assertThat(run.bytes).as("bytes").isEqualTo(bytes);
    }

    private static void assertCostWithin(DryRun run, int rounds, long leastBytes, long mostBytes) {
        assertThat(run.rounds).as("rounds").isBetween(1, rounds);
        assertThat(run.bytes).as("bytes").isBetween(leastBytes, mostBytes);
    }

    private static Call call(Collective collective, int root, long inputBytes, long outputBytes) {
        Call call = new Call();
        call.collective = collective;
        call.root = root;
        call.inputBytes = inputBytes;
        call.outputBytes = outputBytes;
        return call;
    }

    private static Call inBlocks(Call call, long[] sent, long[] received) {
        call.sentStarts = starts(sent);
        call.receivedStarts = starts(received);
        return call;
    }

    private static long[] starts(long[] sizes) {
        long[] starts = new long[sizes.length + 1];
        System.arraycopy(sizes, 0, starts, 1, sizes.length);
        Arrays.parallelPrefix(starts, Long::sum);
        return starts;
    }
}
