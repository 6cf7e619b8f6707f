package org.mpj.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.mpj.Comm;

/**
 * Places a weighted graph on hosts. It grows each host's part along the heaviest edges, and improves both that placement and
 * the present one by swapping pairs of nodes. It returns the one with less weight between hosts, so the result is never worse
 * than the present one.
 */
final class GraphPartitioner {
    private static final int UNPLACED = -1;
    private static final int MAX_PASSES = 8;

    /** For each node, the weight between it and each other, in both directions together. */
    private final List<Map<Integer, Long>> links = new ArrayList<>();

    /** @param edges three numbers for each: from, to and weight */
    GraphPartitioner(int nodes, int[] edges) {
        IntStream.range(0, nodes).forEach(node -> links.add(new TreeMap<>()));
        for (int i = 0; i < edges.length; i += 3) {
            if (edges[i] != edges[i + 1] && edges[i + 1] != Comm.PROC_NULL) {
                links.get(edges[i]).merge(edges[i + 1], (long) edges[i + 2], Long::sum);
                links.get(edges[i + 1]).merge(edges[i], (long) edges[i + 2], Long::sum);
            }
        }
    }

    int[] cut(int[] present) {
        int[] mended = refine(present.clone());
        int[] grown = refine(grow(RankReordering.sizes(present)));
        return crossingWeight(grown) < crossingWeight(mended) ? grown : mended;
    }

    private int[] grow(int[] sizes) {
        int[] hostOf = new int[links.size()];
        Arrays.fill(hostOf, UNPLACED);
        for (int host = 0; host < sizes.length; host++) {
            long[] pull = new long[hostOf.length];
            for (int count = 0; count < sizes[host]; count++) {
                int best = UNPLACED;
                for (int node = 0; node < hostOf.length; node++) {
                    best = hostOf[node] == UNPLACED && (best == UNPLACED || pull[node] > pull[best]) ? node : best;
                }
                hostOf[best] = host;
                links.get(best).forEach((other, weight) -> pull[other] += weight);
            }
        }
        return hostOf;
    }

    private int[] refine(int[] hostOf) {
        boolean improved = true;
        for (int pass = 0; improved && pass < MAX_PASSES; pass++) {
            improved = false;
            for (int node = 0; node < hostOf.length; node++) {
                improved |= swapIfBetter(hostOf, node);
            }
        }
        return hostOf;
    }

    /** A swap gains only if one of its two nodes does, so this looks only at the hosts that the node would gain by. */
    private boolean swapIfBetter(int[] hostOf, int node) {
        int home = hostOf[node];
        Map<Integer, Long> pull = new HashMap<>();
        links.get(node).forEach((other, weight) -> pull.merge(hostOf[other], weight, Long::sum));
        long pullHome = pull.getOrDefault(home, 0L);
        for (int other = 0; other < hostOf.length; other++) {
            int away = hostOf[other];
            long gain = pull.getOrDefault(away, 0L) - pullHome;
            if (gain > 0) {
                long between = links.get(node).getOrDefault(other, 0L);
                if (gain + weightTo(hostOf, other, home) - weightTo(hostOf, other, away) > 2 * between) {
                    hostOf[node] = away;
                    hostOf[other] = home;
                    return true;
                }
            }
        }
        return false;
    }

    private long weightTo(int[] hostOf, int node, int host) {
        return links.get(node).entrySet().stream()
                .filter(link -> hostOf[link.getKey()] == host)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    private long crossingWeight(int[] hostOf) {
        long all = links.stream()
                .flatMap(link -> link.values().stream())
                .mapToLong(Long::longValue)
                .sum();
        return all
                - IntStream.range(0, hostOf.length)
                        .mapToLong(node -> weightTo(hostOf, node, hostOf[node]))
                        .sum();
    }
}
