package org.mpj.internal.progress;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Something that a thread waits for with {@link Progress#await}. */
public abstract class WaitCondition {
    /** The parked threads that {@link #signal()} wakes. Null if there are none. */
    @Nullable
    List<Thread> parked;

    public abstract boolean isMet();

    /** The sends, receives, probes and collectives that it still waits for. */
    public List<? extends WaitCondition> pending() {
        return isMet() ? List.of() : List.of(this);
    }

    /** Called now and then during a long wait, to look for a reason why it cannot end. It must not write to a link. */
    public void review() {}

    /** The conditions whose {@link #signal()} may mean that this one is met. If there are none, the poller keeps checking it. */
    protected List<? extends WaitCondition> signals() {
        return List.of(this);
    }

    protected final void signal() {
        if (parked != null) {
            parked.forEach(LockSupport::unpark);
        }
    }
}
