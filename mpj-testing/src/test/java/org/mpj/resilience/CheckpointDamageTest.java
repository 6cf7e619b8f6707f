package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** A damaged checkpoint is reported on every rank, and never restored. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointDamageTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    /** One job serves for all, since each restore reads the files anew. */
    @Test
    void everyChangedByteAndEveryOtherLengthIsFound() throws IOException {
        Path file = Checkpoints.leave(directory, 7).resolve("rank-1");
        byte[] whole = Files.readAllBytes(file);
        List<byte[]> damaged = new ArrayList<>();
        for (int at = 0; at < whole.length; at++) {
            byte[] flipped = whole.clone();
            flipped[at] ^= (byte) (0x80 >> (at % 8));
            damaged.add(flipped);
            damaged.add(Arrays.copyOf(whole, at));
        }
        damaged.add(Arrays.copyOf(whole, whole.length + 1));
        damaged.add(new byte[whole.length]);
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            for (byte[] content : damaged) {
                if (world.rank() == 1) {
                    replace(file, content);
                }
                int[] state = {-1, -1};
                assertThatThrownBy(
                                () -> checkpoint.restore(Buf.of(state)),
                                HexFormat.of().formatHex(content))
                        .isInstanceOf(MpjException.class)
                        .hasMessageContainingAll("rank 1: restore: ", file.toString(), "is damaged");
                assertThat(state).containsExactly(-1, -1);
            }
            if (world.rank() == 1) {
                replace(file, whole);
            }
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(7);
        });
        assertThat(error.linesWith("resuming from " + directory)).hasSize(1);
    }

    /** Ext4 flushes a file that is truncated and written again, which would be slow. */
    private static void replace(Path file, byte[] content) throws IOException {
        Files.delete(file);
        Files.write(file, content);
    }

    private void assertReported(String... texts) throws IOException {
        List<String> resumed = error.linesWith("resuming from " + directory);
        Map<String, String> before = Checkpoints.content(directory);
        assertThatThrownBy(() -> TestJob.of(2).run(directory, Checkpoints::restore))
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll(texts);
        assertThat(Checkpoints.content(directory)).isEqualTo(before);
        assertThat(error.linesWith("resuming from " + directory)).isEqualTo(resumed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rank-0", "rank-1"})
    void aMissingFile(String name) throws IOException {
        Path file = Checkpoints.leave(directory, 1).resolve(name);
        Files.delete(file);
        assertReported("the checkpoint is damaged: " + file + " is missing");
    }

    @Test
    void filesSwappedBetweenRanks() throws IOException {
        Path checkpoint = Checkpoints.leave(directory, 1);
        byte[] first = Files.readAllBytes(checkpoint.resolve("rank-0"));
        replace(checkpoint.resolve("rank-0"), Files.readAllBytes(checkpoint.resolve("rank-1")));
        replace(checkpoint.resolve("rank-1"), first);
        assertReported("is damaged", "rank-0 is the file of rank 1 in " + checkpoint.getFileName());
    }

    @Test
    void aFileOfAnotherCheckpointWithTheSameNumber(@TempDir Path elsewhere) throws IOException {
        Path other = Checkpoints.leave(elsewhere, 2);
        replace(Checkpoints.leave(directory, 1).resolve("rank-1"), Files.readAllBytes(other.resolve("rank-1")));
        assertReported("is damaged", "rank-1 is the file of rank 1 in " + other.getFileName());
    }

    @Test
    void damagedValuesDoNotSendTheJobBackToAnOlderCheckpoint(@TempDir Path aside) throws IOException {
        Path older = Checkpoints.leave(directory, 1);
        Checkpoints.copy(older, aside.resolve("older"));
        Path file = Checkpoints.leave(directory, 2).resolve("rank-0");
        Checkpoints.copy(aside.resolve("older"), older);
        byte[] content = Files.readAllBytes(file);
        content[content.length - 5]++;
        replace(file, content);
        assertReported(file + " has data that does not match its checksum");
    }

    @Test
    void aLaterVersionOfTheFormat() throws IOException {
        Path file = Checkpoints.leave(directory, 1).resolve("rank-0");
        replace(file, ByteBuffer.wrap(Files.readAllBytes(file)).putInt(8, 2).array());
        assertReported("has the format version 2, but this release reads version 1", "from a later release");
    }
}
