package org.mpj.internal.progress;

import org.jspecify.annotations.Nullable;

/** Work that completes later: a send, a receive, a probe or a collective. It can be started again once it is complete. */
public abstract class Operation extends WaitCondition {
    /** Is told of each completion. It must not write to a link. */
    public interface Listener {
        void completed(Operation operation);
    }

    protected final Progress progress;

    /** The next in a stack of {@link FreeList}. */
    @Nullable
    Operation nextSpare;

    private boolean complete = true;
    private @Nullable Fault fault;
    private @Nullable Listener listener;

    protected Operation(Progress progress) {
        this.progress = progress;
    }

    /** Starts the work. It may be complete at once. */
    public abstract void start();

    /** Withdraws the work if nothing has come of it yet, and says whether it did. */
    public boolean cancel() {
        return false;
    }

    /** Gives up a complete operation, so that the object can serve another call. */
    public void recycle() {}

    @Override
    public final boolean isMet() {
        return complete;
    }

    public final @Nullable Fault fault() {
        return fault;
    }

    public final void setListener(@Nullable Listener listener) {
        this.listener = listener;
    }

    /** The first thing that {@link #start()} does. */
    protected final void begin() {
        complete = false;
        fault = null;
        progress.pendingOperations++;
    }

    protected final void complete(@Nullable Fault outcome) {
        if (outcome != null) {
            fault = outcome;
        }
        complete = true;
        progress.pendingOperations--;
        progress.events++;
        signal();
        if (listener != null) {
            listener.completed(this);
        }
    }
}
