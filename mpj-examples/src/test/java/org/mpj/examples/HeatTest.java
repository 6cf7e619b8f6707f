package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.testing.TestJob;

class HeatTest {
    @TempDir
    Path folder;

    private Path run(int ranks, int steps, String name) {
        Path checkpoint = folder.resolve(name);
        TestJob.of(ranks).run(world -> Heat.run(world, steps, checkpoint));
        return checkpoint;
    }

    @Test
    void aRestartOnOtherRanksGivesTheBitsOfOneRun() {
        run(8, 4, "restarted");
        assertThat(run(3, 6, "restarted")).hasSameBinaryContentAs(run(1, 10, "whole"));
    }

    @Test
    void aCheckpointThatWasCutShortIsRefused() throws IOException {
        Path checkpoint = run(2, 1, "short");
        Files.write(checkpoint, Arrays.copyOf(Files.readAllBytes(checkpoint), 900_000));
        assertThatThrownBy(() -> run(3, 1, "short")).hasMessageContaining("it ends at byte 900000");
    }
}
