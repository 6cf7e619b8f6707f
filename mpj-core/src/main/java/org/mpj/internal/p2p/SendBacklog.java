package org.mpj.internal.p2p;

import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.progress.WaitCondition;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory that buffered sends take up. A send waits while the backlog is above a limit, which slows it to its receiver's pace.
 *
 * <p>A program may rely on buffering, with a receiver that reads nothing until the sender is done. So the limit rises whenever the
 * backlog stands still: soon while it is a small part of the heap, and beyond that after a long pause. That pause doubles unless a
 * receiver is waiting in the library, since one that is only late is better waited for.
 */
public final class SendBacklog {
    /** What a pending message takes up beside its data. */
    private static final int BYTES_PER_MESSAGE = 512;

    private static final long FIRST_LIMIT_BYTES = 16 << 20;

    /** The first limit is no more than this part of the heap, and a large one rises by no less. */
    private static final int HEAP_DIVISOR = 32;

    /** A receiver remembers each pending message of each sender. So the more peers there are, up to these, the less is small. */
    private static final int MOST_SENDERS = 8;

    private static final long CREDIT_PAUSE_NANOS = 10_000_000;
    private static final long SHORT_PAUSE_NANOS = 50_000_000;
    private static final long FIRST_LONG_PAUSE_NANOS = 1_000_000_000;
    private static final long WARNING_NANOS = 8_000_000_000L;

    private final Messenger messenger;

    /** For each connection on which a send has given up waiting for credit, its number of replies at that time. */
    private final Map<Connection, Long> stalledAt = new WeakHashMap<>();

    /** Whether a receiver has said, during the last long pause, that its program waits in the library. */
    private boolean receiverWaits;

    private long bytes;
    private long delivered;
    private long limit = Math.min(FIRST_LIMIT_BYTES, Runtime.getRuntime().maxMemory() / HEAP_DIVISOR);
    private long longPause = FIRST_LONG_PAUSE_NANOS;

    SendBacklog(Messenger messenger) {
        this.messenger = messenger;
        messenger.setHandler(MessageFrames.STALLED, (from, word, buffer, index, length) -> {
            if (!messenger.progress.isProgressThread()) {
                from.sendControl(MessageFrames.WAITING, 0);
            }
        });
        messenger.setHandler(MessageFrames.WAITING, (from, word, buffer, index, length) -> receiverWaits = true);
    }

    /** Waits until a message of this size may be buffered. Only this rank can take a message to itself, so that never waits. */
    public void awaitRoom(Peer dest, long messageBytes) {
        if (dest != messenger.self()) {
            awaitCredit(dest.connect(), messageBytes);
            awaitLimit(messageBytes);
        }
    }

    /** A message that goes without credit costs a round trip, so waiting is faster for as long as the peer receives. */
    private void awaitCredit(Connection connection, long messageBytes) {
        while (connection.credit.expects(messageBytes) && connection.peer.gone() == null) {
            long replies = connection.replies();
            if (stalledAt.getOrDefault(connection, -1L) == replies) {
                return;
            }
            if (!awaitChange(connection::replies, CREDIT_PAUSE_NANOS)) {
                stalledAt.put(connection, replies);
            }
        }
    }

    private void awaitLimit(long messageBytes) {
        while (bytes > 0 && bytes + messageBytes + BYTES_PER_MESSAGE > limit) {
            Runtime runtime = Runtime.getRuntime();
            long small = runtime.maxMemory() / 4 / Math.min(messenger.peers.count() - 1, MOST_SENDERS);
            boolean isSmall = limit < small;
            long before = limit;
            if (awaitChange(() -> delivered, SHORT_PAUSE_NANOS) || (!isSmall && awaitLongPause())) {
                // The receiver reads again, so the sender gives back what the standstill took.
                limit = isSmall ? limit : Math.max(small, limit - (messageBytes + BYTES_PER_MESSAGE) / 2);
                longPause = limit <= small ? FIRST_LONG_PAUSE_NANOS : longPause;
            } else if (limit == before) { // else another thread has raised it
                long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
                long step = Math.max(free / 4, runtime.maxMemory() / HEAP_DIVISOR);
                limit += Math.min(step, isSmall ? Math.min(limit, small - limit) : limit);
            }
        }
    }

    /** Returns whether a buffered message has gone within the long pause. */
    private boolean awaitLongPause() {
        receiverWaits = false;
        for (Connection connection : messenger.peers.connections()) {
            if (connection.hasUndelivered()) {
                connection.sendControl(MessageFrames.STALLED, 0);
            }
        }
        if (awaitChange(() -> delivered, longPause)) {
            return true;
        }
        if (longPause == WARNING_NANOS) {
            LoggerFactory.getLogger(SendBacklog.class)
                    .warn(
                            "{} holds {} MiB of buffered sends that nobody receives, and waits ever longer before it buffers more",
                            messenger.self(),
                            bytes >> 20);
        }
        longPause = receiverWaits ? FIRST_LONG_PAUSE_NANOS : 2 * longPause;
        return false;
    }

    void add(long messageBytes) {
        bytes += messageBytes + BYTES_PER_MESSAGE;
    }

    void remove(long messageBytes) {
        bytes -= messageBytes + BYTES_PER_MESSAGE;
        delivered++;
        messenger.progress.events++;
    }

    private boolean awaitChange(LongSupplier count, long limitNanos) {
        return messenger.progress.await(new Change(count), limitNanos, false);
    }

    private final class Change extends WaitCondition {
        private final LongSupplier count;
        private final long before;

        Change(LongSupplier count) {
            this.count = count;
            this.before = count.getAsLong();
        }

        @Override
        public boolean isMet() {
            return count.getAsLong() != before;
        }

        @Override
        public List<? extends WaitCondition> pending() {
            return messenger.peers.undelivered();
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return List.of();
        }
    }
}
