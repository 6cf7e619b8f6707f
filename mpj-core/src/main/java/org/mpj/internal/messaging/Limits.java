package org.mpj.internal.messaging;

import org.mpj.spi.Link;
import org.mpj.spi.Settings;

/**
 * What a process is ready to take. Eager messages are those that are sent without asking it.
 *
 * @param eagerBytes the largest eager message
 * @param budgetBytes how much one peer may have sent it eagerly, and not yet seen received
 * @param fragmentBytes the longest frame, if the transport allows as much
 */
record Limits(long eagerBytes, long budgetBytes, int fragmentBytes) {
    /** The largest eager message that any setting allows. */
    private static final int MAX_EAGER_BYTES = 64 << 20;

    static Limits of(Settings settings, int ranks) {
        long shareOfMemory = Math.max(512 << 10, Math.min(4 << 20, (64 << 20) / ranks));
        return new Limits(
                settings.number("mpj.eager.limit", 128 << 10, MAX_EAGER_BYTES),
                settings.number("mpj.eager.budget", shareOfMemory, Integer.MAX_VALUE),
                fragmentBytes(settings));
    }

    static int fragmentBytes(Settings settings) {
        return (int) settings.number("mpj.fragment", Integer.MAX_VALUE, Link.MIN_FRAME_BYTES, Integer.MAX_VALUE);
    }
}
