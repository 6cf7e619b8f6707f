package org.mpj.internal.engine;

import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory that buffered sends take up. A send waits while the backlog is above a limit, which slows it to its receiver's pace.
 *
 * <p>A program may rely on buffering, with a receiver that reads nothing until the sender is done. So the limit rises whenever the
 * backlog stands still: soon while it is a small part of the heap, and beyond that after pauses that double, since a receiver that is
 * only late is better waited for.
 */
public final class SendBacklog {
    /** What a pending message takes up beside its data. */
    private static final int BYTES_PER_MESSAGE = 512;

    private static final long FIRST_LIMIT_BYTES = 16 << 20;
    private static final int FIRST_LIMIT_HEAP_DIVISOR = 32;

    /** A receiver remembers each pending message of each sender. So the more peers there are, up to these, the less is small. */
    private static final int MOST_SENDERS = 8;

    private static final long SHORT_PAUSE_NANOS = 50_000_000;
    private static final long FIRST_LONG_PAUSE_NANOS = 1_000_000_000;
    private static final long WARNING_NANOS = 8_000_000_000L;

    private final Engine engine;
    private long bytes;
    private long delivered;
    private long limit = Math.min(FIRST_LIMIT_BYTES, Runtime.getRuntime().maxMemory() / FIRST_LIMIT_HEAP_DIVISOR);
    private long longPause = FIRST_LONG_PAUSE_NANOS;

    SendBacklog(Engine engine) {
        this.engine = engine;
    }

    /** Waits until a message of this size may be buffered. Only this rank can take a message to itself, so that never waits. */
    public void awaitRoom(Peer dest, long messageBytes) {
        while (dest != engine.self() && bytes > 0 && bytes + messageBytes + BYTES_PER_MESSAGE > limit) {
            Runtime runtime = Runtime.getRuntime();
            long small = runtime.maxMemory() / 4 / Math.min(engine.peers().size() - 1, MOST_SENDERS);
            boolean soon = limit < small;
            long before = limit;
            if (engine.progress.await(new Delivery(), soon ? SHORT_PAUSE_NANOS : longPause, false) || limit != before) {
                continue;
            }
            long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
            limit += Math.min(soon ? Math.min(limit, small - limit) : limit, Math.max(free / 4, BYTES_PER_MESSAGE));
            if (!soon) {
                warnOnce();
                longPause *= 2;
            }
        }
    }

    private void warnOnce() {
        if (longPause == WARNING_NANOS) {
            LoggerFactory.getLogger(Engine.class)
                    .warn(
                            "{} holds {} MiB of buffered sends that nobody receives, and waits ever longer before it buffers more",
                            engine.self(),
                            bytes >> 20);
        }
    }

    void add(long messageBytes) {
        bytes += messageBytes + BYTES_PER_MESSAGE;
    }

    void remove(long messageBytes) {
        bytes -= messageBytes + BYTES_PER_MESSAGE;
        delivered++;
        engine.progress.changed();
    }

    /** One more buffered message has gone. */
    private final class Delivery implements Goal {
        private final long before = delivered;

        @Override
        public boolean reached() {
            return delivered != before;
        }

        @Override
        public List<Need> needs() {
            return Departure.undelivered(engine.peers());
        }
    }
}
