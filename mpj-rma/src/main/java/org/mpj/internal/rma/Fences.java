package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.mpj.TypeMismatchException;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.schedule.Collective;

/** The fences of one window. */
public final class Fences {
    private static final String CALL = "fence";

    private final WindowState<?> window;
    private final CommState comm;

    /** Null except in strict mode. */
    private final @Nullable PutLog putLog;

    Fences(WindowState<?> window, @Nullable PutLog putLog) {
        this.window = window;
        this.comm = window.comm;
        this.putLog = putLog;
    }

    /** A rank whose calls have failed still takes part, since the others wait for it. */
    public void fence() {
        window.checkOpen(CALL);
        PutLog.Phase phase = putLog == null ? null : putLog.endPhase();
        try {
            window.completeCalls();
        } catch (RuntimeException failure) {
            try {
                synchronize(phase);
            } catch (RuntimeException later) {
                failure.addSuppressed(later);
            }
            throw failure;
        }
        synchronize(phase);
    }

    private void synchronize(PutLog.@Nullable Phase phase) {
        try {
            comm.collectives.run(CALL, Collective.BARRIER, null, null, null, 0);
        } catch (TypeMismatchException e) {
            throw mismatch(comm, CALL, "closes the window");
        }
        if (phase != null) {
            requireNonNull(putLog).check(phase);
        }
    }

    /** Opening a window counts as its first fence. */
    void opened() {
        if (putLog != null) {
            putLog.beginPhase();
        }
    }

    /** The exception for a fence on this rank while another closes the window, or the reverse. */
    static RuntimeException mismatch(CommState comm, String call, String doing) {
        String problem =
                "another rank " + doing + " in place of this call; one of the two has left out a fence, or has thrown";
        return comm.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
    }
}
