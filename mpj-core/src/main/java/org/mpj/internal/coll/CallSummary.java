package org.mpj.internal.coll;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import org.mpj.internal.progress.Fault;

/**
 * The control message with which one rank tells another of one of its collective calls.
 *
 * @param number the call's place in the order of the communicator's collectives
 * @param sends how many messages the call sends to the other rank
 * @param receives how many it receives from the other rank
 */
record CallSummary(Kind kind, long number, int tag, long callSignature, int sends, int receives, String text) {
    /** A count of messages that the rank has yet to learn. */
    static final int UNKNOWN = -1;

    private static final int FIXED_BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;
    private static final int MAX_TEXT_CHARS = 4096;

    enum Kind {
        /** The sender has waited long for the receiver in the call that the text describes. */
        WAITING,
        /** Answers {@link #WAITING}: the sender's call is another, which the text describes. */
        DIFFERENT,
        /** Answers {@link #WAITING}: the sender has finished the call, and no longer knows what it was. */
        FORGOTTEN,
        /** The sender has not made the call, for the reason in the text. */
        REFUSED,
        /** The ranks are out of step from this call on, for the reason in the text. */
        OUT_OF_STEP
    }

    static CallSummary of(Kind kind, long number, String text) {
        return new CallSummary(kind, number, 0, 0, UNKNOWN, UNKNOWN, text);
    }

    /** The fault's kind travels in place of a call signature. */
    static CallSummary outOfStep(long number, Fault fault) {
        return new CallSummary(Kind.OUT_OF_STEP, number, 0, fault.asNotice(), UNKNOWN, UNKNOWN, fault.text());
    }

    /** The fault of {@link #outOfStep}. */
    Fault fault() {
        return Fault.ofNotice(callSignature, text);
    }

    static CallSummary waiting(CollectiveCall own, int peer) {
        return new CallSummary(
                Kind.WAITING,
                own.number,
                own.tag,
                own.callSignature,
                own.messages(peer, true),
                own.messages(peer, false),
                own.describe(peer));
    }

    /** Whether the summaries that two ranks have for each other cannot be of one call. */
    boolean contradicts(CallSummary other) {
        return tag != other.tag
                || callSignature != other.callSignature
                || (sends != UNKNOWN && other.sends != UNKNOWN && (sends != other.receives || receives != other.sends));
    }

    byte[] encode() {
        byte[] words =
                text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)).getBytes(UTF_8);
        return ByteBuffer.allocate(FIXED_BYTES + words.length)
                .putInt(kind.ordinal())
                .putLong(number)
                .putInt(tag)
                .putLong(callSignature)
                .putInt(sends)
                .putInt(receives)
                .put(words)
                .array();
    }

    static CallSummary decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new CallSummary(
                Kind.values()[in.getInt()],
                in.getLong(),
                in.getInt(),
                in.getLong(),
                in.getInt(),
                in.getInt(),
                new String(bytes, FIXED_BYTES, bytes.length - FIXED_BYTES, UTF_8));
    }
}
