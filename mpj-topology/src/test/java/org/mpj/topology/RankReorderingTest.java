package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Reordering needs a communicator, so the behavioural suite tests it. */
class RankReorderingTest {
    @Test
    void sizesCountTheNodesOnEachHost() {
        assertThat(RankReordering.sizes(new int[] {2, 0, 2, 1, 2, 0})).containsExactly(2, 1, 3);
        assertThat(RankReordering.sizes(new int[] {0})).containsExactly(1);
    }
}
