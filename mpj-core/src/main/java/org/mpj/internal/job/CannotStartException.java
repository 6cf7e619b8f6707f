package org.mpj.internal.job;

/** The program cannot run at all. The launcher prints the message once for the job, without a stack trace. */
public final class CannotStartException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CannotStartException(String message) {
        super(message);
    }
}
