package org.mpj;

import org.mpj.internal.progress.Fault;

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

    /** The exception for a fault, whose text is the whole message. */
    static RuntimeException of(Fault fault) {
        Throwable cause = fault.cause();
        return switch (fault.kind()) {
            case PEER_FAILED -> new PeerFailedException(fault.text(), fault.worldRank());
            case REVOKED -> new RevokedException(fault.text());
            case TRUNCATION -> new TruncationException(fault.text());
            case TYPE_MISMATCH -> new TypeMismatchException(fault.text());
            case BAD_ARGUMENT -> new IllegalArgumentException(fault.text());
            case OUT_OF_BOUNDS -> new IndexOutOfBoundsException(fault.text());
            case OTHER -> cause == null ? new MpjException(fault.text()) : new MpjException(fault.text(), cause);
        };
    }
}
