package org.mpj.internal.inmemory;

import static java.util.Objects.requireNonNull;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * What one direction of a link does to its frames: how large they may be, how many may be under way, and when each
 * arrives. With a seed all of that varies, but frames never pass each other.
 */
final class LinkDelays {
    private static final int MAX_FRAME_BYTES = 32 << 10;
    private static final int WINDOW_BYTES = 512 << 10;

    /** Longer than ranks differ in their start, so that any of them may come first. */
    private static final long LONGEST_DELAY_NANOS = 8_000_000;

    /** Long delays grow rarer as a link gets busy, so that a shaken test takes little longer than any other. */
    private static final int FRAMES_WITH_LONG_DELAYS = 4;

    final int maxFrameBytes;
    final int windowBytes;

    private final @Nullable SplittableRandom random;
    private long frames;
    private long lastDue;

    /** There are no delays without a {@code random}. */
    LinkDelays(@Nullable SplittableRandom random) {
        this.random = random;
        this.maxFrameBytes = MAX_FRAME_BYTES >> (random == null ? 0 : random.nextInt(7));
        this.windowBytes = WINDOW_BYTES >> (random == null ? 0 : random.nextInt(7));
    }

    boolean areNone() {
        return random == null;
    }

    /** When the next event arrives, if it leaves now. Called by the sending end. */
    long due(long now) {
        SplittableRandom random = requireNonNull(this.random);
        boolean stall = random.nextLong(++frames) < FRAMES_WITH_LONG_DELAYS;
        long delay = stall
                ? random.nextLong(LONGEST_DELAY_NANOS >> random.nextInt(4))
                : random.nextInt(8) == 0 ? random.nextInt(20_000) : 0;
        lastDue = Math.max(lastDue, now + delay);
        return lastDue;
    }
}
