package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Sides;

/** One communicator's collectives: their order, and the schedules of recent calls. */
public final class Team {
    private static final int CACHED_RUNS = 64;

    /** Takes the faults that no call on the communicator can throw for. */
    public interface LateFaults {
        /** The ranks have made different calls, and that was found after {@link #close}. */
        void disagreed(Fault fault);

        /** Another rank has made a call that this one never came to, which is no fault of its own if this rank is failing. */
        void neverCalled(Fault fault);
    }

    /** A call's place in the communicator's order. In strict mode its roll call comes first. */
    record Slot(int rollCallTag, CallRecord record) {}

    public final Context context;
    final ConsistencyCheck check;
    final ScratchPool pool;

    /** How many more messages its calls have sent than received. */
    long surplus;

    private long lastCallAt;
    private final CallHistory history = new CallHistory();
    private final Planner planner;
    private final @Nullable Sides sides;
    private final boolean strict;
    private @Nullable Run @Nullable [] cache;
    private @Nullable Run lastUsed;
    private int @Nullable [] hosts;
    private @Nullable Planner neighbors;

    /** The thread that is in a blocking collective, and how many such calls it has nested. */
    private @Nullable Thread caller;

    private int depth;

    /** Why a call was refused while that thread was in its own. */
    private @Nullable String pendingRefusal;

    /** Why a second thread was refused, if one was. */
    private @Nullable String secondThread;

    /** {@code sides} is null, except between two groups. */
    public Team(
            Context context,
            Planner planner,
            @Nullable Sides sides,
            boolean strict,
            ScratchPool pool,
            LateFaults lateFaults) {
        this.context = context;
        this.check = new ConsistencyCheck(context, history, lateFaults);
        this.planner = sides == null ? planner : planner.between(sides);
        this.sides = sides;
        this.strict = strict;
        this.pool = pool;
        context.monitor(check);
    }

    public void planNeighbors(Planner topology) {
        neighbors = topology;
    }

    /** Whether another thread is in a blocking call, so that ranks could take the two threads' calls in different orders. */
    public boolean isUsedByAnotherThread() {
        return depth > 0 && caller != Thread.currentThread() && context.size() > 1;
    }

    /** Notes that a second thread has been refused. The first finishes its call, and all later collectives fail. */
    public void refuseSecondThread(String reason) {
        secondThread = reason;
    }

    /** Begins a blocking call, which may consist of several collectives. */
    public void enterBlocking() {
        caller = Thread.currentThread();
        depth++;
    }

    public void exitBlocking() {
        if (--depth > 0) {
            return;
        }
        if (secondThread != null) {
            check.giveUp(secondThread);
        } else if (pendingRefusal != null) {
            check.refuse(pendingRefusal);
        }
        pendingRefusal = null;
    }

    /** Notes that this rank has not made a call, or not all of it. Unless every rank does the same, later collectives fail. */
    public void refuse(String reason) {
        if (depth == 0) {
            check.refuse(reason);
        } else if (pendingRefusal == null) {
            pendingRefusal = reason;
        }
    }

    /** Those of all calls so far. A communicator with ranks of another world counts for nothing, since those report elsewhere. */
    public CollectiveTotals totals() {
        CallRecord last = history.last();
        boolean ownWorld = true;
        for (int rank = 0; rank < context.size(); rank++) {
            ownWorld &= !context.peer(rank).isForeign();
        }
        return new CollectiveTotals(
                check.hasSeenNoFailure() && history.oldestActive() == null,
                ownWorld ? surplus : 0,
                last == null ? "" : last.describe(0) + " on \"" + context.name() + "\"");
    }

    /** When its last call was made, by {@link Progress#changes()}. */
    public long lastCallAt() {
        return lastCallAt;
    }

    /** Notes that no more calls will come. Returns a disagreement between the ranks that none has failed for. */
    public @Nullable Fault close() {
        cache = null;
        lastUsed = null;
        return check.close();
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
            run.bind(invocation, nextRecord(false)).start();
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
        return prepare(invocation, nextSlot(persistent));
    }

    Operation prepare(Invocation invocation, Slot slot) {
        Run run = cached(invocation.call()).twin();
        return strict ? new RollCall(this, sides, run, invocation, slot) : run.bind(invocation, slot.record);
    }

    /** An operation that runs one collective, and then another that is made when the first is complete. */
    public Operation chain(Invocation first, Supplier<Invocation> second) {
        return new Chain(this, prepare(first, false), nextSlot(false), second);
    }

    private Slot nextSlot(boolean persistent) {
        return new Slot(strict ? history.nextTag(persistent) : 0, nextRecord(persistent));
    }

    private CallRecord nextRecord(boolean persistent) {
        lastCallAt = context.engine().progress().changes();
        return history.add(persistent);
    }

    private Run cached(Call call) {
        Run last = lastUsed;
        if (last != null && last.call.equals(call)) {
            return last;
        }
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
        lastUsed = run;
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
