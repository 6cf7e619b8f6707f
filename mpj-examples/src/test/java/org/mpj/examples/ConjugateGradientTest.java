package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.mpj.testing.TestJob;

class ConjugateGradientTest {
    /** The error is a small difference of large numbers, so it shows a change in the last bits of the solution. */
    @Test
    void oneThreeAndFourRanksGiveTheSameBits() {
        Set<ConjugateGradient.Outcome> outcomes = ConcurrentHashMap.newKeySet();
        for (int ranks : new int[] {1, 3, 4}) {
            TestJob.of(ranks).run(world -> outcomes.add(new ConjugateGradient(world, 22).solveAndCheck()));
        }
        assertThat(outcomes).hasSize(1);
    }
}
