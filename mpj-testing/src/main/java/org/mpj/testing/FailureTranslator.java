package org.mpj.testing;

import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.mpj.DeadlockException;
import org.mpj.MpjException;
import org.mpj.internal.job.InProcessJob;
import org.opentest4j.AssertionFailedError;

/**
 * Turns a job's failure into the exception that the test throws. That keeps the type and the stack trace, and says which rank
 * of which job has failed.
 */
final class FailureTranslator {
    /** For an exception whose message cannot be changed. */
    private static final class ThrownBy extends Exception {
        private static final long serialVersionUID = 1;

        ThrownBy(String where) {
            super(where, null, false, false);
        }
    }

    private FailureTranslator() {}

    static Throwable translate(InProcessJob.Failure failure, String job) {
        Throwable thrown = failure.cause();
        String where = (failure.who().isEmpty() ? "" : failure.who() + " of ") + job;
        String message = "[" + where + "] " + Objects.requireNonNullElse(thrown.getMessage(), "");
        if (thrown instanceof InProcessJob.Deadlocked) {
            return new DeadlockException(message);
        } else if (thrown instanceof InProcessJob.Aborted) {
            return like(thrown, new MpjException(message));
        } else if (thrown instanceof TimeoutException && failure.who().isEmpty()) {
            return new TimeoutException(message);
        } else if (thrown.getClass() == AssertionError.class) {
            return like(thrown, new AssertionError(message, thrown.getCause()));
        } else if (thrown.getClass() == AssertionFailedError.class) {
            return like(thrown, reworded((AssertionFailedError) thrown, message));
        }
        thrown.addSuppressed(new ThrownBy(where));
        return thrown;
    }

    /** An IDE shows the two values side by side. */
    private static AssertionFailedError reworded(AssertionFailedError original, String message) {
        return original.isExpectedDefined() && original.isActualDefined()
                ? new AssertionFailedError(message, original.getExpected(), original.getActual(), original.getCause())
                : new AssertionFailedError(message, original.getCause());
    }

    private static Throwable like(Throwable original, Throwable copy) {
        copy.setStackTrace(original.getStackTrace());
        Stream.of(original.getSuppressed()).forEach(copy::addSuppressed);
        return copy;
    }
}
