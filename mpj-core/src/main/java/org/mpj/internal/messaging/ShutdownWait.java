package org.mpj.internal.messaging;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;
import org.slf4j.LoggerFactory;

/** What a rank that is leaving waits for: first that every transfer has been delivered, and then that every link has ended. */
final class ShutdownWait {
    private static final long WARNING_NANOS = 10_000_000_000L;

    private final Messenger messenger;
    private final long start = System.nanoTime();
    private boolean warned;

    ShutdownWait(Messenger messenger) {
        this.messenger = messenger;
    }

    /** Returns false if the links have not ended within the limit. */
    boolean await(long limitNanos) {
        messenger.progress.await(new NoConnection(Connection::hasUndelivered), Progress.FOREVER, false);
        return messenger.progress.await(new NoConnection(connection -> !connection.isFinished()), limitNanos, false);
    }

    private void warnIfLong() {
        if (warned || System.nanoTime() - start < WARNING_NANOS) {
            return;
        }
        warned = true;
        StringJoiner reasons = new StringJoiner("; ");
        for (Connection connection : messenger.peers.connections()) {
            if (!connection.isFinished()) {
                int messages = connection.outgoing.all().size();
                reasons.add(connection.peer
                        + (messages == 0
                                ? " does not answer"
                                : " has yet to receive " + messages + " of its messages"));
            }
        }
        LoggerFactory.getLogger(Messenger.class)
                .warn(
                        "{} cannot leave yet{}: {}",
                        messenger.self(),
                        messenger.leavesUrgently ? ", which holds back any exception or exit code" : "",
                        reasons);
    }

    /** No connection holds the rank back. */
    private final class NoConnection extends WaitCondition {
        private final Predicate<Connection> holdsBack;

        /** The one that did at the last look. */
        private @Nullable Connection last;

        NoConnection(Predicate<Connection> holdsBack) {
            this.holdsBack = holdsBack;
        }

        @Override
        public boolean isMet() {
            if (last != null && holdsBack.test(last)) {
                return false;
            }
            for (Connection connection : messenger.peers.connections()) {
                if (holdsBack.test(connection)) {
                    last = connection;
                    return false;
                }
            }
            return true;
        }

        @Override
        public List<? extends WaitCondition> pending() {
            return messenger.peers.undelivered();
        }

        @Override
        public void review() {
            warnIfLong();
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return List.of();
        }
    }
}
