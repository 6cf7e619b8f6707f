package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Buf;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** The order in which a save reaches the disk, and what happens when one of its steps fails. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointWritingTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private final WatchedFiles files = new WatchedFiles();

    /** Records the calls that change or force something, as in {@code FORCE 2.partial/rank-0}. */
    private List<String> record() {
        List<String> calls = new CopyOnWriteArrayList<>();
        files.after = event -> {
            if (Set.of("MKDIR", "FORCE", "RENAME", "DELETE")
                    .contains(event.call().name())) {
                calls.add(event.call() + " "
                        + directory.relativize(event.path()).toString().replaceAll("mpj-checkpoint-(\\d+)-\\w+", "$1"));
            }
        };
        return calls;
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theOldCheckpointIsTouchedOnlyWhenTheNewOneIsOnTheDisk() throws IOException {
        Checkpoints.leave(directory, 1);
        List<String> calls = record();
        Checkpoints.leave(files, directory, 2);
        for (String file : List.of("/rank-0", "/rank-1")) {
            assertThat(calls)
                    .containsSubsequence(
                            "MKDIR 2.partial",
                            "FORCE 2.partial" + file,
                            "FORCE 2.partial",
                            "RENAME 2",
                            "FORCE ",
                            "RENAME 1.discarded",
                            "DELETE 1.discarded" + file,
                            "DELETE 1.discarded");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void everyDirectoryThatIsMadeReachesTheDisk() {
        List<String> calls = record();
        Checkpoints.assertResumesFrom(0, files.see(directory.resolve("a/b")));
        assertThat(calls).containsSubsequence("MKDIR a", "FORCE ").containsSubsequence("MKDIR a/b", "FORCE a");
    }

    /** NFS may report a full disk as late as at the close. */
    @ParameterizedTest
    @CsvSource({
        "0,MKDIR,.partial",
        "1,OPEN,rank-1",
        "0,WRITE,rank-0",
        "1,WRITE,rank-1",
        "1,FORCE,rank-1",
        "1,CLOSE,rank-1",
        "0,FORCE,.partial",
        "0,RENAME,"
    })
    void aFailedStepThrowsOnEveryRankAndLeavesOnlyTheOldCheckpoint(int rank, WatchedFiles.Call call, String ending)
            throws IOException {
        assumeFalse(
                OS.WINDOWS.isCurrentOs() && call == WatchedFiles.Call.FORCE && ending.equals(".partial"),
                "Windows cannot sync a directory");
        Checkpoints.leave(directory, 1);
        AtomicBoolean hasFailed = new AtomicBoolean();
        TestJob.of(2).run(files.see(directory), (world, checkpoint) -> {
            Checkpoints.restore(world, checkpoint);
            Map<String, String> before = Checkpoints.content(directory);
            if (world.rank() == rank) {
                files.before = event -> {
                    if (event.rank() == rank
                            && event.call() == call
                            && (ending == null || event.name().endsWith(ending))
                            && !hasFailed.getAndSet(true)) {
                        throw new IOException("No space left on device");
                    }
                };
            }
            world.barrier();
            assertThatThrownBy(() -> Checkpoints.save(world, checkpoint, 2))
                    .isExactlyInstanceOf(MpjException.class)
                    .hasMessageContainingAll("rank " + rank + ": save: ", "No space left on device");
            assertThat(Checkpoints.content(directory)).isEqualTo(before);
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(1);
            Checkpoints.save(world, checkpoint, 3);
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(3);
        });
        assertThat(directory).isEmptyDirectory();
    }

    /** The rename has been made by then, but nobody knows whether it lasts. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSaveThatFailsAtItsLastStepDoesNotCount() throws IOException {
        Checkpoints.leave(directory, 1);
        Map<String, String> before = Checkpoints.content(directory);
        AtomicBoolean restored = new AtomicBoolean();
        files.before = event -> {
            if (restored.get()
                    && event.call() == WatchedFiles.Call.FORCE
                    && event.path().equals(directory)) {
                throw new IOException("Input/output error");
            }
        };
        Checkpoints.runAndFail(2, files.see(directory), (world, checkpoint) -> {
            Checkpoints.restore(world, checkpoint);
            restored.set(true);
            assertThatThrownBy(() -> Checkpoints.save(world, checkpoint, 2)).hasMessageContaining("Input/output error");
        });
        assertThat(Checkpoints.content(directory)).isEqualTo(before);
    }

    @Test
    void aSaveCountsAlthoughTheOldCheckpointCannotBeRemoved() throws IOException {
        Checkpoints.leave(directory, 1);
        files.before = event -> {
            if (event.call() == WatchedFiles.Call.RENAME && event.name().endsWith(".discarded")) {
                throw new IOException("Device or resource busy");
            }
        };
        Path saved = Checkpoints.leave(files, directory, 2);
        assertThat(error.linesWith("cannot remove the checkpoint before " + saved.getFileName()))
                .hasSize(1);
        Checkpoints.assertResumesFrom(2, directory);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    @Tag("cluster")
    void aDiskThatIsReallyFull() throws Exception {
        run("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", directory.toString());
        try {
            TestJob.of(2).run(directory, (world, checkpoint) -> {
                Checkpoints.save(world, checkpoint, 1);
                Map<String, String> before = Checkpoints.content(directory);
                world.barrier();
                assertThatThrownBy(() -> checkpoint.save(Buf.of(new byte[world.rank() << 21])))
                        .isExactlyInstanceOf(MpjException.class)
                        .hasMessageContainingAll("save: cannot write " + directory, "No space left on device");
                assertThat(Checkpoints.content(directory)).isEqualTo(before);
                assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(1);
                checkpoint.save(Buf.of(new byte[400_000]));
            });
            assertThat(directory).isEmptyDirectory();
        } finally {
            run("umount", directory.toString());
        }
    }

    private static void run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
