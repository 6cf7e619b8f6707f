package org.mpj.internal.engine;

import org.mpj.spi.Settings;

/**
 * The bounds on eager messages: those that are sent without asking the receiver.
 *
 * @param eagerBytes the largest eager message
 * @param budgetBytes how much one rank may have sent eagerly to another, and not yet seen received
 */
record Limits(long eagerBytes, long budgetBytes) {
    /** The largest eager message that any setting allows. */
    static final int MAX_EAGER_BYTES = 64 << 20;

    /** What a message costs its receiver beyond its data, so that empty messages are bounded too. */
    private static final int CHARGE_PER_MESSAGE = 256;

    static Limits of(Settings settings, int ranks) {
        long shareOfMemory = Math.max(512 << 10, Math.min(4 << 20, (64 << 20) / ranks));
        return new Limits(
                settings.number("mpj.eager.limit", 128 << 10, MAX_EAGER_BYTES),
                settings.number("mpj.eager.budget", shareOfMemory, Integer.MAX_VALUE));
    }

    static long charge(long bytes) {
        return bytes + CHARGE_PER_MESSAGE;
    }

    /** A receiver gives credit back in portions of this size. */
    long creditPortion() {
        return Math.max(1, budgetBytes / 4);
    }
}
