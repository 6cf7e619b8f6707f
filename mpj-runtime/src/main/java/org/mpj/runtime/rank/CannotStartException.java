package org.mpj.runtime.rank;

/** The program cannot run at all. The launcher prints the message once for the job, without a stack trace. */
public final class CannotStartException extends RuntimeException {
    private static final long serialVersionUID = 1;

    CannotStartException(String message) {
        super(message);
    }
}
