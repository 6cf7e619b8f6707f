package org.mpj;

/** An operation failed. The message names the rank, the call, the communicator and the cause. */
public class MpjException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes an exception with this message. */
    public MpjException(String message) {
        super(message);
    }

    /** Makes an exception with this message and cause. */
    public MpjException(String message, Throwable cause) {
        super(message, cause);
    }
}
