package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.messaging.LongMap;
import org.mpj.internal.progress.FreeList;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Schedule;

/** One communicator's schedules, each planned when a call first needs it, and their spare executors. */
public final class ScheduleCache {
    private static final int MOST_SPARES = 64;

    /** A schedule, and the next one for the same shape of call, which serves other counts. */
    record Entry(
            Schedule schedule,
            FreeList<ScheduleExecutor> spares,
            @Nullable Entry next) {}

    private final CollectiveContext owner;
    private final Planner planner;
    private final LongMap<Entry> byShape = new LongMap<>();
    private @Nullable Planner neighborPlanner;
    private int @Nullable [] hosts;

    ScheduleCache(CollectiveContext owner, Planner planner) {
        this.owner = owner;
        this.planner = planner;
    }

    public void setNeighborPlanner(Planner added) {
        neighborPlanner = added;
    }

    /** An executor that is bound to the call. */
    ScheduleExecutor executorFor(CollectiveCall call) {
        for (Entry entry = byShape.get(call.shape()); entry != null; entry = entry.next) {
            ScheduleExecutor spare = entry.spares.poll();
            ScheduleExecutor executor = spare != null ? spare : new ScheduleExecutor(owner, entry);
            if (executor.bind(call)) {
                return executor;
            }
            entry.spares.add(executor);
        }
        return plan(call);
    }

    private ScheduleExecutor plan(CollectiveCall call) {
        Planner fit = call.collective.isAmongNeighbors() ? requireNonNull(neighborPlanner) : planner;
        Schedule schedule = Schedule.plan(fit, call, owner.context.rank(), hosts());
        Entry entry = new Entry(schedule, new FreeList<>(MOST_SPARES), byShape.get(call.shape()));
        ScheduleExecutor executor = new ScheduleExecutor(owner, entry);
        if (!executor.bind(call)) {
            throw new IllegalStateException("the sizes of " + call.collective + " overflow");
        }
        byShape.put(call.shape(), entry);
        return executor;
    }

    /** Forgets the schedules, and with them the memory of their executors. */
    void clear() {
        byShape.removeAll();
    }

    /** The host of each rank. Hosts are numbered in the order of their first ranks. */
    public int[] hosts() {
        if (hosts == null) {
            Map<String, Integer> numbers = new HashMap<>();
            hosts = new int[owner.context.size()];
            for (int rank = 0; rank < hosts.length; rank++) {
                Integer known =
                        numbers.putIfAbsent(owner.context.peer(rank).contact().hostKey(), numbers.size());
                hosts[rank] = known != null ? known : numbers.size() - 1;
            }
        }
        return hosts;
    }
}
