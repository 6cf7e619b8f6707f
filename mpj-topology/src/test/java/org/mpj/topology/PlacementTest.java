package org.mpj.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Reordering needs a communicator, so the behavioural suite tests it. */
class PlacementTest {
    @Test
    void sizesCountTheNodesOnEachHost() {
        assertThat(Placement.sizes(new int[] {2, 0, 2, 1, 2, 0})).containsExactly(2, 1, 3);
        assertThat(Placement.sizes(new int[] {0})).containsExactly(1);
    }
}
