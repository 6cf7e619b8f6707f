package org.mpj.internal.report;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Sets of ranks, for people to read. */
public final class Ranks {
    private static final int LEAST_IN_SERIES = 5;

    private Ranks() {}

    /** As in {@code rank 2}, {@code ranks 0-3, 8} or {@code ranks 0, 2, ..., 62}. The ranks are in order. */
    public static String describe(List<Integer> ranks) {
        if (isSeries(ranks)) {
            return "ranks " + ranks.get(0) + ", " + ranks.get(1) + ", ..., " + ranks.get(ranks.size() - 1);
        }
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

    private static boolean isSeries(List<Integer> ranks) {
        int step = ranks.size() < LEAST_IN_SERIES ? 0 : ranks.get(1) - ranks.get(0);
        return step > 1 && IntStream.range(1, ranks.size()).allMatch(i -> ranks.get(i) - ranks.get(i - 1) == step);
    }

    public static String ofWorld(int world) {
        return world == 0 ? "" : " of spawned world " + world;
    }
}
