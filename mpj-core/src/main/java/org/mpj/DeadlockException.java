package org.mpj;

/** No rank of an in-process job can go on. The message says what each is waiting for, and where. */
public final class DeadlockException extends MpjException {
    private static final long serialVersionUID = 1;

    /** Makes an exception with this report. */
    public DeadlockException(String report) {
        super(report);
    }
}
