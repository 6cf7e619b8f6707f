package org.mpj.internal.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Killed;

/**
 * The thread group of a rank. Groups are used again, since Java 17 never collects one, and destroying it would break any
 * pool that was first used there.
 */
final class RankGroup extends ThreadGroup {
    /** Guarded by the class. */
    private static final List<RankGroup> SPARE = new ArrayList<>();

    private volatile @Nullable InProcessRank owner;

    private RankGroup(ThreadGroup parent) {
        super(parent, "mpj-rank");
    }

    /** A group with no thread, whose uncaught exceptions go to this rank until {@link #disown()}. */
    static synchronized RankGroup take(ThreadGroup parent, InProcessRank owner) {
        RankGroup group = SPARE.stream()
                .filter(spare -> parent.equals(spare.getParent()) && spare.activeCount() == 0)
                .findFirst()
                .orElseGet(() -> new RankGroup(parent));
        SPARE.remove(group);
        group.owner = owner;
        return group;
    }

    static synchronized void giveBack(RankGroup group) {
        SPARE.add(group);
    }

    void disown() {
        owner = null;
    }

    static Optional<InProcessRank> rankOfCallingThread() {
        return Thread.currentThread().getThreadGroup() instanceof RankGroup group
                ? Optional.ofNullable(group.owner)
                : Optional.empty();
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        InProcessRank rank = owner;
        if (rank != null) {
            rank.failed(failure);
        } else if (!(failure instanceof Killed)) {
            super.uncaughtException(thread, failure);
        }
    }
}
