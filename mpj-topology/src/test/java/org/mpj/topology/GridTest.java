package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mpj.Comm.PROC_NULL;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GridTest {
    /** Two rows of three cells. Each row is a ring. */
    private final Grid cylinder = new Grid(new int[] {2, 3}, new boolean[] {false, true});

    @Test
    void cellsAreNumberedInRowMajorOrder() {
        Grid grid = new Grid(new int[] {2, 3, 4}, new boolean[3]);
        assertThat(grid.coords(1)).containsExactly(0, 0, 1);
        assertThat(grid.coords(4)).containsExactly(0, 1, 0);
        assertThat(grid.coords(23)).containsExactly(1, 2, 3);
        for (int cell = 0; cell < 24; cell++) {
            assertThat(grid.neighbor(0, grid.coords(cell))).isEqualTo(cell);
        }
    }

    @Test
    void aPeriodicAxisWrapsRoundAndAnOpenOneEnds() {
        assertThat(cylinder.along(0, 1, -1)).isEqualTo(2);
        assertThat(cylinder.along(5, 1, 7)).isEqualTo(3);
        assertThat(cylinder.along(0, 0, -1)).isEqualTo(PROC_NULL);
        assertThat(cylinder.along(3, 0, 1)).isEqualTo(PROC_NULL);
        assertThat(cylinder.neighbor(0, new int[] {1, -1})).isEqualTo(5);
    }

    @Test
    void theLongestStepsDoNotOverflow() {
        assertThat(cylinder.along(2, 1, Integer.MAX_VALUE)).isEqualTo(0);
        assertThat(cylinder.along(0, 1, Integer.MIN_VALUE)).isEqualTo(1);
        assertThat(cylinder.along(3, 0, Integer.MAX_VALUE)).isEqualTo(PROC_NULL);
    }

    @Test
    void eachAxisHasALowerAndThenAnUpperNeighbour() {
        assertThat(cylinder.neighbors(0)).containsExactly(PROC_NULL, 3, 2, 1);
        assertThat(new Grid(new int[] {1, 2}, new boolean[] {true, true}).neighbors(0))
                .containsExactly(0, 0, 1, 1);
    }

    @Test
    void aGridOfNoAxesHasOneCellAndNoNeighbours() {
        Grid point = new Grid(new int[0], new boolean[0]);
        assertThat(point.coords(0)).isEmpty();
        assertThat(point.neighbors(0)).isEmpty();
        assertThat(Grid.balance(1, new int[0])).isEmpty();
    }

    @Test
    void balancingKeepsTheGivenDimensionsAndItsArgument() {
        int[] dims = {0, 3, 0};
        assertThat(Grid.balance(24, dims)).containsExactly(4, 3, 2);
        assertThat(dims).containsExactly(0, 3, 0);
        assertThat(Grid.balance(6, new int[] {2, 3})).containsExactly(2, 3);
        assertThat(Grid.balance(Integer.MAX_VALUE, new int[2])).containsExactly(Integer.MAX_VALUE, 1);
    }

    @Test
    void balancingAgreesWithASearchOfAllTriples() {
        for (int cells = 1; cells <= 400; cells++) {
            assertThat(Grid.balance(cells, new int[3])).as("%d cells", cells).containsExactly(bestTriple(cells));
        }
    }

    private static int[] bestTriple(int cells) {
        return IntStream.rangeClosed(1, cells)
                .boxed()
                .flatMap(a -> IntStream.rangeClosed(1, a)
                        .filter(b -> cells % (a * b) == 0 && cells / (a * b) <= b)
                        .mapToObj(b -> new int[] {a, b, cells / (a * b)}))
                .min(Arrays::compare)
                .orElseThrow();
    }

    @Test
    void dimensionsThatCannotMakeTheGridAreRefused() {
        assertRefused(7, new int[] {0, 3}, "must divide that number");
        assertRefused(12, new int[] {2, 3}, "give 0 for the dimensions");
        assertRefused(6, new int[] {-2, -3}, "[-2, -3]");
        assertRefused(0, new int[] {0}, "of 0 ranks");
        assertRefused(4, new int[] {1 << 16, 1 << 16, 1 << 16, 1 << 16, 0}, "of 4 ranks");
    }

    private static void assertRefused(int cells, int[] dims, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grid.balance(cells, dims))
                .withMessageContaining(reason);
    }
}
