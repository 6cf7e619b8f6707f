package org.mpj.runtime.control;

import org.mpj.internal.report.RankId;

/**
 * What a rank needs to know of its world before it has met anybody.
 *
 * @param world 0 for the first world of the job, else the number of the spawn
 * @param size its number of ranks
 * @param multiHost whether the world has other hosts
 * @param jobHasOtherHosts whether the job has other hosts, to which spawned ranks might go
 * @param parentPort where the ranks that spawned it wait; empty if there are none
 * @param errorIsTerminal whether the launcher's standard error is a terminal
 */
public record WorldInfo(
        int world, int size, boolean multiHost, boolean jobHasOtherHosts, String parentPort, boolean errorIsTerminal) {
    /** What marks a rank's output: {@code 3}, or {@code 1.3} in the first spawned world. */
    public String label(int rank) {
        return new RankId(world, rank).label();
    }
}
