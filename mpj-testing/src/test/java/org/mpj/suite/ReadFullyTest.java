package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.io.ParallelFile;

/** The reads that fill their buffer or throw. */
class ReadFullyTest {
    @TempDir
    Path folder;

    private Path ints(int count) throws IOException {
        return Files.write(
                folder.resolve("data"),
                Buf.of(IntStream.range(0, count).toArray()).pack());
    }

    @Test
    void aShortFileIsAnErrorThatChangesNothing() throws IOException {
        Path path = ints(5);
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path)) {
                int[] three = new int[3];
                file.readFully(Buf.of(three));
                assertThatThrownBy(() -> file.readFully(Buf.of(three)))
                        .isInstanceOf(MpjException.class)
                        .hasCauseInstanceOf(EOFException.class)
                        .hasMessageStartingWith("rank 0: readFully on \"" + path)
                        .hasMessageEndingWith(
                                "needs 3 ints from position 12, but the file has only 8 of those 12 bytes; it ends at byte 20");
                assertThat(three).containsExactly(0, 1, 2);

                file.readFully(Buf.of(three).slice(0, 2));
                file.readFully(Buf.of(new int[0]));
                assertThat(three).containsExactly(3, 4, 2);
            }
        });
    }

    /** The ranks' ints alternate, and the last rank lacks its last. Whether their reads are merged depends on the limit. */
    @ParameterizedTest
    @ValueSource(ints = {1, 8192})
    void aCollectiveReadThatIsShortOnOneRankThrowsOnAll(int smallPieceBytes) throws IOException {
        Path path = ints(14);
        Wire.MEMORY.world().with("mpj.io.piece", smallPieceBytes).run(3, comm -> {
            int rank = comm.rank();
            try (ParallelFile file = ParallelFile.open(comm, path)) {
                file.setView(4L * rank, Datatype.INT.resized(0, 12));
                int[] five = new int[5];
                assertThatThrownBy(() -> file.readFullyAll(Buf.of(five)))
                        .isInstanceOf(MpjException.class)
                        .hasMessageContainingAll(path.toString(), "rank 2", "needs 5 ints", "only 16 of those 20");
                assertThat(five).containsOnly(0);

                file.readFullyAll(Buf.of(five).slice(0, 4));
                assertThat(five).containsExactly(rank, rank + 3, rank + 6, rank + 9, 0);
                assertThat(file.position()).isEqualTo(16);
            }
        });
    }
}
