package org.mpj.internal.progress;

import org.jspecify.annotations.Nullable;

/** Work that waits in a {@link TaskQueue}. It can be queued again and again without allocating. */
public abstract class Task {
    @Nullable
    Task next;

    boolean queued;

    /** Returns how much it has done; 0 lets the caller idle. */
    protected abstract int run();

    public static Task of(Runnable action) {
        return new Task() {
            @Override
            protected int run() {
                action.run();
                return 1;
            }
        };
    }
}
