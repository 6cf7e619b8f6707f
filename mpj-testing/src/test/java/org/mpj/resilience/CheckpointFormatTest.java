package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.testing.TestJob;

/** Holds the stored format to what docs/resilience.md says, and to what earlier releases have written. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointFormatTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    /** Several kinds of buffer, with values that differ by rank. All are 0 with a factor of 0. */
    private static Buf<?>[] state(int factor) {
        ByteBuffer structs = ByteBuffer.allocate(32).order(ByteOrder.LITTLE_ENDIAN);
        structs.putInt(0, 7 * factor)
                .putDouble(8, 0.25 * factor)
                .putInt(16, 8 * factor)
                .putDouble(24, 0.75 * factor);
        return new Buf<?>[] {
            Buf.of(new int[] {factor, -factor}),
            Buf.of(new double[][] {{0.5 * factor, factor, 1.5 * factor}, {2 * factor, 2.5 * factor, 3 * factor}}),
            Buf.of(structs).as(Datatype.struct(new int[] {1, 1}, new int[] {0, 8}, Datatype.INT, Datatype.DOUBLE), 2),
            Buf.of(new short[][] {{(short) factor}, {(short) (2 * factor), (short) (3 * factor)}}),
            Buf.of(new boolean[] {factor == 1, factor == 2}),
            Buf.of(new long[] {0, (long) factor << 40, 0, factor}).select(3, 1),
            Buf.of(new char[] {(char) ('a' * factor)}),
            Buf.of(new float[] {factor, 0.5f * factor}).asAll(Datatype.FLOAT_COMPLEX),
            Buf.of(new byte[0])
        };
    }

    /**
     * Release 0.2 has written these files, and every later release must restore them. Never write them again or change {@link #state}: a new
     * version of the format gets a fixture of its own beside this one.
     */
    @Test
    void aCheckpointOfVersion1IsRestored() throws IOException, URISyntaxException {
        Path copy = directory.resolve("copy");
        Checkpoints.copy(
                Path.of(CheckpointFormatTest.class
                        .getResource("checkpoint-version-1")
                        .toURI()),
                copy);
        TestJob.of(2).run(copy, (world, checkpoint) -> {
            Buf<?>[] restored = state(0);
            Buf<?>[] saved = state(world.rank() + 1);
            assertThat(checkpoint.restore(restored)).isTrue();
            for (int i = 0; i < saved.length; i++) {
                assertThat(restored[i].pack()).as("buffer %d", i).isEqualTo(saved[i].pack());
            }
        });
    }

    /** It follows the table in the docs, and uses no code of the library's to read. */
    @Test
    void aNewFileIsAsTheDocsSay() throws IOException {
        Checkpoints.runAndFail(2, directory, (world, checkpoint) -> checkpoint.save(state(world.rank() + 1)));
        String name = directory.toFile().list()[0];
        assertThat(name).matches("mpj-checkpoint-1-[0-9a-f]{16}");
        assertThat(directory.resolve(name).toFile().list()).containsExactlyInAnyOrder("rank-0", "rank-1");
        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(directory.resolve(name).resolve("rank-1")));

        assertThat(text(file, 8)).isEqualTo("MPJCKPT\n");
        assertThat(file.getInt()).as("the version").isEqualTo(1);
        int headerEnd = file.getInt() + file.position();
        assertThat(text(file, file.getInt())).isEqualTo(name);
        assertThat(List.of(file.getInt(), file.getInt(), file.getInt()))
                .as("the rank, the ranks and the earlier jobs")
                .containsExactly(1, 2, 0);
        assertThat(file.getInt()).as("the words of the command").isEqualTo(1);
        assertThat(text(file, file.getInt())).isEqualTo("(in-process job)");
        List<String> buffers = new ArrayList<>();
        for (int left = file.getInt(); left > 0; left--) {
            buffers.add(text(file, file.getInt()) + " " + file.getLong());
        }
        CRC32C raggedChecksum = new CRC32C();
        raggedChecksum.update(
                ByteBuffer.allocate(16).putInt(1).putInt(2).putInt(1).putInt(2).array());
        assertThat(buffers)
                .containsExactly(
                        "int[2] 8",
                        "double[2][3] 48",
                        "{int,double}[2] 24",
                        "short[3] in rows " + "%08x".formatted(raggedChecksum.getValue()) + " 6",
                        "boolean[2] 2",
                        "long[2] 16",
                        "char[1] 2",
                        "float[1] 8",
                        "byte[0] 0");
        assertThat(file.position()).isEqualTo(headerEnd);
        assertThat(file.getInt()).isEqualTo(crc32c(file.slice(0, headerEnd)));

        ByteBuffer values = ByteBuffer.allocate(114)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(2)
                .putInt(-2);
        IntStream.rangeClosed(1, 6).forEach(values::putDouble);
        values.putInt(14).putDouble(0.5).putInt(16).putDouble(1.5);
        values.putShort((short) 2).putShort((short) 4).putShort((short) 6).put(new byte[] {0, 1});
        values.putLong(2)
                .putLong(2L << 40)
                .putChar((char) (2 * 'a'))
                .putFloat(2)
                .putFloat(1);
        byte[] stored = new byte[values.capacity()];
        file.get(stored);
        assertThat(stored).isEqualTo(values.array());
        assertThat(file.getInt()).isEqualTo(crc32c(ByteBuffer.wrap(stored)));
        assertThat(file.remaining()).isZero();
    }

    private static String text(ByteBuffer file, int length) {
        byte[] bytes = new byte[length];
        file.get(bytes);
        return new String(bytes, UTF_8);
    }

    private static int crc32c(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
