package org.mpj.internal.messaging;

import org.mpj.internal.progress.Progress;

/**
 * Spots a burst of small nonblocking sends to one peer: a run of them with no poll and hardly any time in between. The
 * first few go at once. The rest wait for the next poll, which any wait or test brings, and then share one write.
 */
final class BurstDetector {
    private static final int SENT_AT_ONCE = 2;
    private static final long LONGEST_GAP_NANOS = 50_000;
    private static final int LONGEST_MESSAGE_BYTES = 8 << 10;
    private static final int MOST_HELD_BYTES = 64 << 10;

    private int length;
    private long heldBytes;
    private int lastPolls;
    private long lastNanos;

    /** Notes a send, and says whether it should wait. {@code polls} is {@link Progress#polls()}. */
    boolean shouldHold(long bytes, int polls) {
        long now = System.nanoTime();
        boolean follows = polls == lastPolls && now - lastNanos < LONGEST_GAP_NANOS;
        lastPolls = polls;
        lastNanos = now;
        length = follows ? Math.min(length, SENT_AT_ONCE) + 1 : 1;
        boolean waits = length > SENT_AT_ONCE && bytes <= LONGEST_MESSAGE_BYTES && heldBytes < MOST_HELD_BYTES;
        heldBytes = waits ? heldBytes + Credit.charge(bytes) : 0;
        return waits;
    }
}
