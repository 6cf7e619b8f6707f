package org.mpj.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Work that completes later. It can be started again once it is done. Any thread may see that it is {@link #done()}
 * without the lock, and may then read its outcome.
 */
public abstract class Operation implements Goal {
    private static final VarHandle DONE;

    static {
        try {
            DONE = MethodHandles.lookup().findVarHandle(Operation.class, "done", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    protected final Engine engine;
    private boolean done = true;
    private @Nullable Fault fault;
    private @Nullable Consumer<Operation> listener;

    protected Operation(Engine engine) {
        this.engine = engine;
    }

    /** Starts the work. It may be done at once. */
    public abstract void start();

    /** Withdraws the work if nothing has come of it yet, and says whether it did. */
    public boolean cancel() {
        return false;
    }

    /** Whether it is a message that has yet to meet its other end. */
    public boolean isUnmatched() {
        return false;
    }

    public final boolean done() {
        return (boolean) DONE.getAcquire(this);
    }

    @Override
    public final boolean reached() {
        return done;
    }

    public final @Nullable Fault fault() {
        return fault;
    }

    /** Sets what runs, under the lock, at each completion. It must not write to a link. */
    public final void listen(@Nullable Consumer<Operation> listener) {
        this.listener = listener;
    }

    /** The first thing that {@link #start()} does. */
    protected final void begin() {
        done = false;
        fault = null;
        engine.pendingOperations++;
    }

    protected final void complete(@Nullable Fault outcome) {
        fault = outcome;
        engine.pendingOperations--;
        engine.progress.changed();
        Consumer<Operation> toTell = listener;
        DONE.setRelease(this, true);
        if (toTell != null) {
            toTell.accept(this);
        }
    }
}
