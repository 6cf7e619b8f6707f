package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** The checkpoint of another run is refused with the difference, and left as it is. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointRefusalTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private void assertRefused(int ranks, Resilient.Body body, String... differences) throws IOException {
        Map<String, String> before = Checkpoints.content(directory);
        assertThatThrownBy(() -> TestJob.of(ranks).run(directory, body))
                .isInstanceOf(MpjException.class)
                .hasMessageContaining("the checkpoint in " + directory + " is of another run: ")
                .hasMessageContainingAll(differences);
        assertThat(Checkpoints.content(directory)).isEqualTo(before);
    }

    private static void mustNotRun(Communicator world, Checkpoint checkpoint) {
        throw new AssertionError("the body has run");
    }

    /** All in-process jobs have the same command, so the test writes the file of another. */
    private static void rewrite(Path checkpoint, int rank, int earlierJobs, String... command) throws IOException {
        Path file = checkpoint.resolve("rank-" + rank);
        RankFile files = new RankFile();
        RankFile.Header old = files.readHeader(file);
        Files.delete(file);
        files.write(
                file,
                new RankFile.Header(
                        old.checkpoint(), rank, new RunIdentity(2, earlierJobs, List.of(command)), old.buffers()),
                List.of(Buf.of(new int[2])));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anotherMainClassOnAnyRank(int rank) throws IOException {
        rewrite(Checkpoints.leave(directory, 1), rank, 0, "com.example.Other");
        assertRefused(
                2,
                CheckpointRefusalTest::mustNotRun,
                "rank " + rank + ": ",
                "its main class is com.example.Other, but this run's is (in-process job)");
    }

    @Test
    void otherArguments() throws IOException {
        rewrite(Checkpoints.leave(directory, 1), 0, 0, "(in-process job)", "a b", "");
        assertRefused(2, CheckpointRefusalTest::mustNotRun, "its arguments are [\"a b\", \"\"], but this run's are []");
    }

    @Test
    void anotherJobOfTheProgram() throws IOException {
        rewrite(Checkpoints.leave(directory, 1), 0, 2, "(in-process job)");
        assertRefused(
                2, CheckpointRefusalTest::mustNotRun, "it is of the program's job number 3, but this is number 1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void anotherNumberOfRanks(int ranks) throws IOException {
        Checkpoints.leave(directory, 1);
        assertRefused(ranks, CheckpointRefusalTest::mustNotRun, "its number of ranks is 2, but this run's is " + ranks);
        Checkpoints.assertResumesFrom(1, directory);
    }

    @Test
    void allDifferencesAreNamedAndEvenAPartialSaveStays() throws IOException {
        rewrite(Checkpoints.leave(directory, 1), 0, 0, "Other", "x");
        new CheckpointDirectory(directory).begin(List.of());
        assertRefused(3, CheckpointRefusalTest::mustNotRun, "its main class", "its arguments", "its number of ranks");
    }

    @Test
    void otherBuffers() throws IOException {
        Checkpoints.runAndFail(
                2, directory, (world, checkpoint) -> checkpoint.save(Buf.of(new int[] {1}), Buf.of(new double[2][3])));
        assertBuffersRefused("its number of buffers is 2, but this call's is 1");
        assertBuffersRefused(
                "its number of buffers is 2, but this call's is 3", Buf.of(new double[2][3]), Buf.of(new int[0]));
        assertBuffersRefused(
                "its buffer 1 is double[2][3] (48 bytes), but this call's is long[2][3] (48 bytes)",
                Buf.of(new long[2][3]));
        assertBuffersRefused("this call's is double[3][2] (48 bytes)", Buf.of(new double[3][2]));
        assertBuffersRefused("this call's is double[6] (48 bytes)", Buf.of(new double[6]));
        assertBuffersRefused("this call's is double[2][4] (64 bytes)", Buf.of(new double[2][4]));
    }

    /** Only rank 1 differs, and only after its first buffer. */
    private void assertBuffersRefused(String difference, Buf<?>... rest) throws IOException {
        Map<String, String> before = Checkpoints.content(directory);
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            int[] first = {-1};
            List<Buf<?>> state = new ArrayList<>(List.of(Buf.of(first)));
            state.addAll(world.rank() == 1 ? List.of(rest) : List.of(Buf.of(new double[2][3])));
            assertThatThrownBy(() -> checkpoint.restore(state.toArray(Buf<?>[]::new)))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContainingAll("rank 1: restore: ", "is of another run", difference);
            assertThat(first).containsExactly(-1);
            assertThatThrownBy(() -> checkpoint.save(Buf.of(first)))
                    .hasMessageContainingAll("save would replace a checkpoint that was not restored", difference);
        });
        assertThat(Checkpoints.content(directory)).isEqualTo(before);
    }

    @Test
    void aStructWithItsFieldsInAnotherOrder() throws IOException {
        int[] ones = {1, 1};
        int[] offsets = {0, 8};
        Checkpoints.runAndFail(
                1,
                directory,
                (world, checkpoint) -> checkpoint.save(
                        Buf.of(new byte[16]).asOne(Datatype.struct(ones, offsets, Datatype.INT, Datatype.DOUBLE))));
        assertRefused(
                1,
                (world, checkpoint) -> checkpoint.restore(
                        Buf.of(new byte[16]).asOne(Datatype.struct(ones, offsets, Datatype.DOUBLE, Datatype.INT))),
                "is {int,double}[1] (12 bytes), but this call's is {double,int}[1] (12 bytes)");
    }

    @Test
    void aRaggedArrayWithItsValuesInOtherRows() throws IOException {
        Checkpoints.runAndFail(1, directory, (world, checkpoint) -> checkpoint.save(Buf.of(new int[][] {{1}, {2, 3}})));
        assertRefused(
                1,
                (world, checkpoint) -> checkpoint.restore(Buf.of(new int[][] {{0, 0}, {0}})),
                "its buffer 0 is int[3] in rows");
    }

    @Test
    void aLaterRestoreWithTheRightBuffersLiftsTheRefusal() throws IOException {
        Checkpoints.leave(directory, 4);
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            assertThatThrownBy(checkpoint::restore).isInstanceOf(MpjException.class);
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(4);
            Checkpoints.save(world, checkpoint, 5);
        });
        assertThat(directory).isEmptyDirectory();
    }
}
