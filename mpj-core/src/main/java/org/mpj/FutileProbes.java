package org.mpj;

import org.mpj.internal.engine.Progress;

/**
 * Tells a loop that waits, by nonblocking probes, for a rank that has left, from a program that merely looks whether
 * that rank had anything more to say. The first would never end; the second is correct.
 */
final class FutileProbes {
    private static final long PATIENCE_NANOS = 2_000_000_000;
    /** A program that lets this much time pass between two probes has other things to do. */
    private static final long LONGEST_GAP_NANOS = 200_000_000;

    private int source = Comm.PROC_NULL;
    private long changes;
    private long first;
    private long last;

    /** Notes a probe of a source that has left. {@code changesNow} is {@link Progress#changes()}. */
    boolean haveLastedTooLong(int probed, long changesNow) {
        long now = System.nanoTime();
        if (probed != source || changesNow != changes || now - last > LONGEST_GAP_NANOS) {
            source = probed;
            changes = changesNow;
            first = now;
        }
        last = now;
        return now - first >= PATIENCE_NANOS;
    }

    /** Notes a probe of a source that may yet send. */
    void interrupt() {
        source = Comm.PROC_NULL;
    }
}
