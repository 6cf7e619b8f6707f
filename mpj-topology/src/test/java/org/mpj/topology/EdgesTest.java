package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.Comm.PROC_NULL;

import org.junit.jupiter.api.Test;

class EdgesTest {
    private final Edges edges = new Edges(new int[] {2, PROC_NULL, 2, 0}, new int[] {5, 6, 7, 0});

    @Test
    void pairsAreAddedInOrderToACopy() {
        Edges more = edges.plus(new int[] {1, 8, 0, 9});
        assertThat(more.ranks).containsExactly(2, PROC_NULL, 2, 0, 1, 0);
        assertThat(more.weights).containsExactly(5, 6, 7, 0, 8, 9);
        assertThat(edges.toPairs()).containsExactly(2, 5, PROC_NULL, 6, 2, 7, 0, 0);
    }

    @Test
    void pairsGiveTheSameEdgesBack() {
        assertThat(Edges.NONE.plus(edges.toPairs())).usingRecursiveComparison().isEqualTo(edges);
        assertThat(Edges.NONE.toPairs()).isEmpty();
    }

    @Test
    void totalsCountRepeatedEdgesAndLeaveOutThoseToNoRank() {
        assertThat(edges.totals(3)).containsExactly(1, 0, 0, 0, 2, 12);
    }

    @Test
    void totalsDoNotOverflow() {
        Edges heavy = new Edges(new int[2], new int[] {Integer.MAX_VALUE, Integer.MAX_VALUE});
        assertThat(heavy.totals(1)).containsExactly(2, 2L * Integer.MAX_VALUE);
    }

    @Test
    void aProblemNamesTheWrongValue() {
        assertThat(edges.problem(3)).isNull();
        assertThat(edges.problem(2)).isEqualTo("the neighbour 2, but ranks are 0 to 1");
        assertThat(Edges.NONE.plus(new int[] {-9, 1}).problem(2)).startsWith("the neighbour -9");
        assertThat(Edges.NONE.plus(new int[] {0, -1}).problem(2)).isEqualTo("the negative weight -1");
        assertThat(new Edges(new int[3], new int[2]).problem(2)).isEqualTo("2 weights for 3 edges");
    }
}
