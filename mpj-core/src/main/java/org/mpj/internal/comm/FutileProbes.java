package org.mpj.internal.comm;

import org.mpj.internal.p2p.Context;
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

    private int source = Context.PROC_NULL;
    private long events;
    private long firstNanos;
    private long count;
    private boolean warned;

    /** Notes a probe of a source that has left, and says whether it is part of a loop that does nothing else. */
    boolean isEndlessLoop(CommState comm, int probed, long eventsBefore) {
        long now = System.nanoTime();
        if (probed != source || eventsBefore != events) {
            source = probed;

            firstNanos = now;
            count = 0;
        }
        events = comm.progress.events;
        long elapsed = now - firstNanos;
        if (elapsed > WARNING_NANOS && !warned) {
            warned = true;
            String problem = "it has asked for rank " + probed + " for 10 s, but that rank has left";
            LoggerFactory.getLogger(RankState.LOGGER).warn(comm.message("iprobe", problem));
        }
        return ++count >= TIGHT_LOOP * (1 + elapsed / PATIENCE_NANOS) && elapsed >= PATIENCE_NANOS;
    }

    /** Notes a probe of a source that may yet send. */
    void reset() {
        source = Context.PROC_NULL;
    }
}
