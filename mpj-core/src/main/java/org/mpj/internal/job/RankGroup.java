package org.mpj.internal.job;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The thread group of a rank. Groups are used again, since Java 17 never collects one, and destroying it would break any
 * pool that was first used there.
 */
final class RankGroup extends ThreadGroup {
    /** Guarded by the class. */
    private static final List<RankGroup> SPARE = new ArrayList<>();

    private volatile @Nullable Consumer<Throwable> onUncaught;

    private RankGroup(ThreadGroup parent) {
        super(parent, "mpj-rank");
    }

    /** A group with no thread, whose uncaught exceptions go to this handler until {@link #disown()}. */
    static synchronized RankGroup take(ThreadGroup parent, Consumer<Throwable> onUncaught) {
        RankGroup group = SPARE.stream()
                .filter(spare -> parent.equals(spare.getParent()) && spare.activeCount() == 0)
                .findFirst()
                .orElseGet(() -> new RankGroup(parent));
        SPARE.remove(group);
        group.onUncaught = onUncaught;
        return group;
    }

    static synchronized void giveBack(RankGroup group) {
        SPARE.add(group);
    }

    void disown() {
        onUncaught = null;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        Consumer<Throwable> handler = onUncaught;
        if (handler != null) {
            handler.accept(failure);
        } else {
            super.uncaughtException(thread, failure);
        }
    }
}
