package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.testing.TestJob;

/** Each state of the directory that a killed job can leave, built by hand from two checkpoints. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointLeftoversTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    @TempDir
    Path originals;

    /** A state is a suffix, and what is there of each rank's file: all ({@code W}), half ({@code h}), no bytes ({@code 0}) or no file ({@code -}). */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the first save has begun, , .partial --, 0",
        "the first save is written, , .partial WW, 0",
        "a save has begun, WW, .partial --, 1",
        "one file is made, WW, .partial -0, 1",
        "one file is written, WW, .partial Wh, 1",
        "all files are written, WW, .partial WW, 1",
        "a failed save is being removed, WW, .discarded h-, 1",
        "the save counts, WW, WW, 2",
        "the old one is renamed, .discarded WW, WW, 2",
        "the old one is half removed, .discarded -W, WW, 2",
        "the old one is empty, .discarded --, WW, 2",
        "the clean-up has renamed the last, , .discarded WW, 0",
        "the clean-up has half removed it, , .discarded W-, 0",
        "the clean-up has emptied it, , .discarded --, 0"
    })
    void theNextJobResumesFromTheRightCheckpointAndLeavesNothing(String when, String first, String second, int step)
            throws IOException {
        build(Checkpoints.leave(originals, 1), first);
        build(Checkpoints.leave(originals, 2), second);
        Files.createFile(directory.resolve("mpj-job-00000000000000ab.lock"));
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(step);
            assertThat(CheckpointDirectory.list(directory))
                    .noneMatch(name -> name.endsWith(".partial") || name.endsWith(".discarded"));
            assertThat(CheckpointDirectory.list(directory))
                    .as("the lock, and at most one checkpoint")
                    .hasSize(step == 0 ? 1 : 2);
            world.barrier();
            Checkpoints.save(world, checkpoint, 3);
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(3);
            assertThat(CheckpointDirectory.list(directory))
                    .as("the checkpoint and the lock")
                    .hasSize(2);
        });
        assertThat(directory).isEmptyDirectory();
    }

    private void build(Path original, String state) throws IOException {
        if (state == null) {
            return;
        }
        int files = state.length() - 2;
        Path copy = Files.createDirectory(directory.resolve(
                original.getFileName() + state.substring(0, files).strip()));
        for (int rank = 0; rank < 2; rank++) {
            byte[] whole = Files.readAllBytes(original.resolve("rank-" + rank));
            int halves = "0hW".indexOf(state.charAt(files + rank));
            if (halves >= 0) {
                Files.write(copy.resolve("rank-" + rank), Arrays.copyOf(whole, whole.length * halves / 2));
            }
        }
    }
}
