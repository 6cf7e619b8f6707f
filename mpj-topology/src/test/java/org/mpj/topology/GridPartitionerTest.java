package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridPartitionerTest {
    /** The counts are those of square blocks. */
    @ParameterizedTest
    @CsvSource({"4, 4, 4, 8", "8, 8, 4, 16", "6, 6, 9, 24", "4, 6, 6, 14", "2, 8, 4, 6", "8, 2, 4, 6"})
    void eachHostGetsABlock(int rows, int columns, int hosts, int edgesBetweenHosts) {
        Grid grid = new Grid(new int[] {rows, columns}, new boolean[2]);
        int[] placement = GridPartitioner.cut(grid, Placements.roundRobin(rows * columns, hosts));
        assertThat(Placements.weightBetweenHosts(Placements.edges(grid), placement))
                .isEqualTo(edgesBetweenHosts);
    }

    @Test
    void aPeriodicAxisIsLeftWholeSinceItWouldBeCutTwice() {
        Grid grid = new Grid(new int[] {4, 4}, new boolean[] {true, false});
        int[] present = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1};
        assertThat(GridPartitioner.cut(grid, present)).containsExactly(0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1);
    }

    @Test
    void aPlacementThatIsAsGoodStays() {
        assertThat(GridPartitioner.cut(new Grid(new int[] {4}, new boolean[1]), new int[] {1, 1, 0, 0}))
                .containsExactly(1, 1, 0, 0);
    }

    @Property(seed = "1", tries = 200)
    void hostsKeepTheirSizesAndNoMoreEdgesJoinThem(@ForAll long seed) {
        Random random = new Random(seed);
        int[] dims = random.ints(1 + random.nextInt(3), 1, 5).toArray();
        boolean[] periodic = new boolean[dims.length];
        for (int axis = 0; axis < dims.length; axis++) {
            periodic[axis] = random.nextBoolean();
        }
        Grid grid = new Grid(dims, periodic);
        int[] present = Placements.random(Arrays.stream(dims).reduce(1, Math::multiplyExact), random);
        int[] edges = Placements.edges(grid);

        int[] placement = GridPartitioner.cut(grid, present.clone());

        assertThat(placement).containsExactlyInAnyOrder(present);
        assertThat(Placements.weightBetweenHosts(edges, placement))
                .isLessThanOrEqualTo(Placements.weightBetweenHosts(edges, present));
    }
}
