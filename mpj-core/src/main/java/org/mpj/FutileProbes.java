package org.mpj;

import org.slf4j.LoggerFactory;

/**
 * Watches the nonblocking probes of a rank that has left. A program may well look now and then whether that rank had more
 * to say. But a loop that does nothing else would never end, and one that sleeps in between may not.
 */
final class FutileProbes {
    private static final long PATIENCE_NANOS = 2_000_000_000;
    /** This many probes within the patience leave no time for other work. */
    private static final long TIGHT_LOOP = 400_000;

    private static final long WARNING_NANOS = 10_000_000_000L;

    private int source = Comm.PROC_NULL;
    private long changes;
    private long firstNanos;
    private long count;
    private boolean warned;

    /** Notes a probe of a source that has left, and says whether it is part of a loop that does nothing else. */
    boolean areAllThatIsDone(Scope scope, int probed) {
        long now = System.nanoTime();
        if (probed != source || scope.progress.changes() != changes) {
            source = probed;
            changes = scope.progress.changes();
            firstNanos = now;
            count = 0;
        }
        long elapsed = now - firstNanos;
        if (elapsed > WARNING_NANOS && !warned) {
            warned = true;
            String problem = "it has asked for rank " + probed + " for 10 s, but that rank has left";
            LoggerFactory.getLogger(Comm.class).warn(scope.message("iprobe", problem));
        }
        return ++count >= TIGHT_LOOP * (1 + elapsed / PATIENCE_NANOS) && elapsed >= PATIENCE_NANOS;
    }

    /** Notes a probe of a source that may yet send. */
    void interrupt() {
        source = Comm.PROC_NULL;
    }
}
