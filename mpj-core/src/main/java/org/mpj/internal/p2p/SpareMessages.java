package org.mpj.internal.p2p;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** {@link UnexpectedMessage}s that have been received, kept with their memory for later ones. That memory is a power of two of bytes, or none. */
final class SpareMessages {
    private static final int SMALLEST_SHIFT = 6;
    private static final int LARGEST_SHIFT = 17;

    /** The most memory that is kept of each size, and the most messages. */
    private static final int MOST_BYTES = 512 << 10;

    private static final int MOST_MESSAGES = 256;

    private final Contexts contexts;
    private final List<ArrayDeque<UnexpectedMessage>> byShift = new ArrayList<>();

    SpareMessages(Contexts contexts) {
        this.contexts = contexts;
        for (int shift = 0; shift <= LARGEST_SHIFT; shift++) {
            byShift.add(new ArrayDeque<>(0));
        }
    }

    /** One with room for this much data. */
    UnexpectedMessage take(long bytes) {
        int shift = shift(bytes);
        if (shift > LARGEST_SHIFT) {
            return new UnexpectedMessage(contexts, bytes);
        }
        UnexpectedMessage spare = byShift.get(shift).pollLast();
        return spare != null ? spare : new UnexpectedMessage(contexts, bytes == 0 ? 0 : 1L << shift);
    }

    void giveBack(UnexpectedMessage message, long roomBytes) {
        int shift = shift(roomBytes);
        if (shift <= LARGEST_SHIFT && byShift.get(shift).size() < Math.min(MOST_MESSAGES, MOST_BYTES >> shift)) {
            byShift.get(shift).addLast(message);
        }
    }

    private static int shift(long bytes) {
        return bytes == 0 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_SHIFT) - 1);
    }
}
