package org.mpj.internal.engine;

import java.nio.ByteBuffer;

/**
 * The format of the engine's frames. All numbers are little-endian.
 *
 * <pre>
 * byte     0     1        4     8         16          24      32        40         48
 * WHOLE    kind  source   tag   context   signature   stamp   data...
 * FIRST    kind  source   tag   context   signature   stamp   bytes     data...
 * OFFER    kind  source   tag   context   signature   stamp   bytes     offer id
 * MORE     kind                 data...
 * DATA     kind                 data...
 * ACCEPT   kind                 offer id
 * SKIP     kind                 offer id
 * DECLINE  kind                 offer id
 * CREDIT   kind                 bytes
 * BYE      kind                 1 if urgent, else 0
 * STALLED  kind                 0
 * WAITING  kind                 0
 * </pre>
 *
 * The stamp is 0, except in a collective, where it says what the sender has called.
 */
final class Frames {
    /** An eager message in one frame. */
    static final int WHOLE = 1;
    /** The start of a longer eager message. */
    static final int FIRST = 2;
    /** The next bytes of the message that the last FIRST started. */
    static final int MORE = 3;
    /** A message whose bytes wait for an answer. */
    static final int OFFER = 4;
    /** A receive has matched the offer, and wants its bytes. */
    static final int ACCEPT = 5;
    /** A receive has matched the offer, and needs no bytes: there are none, or they do not fit. */
    static final int SKIP = 6;
    /** No receive will ever match the offer. */
    static final int DECLINE = 7;
    /** The next bytes of the earliest accepted offer that lacks any. */
    static final int DATA = 8;
    /** This much of the eager budget is free again. */
    static final int CREDIT = 9;
    /** No new message will be sent or received. The sender's own offers still stand; if urgent, it asks that they be accepted now. */
    static final int BYE = 10;

    /** The sender's buffered messages are not being received. It asks whether the receiver's program waits for something else. */
    static final int STALLED = 11;

    /** Answers STALLED, if the program does. */
    static final int WAITING = 12;

    static final int KIND_MASK = 0xFF;
    static final int SOURCE_SHIFT = 8;

    static final int TAG = 4;
    static final int CONTEXT = 8;
    static final int SIGNATURE = 16;
    static final int STAMP = 24;
    static final int BYTES = 32;
    static final int OFFER_ID = 40;
    static final int VALUE = 8;

    static final int WHOLE_HEADER = 32;
    static final int FIRST_HEADER = 40;
    static final int OFFER_BYTES = 48;
    static final int DATA_HEADER = 8;
    static final int CONTROL_BYTES = 16;

    private Frames() {}

    static void putEnvelope(ByteBuffer out, int kind, int source, int tag, long context, long signature, long stamp) {
        int index = out.position();
        out.putInt(index, kind | source << SOURCE_SHIFT)
                .putInt(index + TAG, tag)
                .putLong(index + CONTEXT, context)
                .putLong(index + SIGNATURE, signature)
                .putLong(index + STAMP, stamp);
    }
}
