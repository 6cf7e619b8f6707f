package org.mpj.internal.supervision;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank's line to its {@link Supervisor}, from one joining to the next. It keeps what comes before the rank listens. Safe from any thread. */
public final class SupervisorLink {
    private final Consumer<ToSupervisor> supervisor;
    private final List<FromSupervisor> early = new ArrayList<>();
    private @Nullable Consumer<FromSupervisor> listener;

    public SupervisorLink(Consumer<ToSupervisor> supervisor) {
        this.supervisor = supervisor;
    }

    public void send(ToSupervisor message) {
        supervisor.accept(message);
    }

    /** The listener must not block. */
    public synchronized void listen(Consumer<FromSupervisor> added) {
        listener = added;
        for (FromSupervisor message : early) {
            added.accept(message);
        }
        early.clear();
    }

    public synchronized void deliver(FromSupervisor message) {
        if (listener == null) {
            early.add(message);
        } else {
            listener.accept(message);
        }
    }
}
