package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.Comm.PROC_NULL;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GraphPartitionerTest {
    @Test
    void aRingIsCutOnceForEachHost() {
        int[] edges = Placements.edges(new Grid(new int[] {12}, new boolean[] {true}));
        assertThat(weightAfterCut(edges, Placements.roundRobin(12, 3))).isEqualTo(3);
    }

    @Test
    void lightEdgesAreCutBeforeHeavyOnes() {
        int[] edges = {0, 1, 1, 1, 2, 10, 2, 3, 1, 3, 0, 10};
        assertThat(weightAfterCut(edges, new int[] {0, 0, 1, 1})).isEqualTo(2);
    }

    @Test
    void theEdgesBetweenTwoNodesAddUpWithoutOverflow() {
        int most = Integer.MAX_VALUE;
        int[] edges = {0, 1, most, 0, 2, most, 2, 0, most};
        assertThat(weightAfterCut(edges, new int[] {0, 0, 1, 1})).isEqualTo(most);
    }

    @Test
    void loopsAndEdgesToNoRankMoveNothing() {
        int[] edges = {0, 0, 5, 1, PROC_NULL, 5};
        assertThat(new GraphPartitioner(4, edges).cut(new int[] {1, 0, 1, 0})).containsExactly(1, 0, 1, 0);
    }

    @Property(seed = "1", tries = 200)
    void hostsKeepTheirSizesAndNoMoreWeightJoinsThem(@ForAll long seed) {
        Random random = new Random(seed);
        int nodes = 1 + random.nextInt(24);
        int[] edges = IntStream.range(0, 3 * random.nextInt(4 * nodes))
                .map(i -> random.nextInt(i % 3 == 2 ? 100 : nodes))
                .toArray();
        int[] present = Placements.random(nodes, random);
        int[] argument = present.clone();

        int[] placement = new GraphPartitioner(nodes, edges).cut(argument);

        assertThat(argument).containsExactly(present);
        assertThat(placement).containsExactlyInAnyOrder(present);
        assertThat(Placements.weightBetweenHosts(edges, placement))
                .isLessThanOrEqualTo(Placements.weightBetweenHosts(edges, present));
    }

    private static long weightAfterCut(int[] edges, int[] present) {
        return Placements.weightBetweenHosts(edges, new GraphPartitioner(present.length, edges).cut(present));
    }
}
