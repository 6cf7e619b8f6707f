package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.resilience.Resilient;
import org.mpj.testing.TestJob;

class ConjugateGradientTest {
    /** The error is a small difference of large numbers, so it shows a change in the last bits of the solution. */
    @Test
    void anyNumberOfRanksGivesTheSameBitsThoughSomeDie(@TempDir Path directory) {
        Set<ConjugateGradient.Outcome> outcomes = ConcurrentHashMap.newKeySet();
        Resilient.Body solver =
                (world, checkpoint) -> outcomes.add(new ConjugateGradient(world, 22).solveAndCheck(checkpoint));
        for (int ranks : new int[] {1, 3, 4}) {
            TestJob.of(ranks).run(directory, solver);
        }
        TestJob.of(4).kill(TestJob.ANY_RANK, TestJob.ANY_RANK).seed(1).run(directory, solver);

        assertThat(outcomes).hasSize(1);
    }
}
