package org.mpj.internal.profile;

import java.util.List;

/**
 * The profile of one JVM. All times count from its start.
 *
 * @param gcNanos in the garbage collector's pauses
 * @param jitNanos in the JIT compiler's threads, which run beside the program
 * @param messages how many it has sent, those of collectives included
 */
public record RankProfile(
        long elapsedNanos, long gcNanos, long jitNanos, long messages, long bytesSent, List<Row> rows) {
    /** The sum over the JVM's threads. */
    public record Row(Site site, Cost cost) {}
}
