package org.mpj.topology;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Comm;

/** The edges on one side of a node, in order: the rank at the other end of each, and its weight. */
final class Edges {
    static final Edges NONE = new Edges(new int[0], new int[0]);

    final int[] ranks;
    final int[] weights;

    Edges(int[] ranks, int[] weights) {
        this.ranks = ranks;
        this.weights = weights;
    }

    /** These edges, and then those in an array of pairs of a rank and a weight. */
    Edges plus(int[] pairs) {
        return new Edges(append(ranks, pairs, 0), append(weights, pairs, 1));
    }

    private static int[] append(int[] first, int[] pairs, int field) {
        IntStream more = IntStream.range(0, pairs.length / 2).map(pair -> pairs[2 * pair + field]);
        return IntStream.concat(Arrays.stream(first), more).toArray();
    }

    /** As {@link #plus} takes them. */
    int[] toPairs() {
        return IntStream.range(0, 2 * ranks.length)
                .map(i -> (i % 2 == 0 ? ranks : weights)[i / 2])
                .toArray();
    }

    /** Two numbers for each rank of the communicator: how many of these edges end there, and their weight. */
    long[] totals(int size) {
        long[] totals = new long[2 * size];
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] != Comm.PROC_NULL) {
                totals[2 * ranks[i]]++;
                totals[2 * ranks[i] + 1] += weights[i];
            }
        }
        return totals;
    }

    /** What is wrong with them, or null. */
    @Nullable
    String problem(int size) {
        if (ranks.length != weights.length) {
            return weights.length + " weights for " + ranks.length + " edges";
        }
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] != Comm.PROC_NULL && (ranks[i] < 0 || ranks[i] >= size)) {
                return "the neighbour " + ranks[i] + ", but ranks are 0 to " + (size - 1);
            }
            if (weights[i] < 0) {
                return "the negative weight " + weights[i];
            }
        }
        return null;
    }
}
