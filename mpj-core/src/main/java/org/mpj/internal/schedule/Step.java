package org.mpj.internal.schedule;

/**
 * One step of a schedule. A <em>range</em> is an area and an offset in it. The offsets, the length and the digest are indexes of the
 * schedule's values.
 *
 * @param peer the rank that a message goes to or comes from
 * @param sourceArea what is sent or copied; in a reduction, this rank's operand
 * @param targetArea what is written
 * @param digest stands for how the message is cut into blocks, where its length does not tell. Both sides need the same
 * @param optional whether it is left out if it has no bytes
 */
public record Step(
        Action action,
        int peer,
        int sourceArea,
        int sourceAt,
        int targetArea,
        int targetAt,
        int bytes,
        int digest,
        boolean optional,
        boolean writesScratch) {
    public enum Action {
        SEND,
        /** A send whose source a later step of the round overwrites. What cannot go at once is copied first. */
        SEND_VOLATILE,
        RECEIVE,
        /** {@code target = message op source}. */
        RECEIVE_LEFT,
        /** {@code target = source op message}. */
        RECEIVE_RIGHT,
        COPY,
        /** Computes the values and takes the scratch memory anew, with the numbers that have been received. */
        RESIZE,
        /** Ends a round: nothing later starts until everything earlier is done. */
        AWAIT;

        public boolean sends() {
            return this == SEND || this == SEND_VOLATILE;
        }

        public boolean receives() {
            return this == RECEIVE || this == RECEIVE_LEFT || this == RECEIVE_RIGHT;
        }
    }

    public boolean isLeftOut(long[] values) {
        return optional && values[bytes] == 0;
    }
}
