package org.mpj.topology;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.internal.access.Handles;

/**
 * Renumbers a communicator's ranks to suit a topology. A <em>placement</em> is an array that gives the host of each of the
 * topology's nodes; hosts are numbered from 0.
 */
final class RankReordering {
    private RankReordering() {}

    /**
     * Collective. Returns a communicator in which each rank's number is a node that is placed on its host.
     *
     * @param improve runs on rank 0 only. It takes the present placement, and keeps the number of nodes on each host
     */
    static Communicator reorder(Communicator comm, UnaryOperator<int[]> improve) {
        int[] nodeOfRank = new int[comm.rank() == 0 ? comm.size() : 0];
        if (comm.rank() == 0) {
            int[] present = Handles.state(comm).collectives.hosts();
            int hosts = sizes(present).length;
            int[] ranks = byHost(present);
            int[] nodes = byHost(hosts > 1 && hosts < comm.size() ? improve.apply(present) : present);
            for (int i = 0; i < ranks.length; i++) {
                nodeOfRank[ranks[i]] = nodes[i];
            }
        }
        int[] node = new int[1];
        comm.scatter(Buf.of(nodeOfRank), Buf.of(node), 0);
        return comm.split(0, node[0]);
    }

    private static int[] byHost(int[] placement) {
        return IntStream.range(0, placement.length)
                .boxed()
                .sorted(Comparator.comparingInt(node -> placement[node]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The number of nodes on each host. */
    static int[] sizes(int[] placement) {
        int[] sizes = new int[Arrays.stream(placement).max().orElse(0) + 1];
        Arrays.stream(placement).forEach(host -> sizes[host]++);
        return sizes;
    }
}
