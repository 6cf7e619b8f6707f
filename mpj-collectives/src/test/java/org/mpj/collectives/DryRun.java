package org.mpj.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Step;
import org.mpj.spi.Settings;

/**
 * Plays all ranks' schedules without moving data. No send completes before its receive has started, so a schedule that
 * relies on buffering fails here, as does a send and a receive that do not pair up.
 */
final class DryRun {
    private static final long AWAIT = -1;

    /** The longest chain of messages. */
    int rounds;

    long bytes;
    long messagesBetweenHosts;
    long bytesBetweenHosts;

    private final int[] hosts;
    /** Each rank's steps. A message is packed as its length, its peer, and 1 for a send. */
    private final long[][] steps;

    private final int[] next;
    private final int[] unfinished;
    private final int[] depth;
    private final ArrayDeque<Integer> ready = new ArrayDeque<>();
    private final Map<Integer, ArrayDeque<Half>> unpaired = new HashMap<>();

    private record Half(boolean isSend, long bytes, int depth) {}

    /** @param blockBytes what a schedule that asks for the other ranks' block sizes is told */
    DryRun(Settings settings, int[] hosts, long blockBytes, IntFunction<Call> callOfRank) {
        Planner planner = new Planners().planner(settings);
        this.hosts = hosts;
        this.steps = IntStream.range(0, hosts.length)
                .parallel()
                .mapToObj(rank -> pack(planner, callOfRank.apply(rank), rank, hosts, blockBytes))
                .toArray(long[][]::new);
        this.next = new int[hosts.length];
        this.unfinished = new int[hosts.length];
        this.depth = new int[hosts.length];
        IntStream.range(0, hosts.length).forEach(ready::add);
        while (!ready.isEmpty()) {
            startRound(ready.remove());
        }
        assertThat(unpaired.size())
                .as("pairs of ranks with a step that waits for ever")
                .isZero();
    }

    /** One rank's steps that are messages or end a round. */
    static long[] pack(Planner planner, Call call, int rank, int[] hosts, long blockBytes) {
        Schedule schedule = Schedule.plan(planner, call, rank, hosts);
        long[] numbers = new long[schedule.numbers];
        Arrays.fill(numbers, blockBytes);
        long[] values = schedule.newValues();
        assertThat(schedule.evaluate(call, numbers, values)).isTrue();
        return Stream.of(schedule.steps)
                .filter(step -> step.action() != Step.Action.COPY
                        && step.action() != Step.Action.RESIZE
                        && !step.isLeftOut(values))
                .mapToLong(step -> pack(step, values))
                .toArray();
    }

    private static long pack(Step step, long[] values) {
        if (step.action() == Step.Action.AWAIT) {
            return AWAIT;
        }
        boolean isSend = step.action().sends();
        return values[step.bytes()] << 16 | (long) step.peer() << 1 | (isSend ? 1 : 0);
    }

    private void startRound(int rank) {
        if (next[rank] == steps[rank].length) {
            return;
        }
        int depthAtStart = depth[rank];
        unfinished[rank] = 1;
        for (long step; (step = steps[rank][next[rank]++]) != AWAIT; ) {
            int peer = (int) (step & 0xFFFF) >> 1;
            Half half = new Half((step & 1) == 1, step >> 16, depthAtStart);
            unfinished[rank]++;
            post(half.isSend ? rank : peer, half.isSend ? peer : rank, half);
        }
        finish(rank);
    }

    private void post(int from, int to, Half half) {
        int pair = from * hosts.length + to;
        ArrayDeque<Half> queue = unpaired.computeIfAbsent(pair, unused -> new ArrayDeque<>(1));
        if (queue.isEmpty() || queue.element().isSend == half.isSend) {
            queue.add(half);
            return;
        }
        Half other = queue.remove();
        if (queue.isEmpty()) {
            unpaired.remove(pair);
        }
        if (other.bytes != half.bytes || from == to) {
            throw new AssertionError("from " + from + " to " + to + ": " + half + " meets " + other);
        }
        depth[to] = Math.max(depth[to], (half.isSend ? half : other).depth + 1);
        rounds = Math.max(rounds, depth[to]);
        bytes += half.bytes;
        if (hosts[from] != hosts[to]) {
            messagesBetweenHosts++;
            bytesBetweenHosts += half.bytes;
        }
        finish(from);
        finish(to);
    }

    private void finish(int rank) {
        if (--unfinished[rank] == 0) {
            ready.add(rank);
        }
    }
}
