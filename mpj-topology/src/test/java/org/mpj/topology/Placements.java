package org.mpj.topology;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.mpj.Comm;

/** Placements to start from, and what a placement costs. Edges are three numbers each: from, to and weight. */
final class Placements {
    private Placements() {}

    static int[] roundRobin(int nodes, int hosts) {
        return IntStream.range(0, nodes).map(node -> node % hosts).toArray();
    }

    /** Hosts of any sizes, none of them empty. */
    static int[] random(int nodes, Random random) {
        int hosts = 1 + random.nextInt(nodes);
        int[] placement = new int[nodes];
        for (int node = 0; node < nodes; node++) {
            int other = random.nextInt(node + 1);
            placement[node] = placement[other];
            placement[other] = node < hosts ? node : random.nextInt(hosts);
        }
        return placement;
    }

    /** Each of a grid's edges once. */
    static int[] edges(Grid grid) {
        int cells = Arrays.stream(grid.dims).reduce(1, Math::multiplyExact);
        return IntStream.range(0, cells)
                .flatMap(cell -> IntStream.range(0, grid.axes())
                        .flatMap(axis -> IntStream.of(cell, grid.along(cell, axis, 1), 1)))
                .toArray();
    }

    static long weightBetweenHosts(int[] edges, int[] placement) {
        long weight = 0;
        for (int i = 0; i < edges.length; i += 3) {
            if (edges[i + 1] != Comm.PROC_NULL && placement[edges[i]] != placement[edges[i + 1]]) {
                weight += edges[i + 2];
            }
        }
        return weight;
    }
}
