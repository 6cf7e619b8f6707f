package org.mpj.internal.progress;

import java.util.UUID;
import java.util.function.Supplier;

/**
 * Watches a rank: for deadlock reports, strict mode, profiles and traces. An engine that has none pays one test for null at each
 * of these places. It is called under the progress lock, and must not call the engine.
 */
public interface Observer {
    /** The calling thread begins a call of the program's, or a part of one. */
    default void entered(String call, String communicator) {}

    /** The calling thread ends what it has {@link #entered}. */
    default void exited() {}

    /** The calling thread begins or ends a wait. */
    default void waiting(boolean begins) {}

    /** The calling thread has found nothing to do in a wait or a test, or has just yielded, slept or parked there. */
    default void idle() {}

    /** The calling thread is no longer {@link #idle}: it has found work, or its wait is over. */
    default void busy() {}

    /** A message is on its way. It is the {@code serial}th frame that has gone to that peer, whose rank the label gives. */
    default void sent(UUID to, String label, long serial, int tag, long bytes) {}

    /** A receive is complete. The serial is that of {@link #sent}. */
    default void received(UUID from, String label, long serial, int tag, long bytes) {}

    /** A message will never be received, and no call can throw for that. */
    default void lost(Supplier<String> message) {}

    /** Two observers as one. */
    record Both(Observer first, Observer second) implements Observer {
        @Override
        public void entered(String call, String communicator) {
            first.entered(call, communicator);
            second.entered(call, communicator);
        }

        @Override
        public void exited() {
            first.exited();
            second.exited();
        }

        @Override
        public void waiting(boolean begins) {
            first.waiting(begins);
            second.waiting(begins);
        }

        @Override
        public void sent(UUID to, String label, long serial, int tag, long bytes) {
            first.sent(to, label, serial, tag, bytes);
            second.sent(to, label, serial, tag, bytes);
        }

        @Override
        public void received(UUID from, String label, long serial, int tag, long bytes) {
            first.received(from, label, serial, tag, bytes);
            second.received(from, label, serial, tag, bytes);
        }

        @Override
        public void lost(Supplier<String> message) {
            first.lost(message);
            second.lost(message);
        }

        @Override
        public void idle() {
            first.idle();
            second.idle();
        }

        @Override
        public void busy() {
            first.busy();
            second.busy();
        }
    }
}
