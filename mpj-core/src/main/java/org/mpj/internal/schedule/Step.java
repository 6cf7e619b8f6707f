package org.mpj.internal.schedule;

/**
 * One step of a schedule.
 *
 * @param peer the rank that a message goes to or comes from
 * @param source what is sent or copied; in a reduction, this rank's operand
 * @param target what is written
 * @param digest stands for how the message is cut into blocks, where its length does not tell; else 0. Both sides need the same
 */
public record Step(Action action, int peer, Span source, Span target, int digest) {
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

        /** Ends a round: nothing later starts until everything earlier is done. */
        AWAIT;

        public boolean sends() {
            return this == SEND || this == SEND_VOLATILE;
        }

        public boolean receives() {
            return this == RECEIVE || this == RECEIVE_LEFT || this == RECEIVE_RIGHT;
        }
    }
}
