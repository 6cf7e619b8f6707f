package org.mpj.internal.messaging;

/**
 * The frames of this layer. Every frame begins with a little-endian <em>word</em> of 8 bytes, whose lowest byte is its kind. A
 * control frame is only that word, with a value in the other seven bytes.
 *
 * <pre>
 * byte     0     1              8        16
 * DATA     kind  transfer id    offset   data...
 * ABORT    kind  transfer id    cause...
 * CTS      kind  transfer id
 * SKIP     kind  transfer id
 * DECLINE  kind  transfer id
 * REVOKED  kind  transfer id
 * GAVE_UP  kind  transfer id
 * CREDIT   kind  bytes
 * BYE      kind  1 if urgent
 * </pre>
 *
 * A transfer begins with a header frame of a higher layer. Its id is the number of that frame on the link.
 */
public final class Frames {
    /** A fragment of a transfer. */
    static final int DATA = 1;

    /** Clear to send: the receiver wants the data of a transfer that waits for an answer. */
    static final int CTS = 2;

    /** The receiver has taken the transfer, and needs no data: there is none, or it does not fit. */
    static final int SKIP = 3;

    /** The receiver will never take the transfer. */
    static final int DECLINE = 4;

    /** This much of the budget is free again. */
    static final int CREDIT = 5;

    /** The sender begins and accepts no more transfers. Its own that wait still stand; if urgent, it asks for them to be taken now. */
    static final int BYE = 6;

    /**
     * The sender could not read the rest of a transfer, for the cause that follows in UTF-8. With the id 0 it is ignored: it then
     * fills a claim on the link that the sender could not pack data into, since a claim cannot be given back.
     */
    static final int ABORT = 7;

    /** As {@link #DECLINE}, since the communicator has been revoked. */
    static final int REVOKED = 8;

    /** As {@link #DECLINE}, from a receiver that closed the communicator after a call had thrown for a death or a revocation. */
    static final int GAVE_UP = 9;

    /** The kinds from this one on are for {@link Messenger#setHandler}. */
    public static final int FIRST_FREE_KIND = 10;

    public static final int KIND_BITS = 8;

    static final int KINDS = 1 << KIND_BITS;
    static final int OFFSET_AT = 8;
    static final int DATA_HEADER_BYTES = 16;

    private Frames() {}

    public static int kind(long word) {
        return (int) word & (KINDS - 1);
    }

    static long value(long word) {
        return word >>> KIND_BITS;
    }

    static long word(int kind, long value) {
        return value << KIND_BITS | kind;
    }
}
