package org.mpj.internal.coll;

import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Sides;

/** One communicator's collectives: their order, their schedules, and which thread is in a blocking one. */
public final class CollectiveContext {
    /**
     * Take the faults that no call on the communicator can throw for.
     *
     * @param disagreed the ranks have made different calls, and that was found after {@link #close}
     * @param neverCalled another rank has made a call that this one never came to; no fault of its own if this rank is failing
     */
    public record LateFaults(Consumer<Fault> disagreed, Consumer<Fault> neverCalled) {}

    public final Context context;
    public final ScheduleCache schedules;

    final ConsistencyCheck check;
    final @Nullable Sides sides;

    /** How many more messages its calls have sent than received. */
    long sentMinusReceived;

    private final CallHistory history = new CallHistory();
    private final Planner planner;
    private final boolean strict;

    /** Null if the communicator has no shared memory. */
    private final @Nullable SlotCollective throughSlots;

    private long lastCallAt;

    /** The thread that was last in a blocking collective, and how many such calls it is in now. */
    private @Nullable Thread caller;

    private int depth;

    /** Why a call was refused while that thread was in its own. */
    private @Nullable String pendingRefusal;

    /** Why a second thread was refused, if one was. */
    private @Nullable String secondThread;

    /** {@code sides} is null, except between two groups. */
    public CollectiveContext(
            Context context, Planner planner, @Nullable Sides sides, boolean strict, LateFaults lateFaults) {
        this.context = context;
        this.check = new ConsistencyCheck(context, history, lateFaults);
        this.schedules = new ScheduleCache(this, sides == null ? planner : planner.between(sides));
        this.sides = sides;
        this.planner = planner;
        this.strict = strict;
        SharedSlots slots = strict || sides != null ? null : SharedSlots.of(context);
        this.throughSlots = slots == null ? null : new SlotCollective(this, slots);
        context.setMonitor(check);
    }

    /** The object that the next call's arguments are to be put in, before {@link #prepare}. */
    public CollectiveCall nextCall() {
        return history.blank();
    }

    /** Numbers the {@link #nextCall()}, and returns the operation that runs it, not yet started. A persistent one can be started again. */
    public Operation prepare(boolean blocking, boolean persistent) {
        Consumer<CollectiveCall> second = history.blank().followedBy;
        CollectiveCall call = register(persistent);
        if (throughSlots != null && blocking && !planner.isForced(call.collective) && throughSlots.tryBind(call)) {
            return throughSlots;
        }
        Operation first = operationFor(byMessages(call));
        return second == null ? first : new Chain(this, first, byMessages(register(false)), second);
    }

    /** As {@link #prepare}, for the messages of a sparse exchange, by destination. */
    public Operation prepareNbx(Map<Integer, Data> out, Nbx.Inbox inbox) {
        CollectiveCall messages = registerExchange();
        return new Nbx(this, messages, registerExchange(), out, inbox);
    }

    private CollectiveCall registerExchange() {
        history.blank().set(Collective.EXCHANGE, 0, ArrayData.EMPTY, ArrayData.EMPTY);
        return byMessages(register(false));
    }

    private CollectiveCall byMessages(CollectiveCall call) {
        if (throughSlots != null) {
            throughSlots.decline(call);
        }
        return call;
    }

    private CollectiveCall register(boolean persistent) {
        lastCallAt = context.progress.events;
        history.blank().checkTag = strict ? history.nextTag(persistent) : 0;
        return history.add(persistent);
    }

    Operation operationFor(CollectiveCall call) {
        ScheduleExecutor executor = schedules.executorFor(call);
        return strict ? new CollectiveArgumentCheck(this, executor, call) : executor;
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
        if (caller != Thread.currentThread()) {
            caller = Thread.currentThread();
        }
        depth++;
    }

    public void exitBlocking() {
        if (--depth > 0) {
            return;
        }
        if (secondThread != null) {
            check.giveUp(secondThread, history.nextNumber());
        } else if (pendingRefusal != null) {
            check.refuse(pendingRefusal);
        }
        pendingRefusal = null;
    }

    /** Notes that this rank has not made a call, or not all of it. Unless every rank does the same, later collectives fail. */
    public void refuse(String reason) {
        history.blank().set(Collective.BARRIER, 0, ArrayData.EMPTY, ArrayData.EMPTY);
        if (depth == 0) {
            check.refuse(reason);
        } else if (pendingRefusal == null) {
            pendingRefusal = reason;
        }
    }

    /** Notes a failure that is not of one of its collectives. After a death or a revocation, a refusal tells the others of that. */
    public void noteFailure(Fault fault) {
        check.noteFailure(fault);
    }

    /** Fails the calls that are under way and all later ones, for a cause that every rank hears of by itself. */
    public void failAll(Fault why) {
        check.fallOutOfStep(why);
    }

    /** Those of all calls so far. A communicator with ranks of another world counts for nothing, since those report elsewhere. */
    public CollectiveTotals totals() {
        CollectiveCall last = history.last();
        boolean ownWorld = true;
        for (int rank = 0; rank < context.size(); rank++) {
            ownWorld &= !context.peer(rank).isForeign();
        }
        return new CollectiveTotals(
                check.hasSeenNoFailure() && history.oldestActive() == null,
                ownWorld ? sentMinusReceived : 0,
                last == null ? "" : last.describe(0) + " on \"" + context.name() + "\"");
    }

    /** When its last call was made, by {@link Progress#events}. */
    public long lastCallAt() {
        return lastCallAt;
    }

    /** Notes that no more calls will come. Returns a disagreement between the ranks that none has failed for. */
    public @Nullable Fault close() {
        schedules.clear(); // a closed communicator stays reachable, for the messages that come late
        return check.close();
    }
}
