package org.mpj.internal.progress;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Signature;

/** Why an operation failed. The API turns it into an exception that also names the rank and the call. */
public record Fault(
        Kind kind, String text, int worldRank, @Nullable Throwable cause) {
    /** The {@code worldRank} of a fault that is about no single peer. */
    public static final int NOBODY = -1;

    private static final int KIND_BITS = 4;

    public enum Kind {
        PEER_FAILED,
        TRUNCATION,
        TYPE_MISMATCH,
        /** Some rank of a collective has a bad argument, and all are to throw for it. */
        BAD_ARGUMENT,
        /** A call on a window reaches memory that its target does not have. */
        OUT_OF_BOUNDS,
        REVOKED,
        OTHER
    }

    public static Fault of(Kind kind, String text) {
        return new Fault(kind, text, NOBODY, null);
    }

    public static Fault causedBy(String text, Throwable cause) {
        return new Fault(Kind.OTHER, text + ": " + cause, NOBODY, cause);
    }

    /** Whether a peer is gone, or the communicator has been revoked. All members hear of that by themselves. */
    public boolean isDeathOrRevocation() {
        return kind == Kind.PEER_FAILED || kind == Kind.REVOKED;
    }

    /** The same fault, with more text at its end. */
    public Fault plus(String more) {
        return new Fault(kind, text + more, worldRank, cause);
    }

    /** The signature of a message that passes this fault on to another rank. The message's bytes are the text. */
    public long asNotice() {
        return Signature.notice((worldRank + 1L) << KIND_BITS | kind.ordinal());
    }

    public static Fault ofNotice(long signature, String text) {
        long detail = Signature.noticeDetail(signature);
        Kind kind = Kind.values()[(int) Math.min(detail & ((1 << KIND_BITS) - 1), Kind.OTHER.ordinal())];
        return new Fault(kind, text, (int) ((detail >> KIND_BITS) - 1), null);
    }
}
