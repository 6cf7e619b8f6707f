package org.mpj.internal.rma;

import org.mpj.internal.messaging.Frames;
import org.mpj.internal.reduce.Operator;

/** The kinds of a {@link WindowFrame}. Those up to {@link #UNLOCK} are requests, and each gets one reply, in order. */
enum Opcode {
    PUT,
    GET,
    ACCUMULATE,
    GET_AND_ACCUMULATE,
    /** The operand is the expected value and then the new one. */
    COMPARE_AND_EXCHANGE,
    /** Adds an entry to the target's {@link LockQueue}. */
    LOCK,
    /** Removes an entry, whether it holds the lock or waits. */
    UNLOCK,
    /** The layout of the next request. */
    LAYOUT,
    /** Replies to a number of requests that have no result. */
    DONE,
    /** Replies with the values that a request has read. */
    RESULT,
    /** Replies with a fault. */
    FAILED,
    /** An entry holds its lock. */
    GRANTED,
    /** An entry waits for a lock that a dead rank holds. */
    HOLDER_FAILED;

    /** Leaves the kinds before it to matched messages. */
    private static final int FIRST_KIND = Frames.FIRST_FREE_KIND + 8;

    private static final Opcode[] ALL = values();

    static Opcode ofKind(int kind) {
        return ALL[kind - FIRST_KIND];
    }

    /** The kind of its frames. */
    int kind() {
        return FIRST_KIND + ordinal();
    }

    boolean isAtomic() {
        return this == ACCUMULATE || this == GET_AND_ACCUMULATE || this == COMPARE_AND_EXCHANGE;
    }

    boolean hasResult() {
        return this == GET || this == GET_AND_ACCUMULATE || this == COMPARE_AND_EXCHANGE;
    }

    /** The length of the operand of a request on so many bytes of the target. */
    long operandBytes(Operator operator, long bytes) {
        return switch (this) {
            case PUT -> bytes;
            case ACCUMULATE, GET_AND_ACCUMULATE -> operator == Operator.NO_OP ? 0 : bytes;
            case COMPARE_AND_EXCHANGE -> 2 * bytes;
            default -> 0;
        };
    }
}
