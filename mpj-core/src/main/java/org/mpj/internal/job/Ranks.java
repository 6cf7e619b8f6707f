package org.mpj.internal.job;

import java.util.List;
import java.util.StringJoiner;

/** Sets of ranks, for people to read. */
public final class Ranks {
    private Ranks() {}

    /** As in {@code rank 2} or {@code ranks 0-3, 8}. The ranks are in order. */
    public static String describe(List<Integer> ranks) {
        StringJoiner text = new StringJoiner(", ", ranks.size() == 1 ? "rank " : "ranks ", "");
        int first = 0;
        for (int i = 0; i < ranks.size(); i++) {
            if (i + 1 == ranks.size() || ranks.get(i + 1) != ranks.get(i) + 1) {
                text.add(ranks.get(first) + (i > first ? "-" + ranks.get(i) : ""));
                first = i + 1;
            }
        }
        return text.toString();
    }

    /** As in {@code rank 2}, or {@code rank 2 of spawned world 1}. The first world has the number 0. */
    public static String name(int world, int rank) {
        return "rank " + rank + ofWorld(world);
    }

    public static String ofWorld(int world) {
        return world == 0 ? "" : " of spawned world " + world;
    }
}
