package org.mpj.resilience;

import org.jspecify.annotations.Nullable;
import org.mpj.MpjException;

/** A task of a {@link TaskPool} has thrown, or has killed three workers. Every rank of the pool throws it. */
public final class TaskFailedException extends MpjException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Object task;
    private final int rank;
    private final String remoteStackTrace;

    TaskFailedException(String message, @Nullable Object task, int rank, String remoteStackTrace) {
        super(message);
        this.task = task;
        this.rank = rank;
        this.remoteStackTrace = remoteStackTrace;
        if (!remoteStackTrace.isEmpty()) {
            initCause(new RemoteCause(remoteStackTrace));
        }
    }

    /** The task: on rank 0 the object that was passed, and elsewhere a copy. Null if that copy cannot be decoded. */
    public @Nullable Object task() {
        return task;
    }

    /** Where the task last ran, as a rank of the pool's communicator. */
    public int rank() {
        return rank;
    }

    /** What the task threw, as {@link Throwable#printStackTrace()} shows it. Empty if it has killed its workers. */
    public String remoteStackTrace() {
        return remoteStackTrace;
    }

    /** Makes a stack trace of this exception show that of the task. */
    private static final class RemoteCause extends Exception {
        private static final long serialVersionUID = 1;

        RemoteCause(String stackTrace) {
            super(stackTrace, null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // the text begins with the class that was thrown
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
