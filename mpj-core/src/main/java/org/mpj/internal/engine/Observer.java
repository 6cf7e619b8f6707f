package org.mpj.internal.engine;

import java.util.function.Supplier;

/**
 * Watches a rank: for deadlock reports, strict mode and traces. An engine that has none pays one test for null at each
 * of these places. It is called under the progress lock, and must not call the engine.
 */
public interface Observer {
    /** The calling thread begins a call of the program's, or a part of one. */
    default void entered(String call, Context context) {}

    /** The calling thread ends what it has {@link #entered}. */
    default void exited() {}

    /** The calling thread begins or ends a wait. */
    default void waiting(boolean begins) {}

    /** A message is on its way. It is the {@code serial}th frame that has gone to that peer. */
    default void sent(Peer to, long serial, int tag, long bytes) {}

    /** A receive is complete. The serial is that of {@link #sent}. */
    default void received(Peer from, long serial, int tag, long bytes) {}

    /** A message will never be received, and no call can throw for that. */
    default void lost(Supplier<String> message) {}

    /** The engine has stopped, or the JVM is about to. */
    default void ending() {}

    /** Two observers as one. */
    record Both(Observer first, Observer second) implements Observer {
        @Override
        public void entered(String call, Context context) {
            first.entered(call, context);
            second.entered(call, context);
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
        public void sent(Peer to, long serial, int tag, long bytes) {
            first.sent(to, serial, tag, bytes);
            second.sent(to, serial, tag, bytes);
        }

        @Override
        public void received(Peer from, long serial, int tag, long bytes) {
            first.received(from, serial, tag, bytes);
            second.received(from, serial, tag, bytes);
        }

        @Override
        public void lost(Supplier<String> message) {
            first.lost(message);
            second.lost(message);
        }

        @Override
        public void ending() {
            first.ending();
            second.ending();
        }
    }
}
