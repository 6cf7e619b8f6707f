package org.mpj.internal.collective;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Sides;

/**
 * One communicator's collectives: their tags, and the schedules of recent calls.
 *
 * <p>Ranks call collectives in the same order, so counting them gives each a tag that all ranks agree on. A persistent
 * one takes its tag when it is made, from a count of its own, since ranks may start several in different orders.
 */
public final class Team {
    private static final int CACHED_RUNS = 64;

    public final Context context;
    final ScratchPool pool;

    private final Planner planner;
    private final @Nullable Sides sides;
    private final boolean strict;
    private @Nullable Run @Nullable [] cache;
    private int @Nullable [] hosts;
    private @Nullable Planner neighbors;
    private int transientCalls;
    private int persistentCalls;

    /** {@code sides} is null, except between two groups. */
    public Team(Context context, Planner planner, @Nullable Sides sides, boolean strict, ScratchPool pool) {
        this.context = context;
        this.planner = sides == null ? planner : planner.between(sides);
        this.sides = sides;
        this.strict = strict;
        this.pool = pool;
    }

    public void planNeighbors(Planner topology) {
        neighbors = topology;
    }

    /** Runs a collective to its end, and returns its fault. A repeated call builds nothing new. */
    public @Nullable Fault run(Invocation invocation) {
        if (strict) {
            return runStrictly(invocation);
        }
        Run run = cached(invocation.call());
        if (run.borrowed) {
            run = run.twin();
        }
        run.borrowed = true;
        try {
            run.bind(invocation, tag(transientCalls++, 0)).start();
            context.engine().progress().await(run, Progress.FOREVER, false);
            return run.fault();
        } finally {
            run.unbind();
            run.borrowed = false;
        }
    }

    private @Nullable Fault runStrictly(Invocation invocation) {
        Operation run = prepare(invocation, false);
        run.start();
        context.engine().progress().await(run, Progress.FOREVER, false);
        return run.fault();
    }

    /** An operation that runs the collective, once started; a persistent one may be started again and again. */
    public Operation prepare(Invocation invocation, boolean persistent) {
        Run run = cached(invocation.call()).twin();
        return strict
                ? new RollCall(context, sides, run, invocation, nextTag(persistent), nextTag(persistent))
                : run.bind(invocation, nextTag(persistent));
    }

    private int nextTag(boolean persistent) {
        return persistent ? tag(persistentCalls++, 1) : tag(transientCalls++, 0);
    }

    private static int tag(int count, int parity) {
        return Integer.MIN_VALUE + ((count << 1 | parity) & (Context.COLLECTIVE_TAGS - 1));
    }

    private Run cached(Call call) {
        if (cache == null) {
            cache = new Run[CACHED_RUNS];
        }
        int slot = call.hashCode() & (CACHED_RUNS - 1);
        Run run = cache[slot];
        if (run == null || !run.call.equals(call)) {
            Planner fit = call.collective() == Collective.NEIGHBORS ? requireNonNull(neighbors) : planner;
            run = new Run(this, call, Schedule.plan(fit, call, context.rank(), hosts()));
            cache[slot] = run;
        }
        return run;
    }

    /** The host of each rank. Hosts are numbered in the order of their first ranks. */
    public int[] hosts() {
        if (hosts == null) {
            Map<String, Integer> numbers = new HashMap<>();
            hosts = new int[context.size()];
            for (int rank = 0; rank < hosts.length; rank++) {
                hosts[rank] = numbers.computeIfAbsent(context.peer(rank).hostKey(), host -> numbers.size());
            }
        }
        return hosts;
    }
}
