package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Task;

/**
 * Keeps the {@link LockQueue}s that this rank reaches in one window. Whoever removes an entry notifies those that then hold the lock.
 * So a lock that is free in shared memory takes no message. Called under the progress lock.
 */
final class LockQueues {
    private final Locks locks;
    private final Context context;
    private final Windows windows;
    private final WindowMemory memory;

    LockQueues(Locks locks, Context context, Windows windows, WindowMemory memory) {
        this.locks = locks;
        this.context = context;
        this.windows = windows;
        this.memory = memory;
    }

    boolean reaches(int target) {
        return memory.part(target) != null;
    }

    LockQueue of(int target) {
        return requireNonNull(memory.part(target)).lockQueue;
    }

    void add(int target, long entry) {
        if (of(target).add(entry)) {
            notify(Opcode.GRANTED, entry, 0);
        } else {
            context.progress.defer(Task.of(() -> lookForDeadRanks(target, false)));
        }
    }

    /** Adds to this rank's queue for a rank that does not reach it. That rank cannot mark its entry, so it is marked at once. */
    void addRemote(long entry) {
        add(context.rank(), entry);
        of(context.rank()).markTaken(entry);
    }

    void remove(int target, long entry) {
        grant(of(target).remove(entry, false));
    }

    private void grant(long[] entries) {
        for (long entry : entries) {
            notify(Opcode.GRANTED, entry, 0);
        }
    }

    /** Searches these targets' queues for dead ranks. That is deferred, since it may write to a link. */
    void reviewAfterDeath(Set<Integer> targets) {
        context.progress.defer(Task.of(() -> targets.forEach(target -> lookForDeadRanks(target, true))));
    }

    /**
     * Connects to the ranks in a queue, so that this rank hears if they die, and removes the dead ones that only wait. If a
     * holder is dead, it fails the entries that wait. After a death it also repeats the grants, since the dead rank may have
     * died before sending one.
     */
    private void lookForDeadRanks(int target, boolean afterDeath) {
        if (!reaches(target) || context.messenger.ended() != null) { // to a rank that has ended, all others look dead
            return;
        }
        Set<Integer> dead = new HashSet<>();
        for (long entry : of(target).contents().entries()) {
            if (Windows.watch(context.messenger, context.peer(LockQueue.rank(entry))) != null) {
                dead.add(LockQueue.rank(entry));
                grant(of(target).remove(entry, true));
            }
        }
        LockQueue.Contents queue = of(target).contents();
        int deadHolder = -1;
        for (int i = 0; i < queue.entries().length; i++) {
            long entry = queue.entries()[i];
            int rank = LockQueue.rank(entry);
            boolean holds = i < queue.holders();
            boolean mustNotify = target == context.rank() || rank == context.rank();
            if (holds && dead.contains(rank)) {
                deadHolder = rank;
            } else if (mustNotify && holds && afterDeath) {
                notify(Opcode.GRANTED, entry, 0);
            } else if (mustNotify && !holds && deadHolder >= 0) {
                notify(Opcode.HOLDER_FAILED, entry, deadHolder);
            }
        }
    }

    private void notify(Opcode notification, long entry, int deadHolder) {
        int rank = LockQueue.rank(entry);
        if (rank == context.rank()) {
            locks.onNotification(notification, entry, deadHolder);
        } else {
            WindowFrame frame = new WindowFrame(context.progress, notification, context.remoteId(rank), entry);
            windows.responder(context.peer(rank)).send(frame.withHolder(deadHolder));
        }
    }
}
