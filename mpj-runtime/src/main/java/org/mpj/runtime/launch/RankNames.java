package org.mpj.runtime.launch;

import java.util.List;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.Ranks;

/**
 * What the ranks of one world are called.
 *
 * @param places where each rank runs; empty where that goes without saying
 */
record RankNames(int world, List<String> places) {
    int size() {
        return places.size();
    }

    /** As in {@code rank 2 on b}. */
    String name(int rank) {
        return new RankId(world, rank) + (places.get(rank).isEmpty() ? "" : " on " + places.get(rank));
    }

    /** As in {@code ranks 0-3, 8}. */
    String names(List<Integer> ranks) {
        return Ranks.describe(ranks) + Ranks.ofWorld(world);
    }
}
