package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** Checkpoints on a file system that behaves as NFS may, with a host for each rank. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointNfsTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private final WatchedFiles files = new WatchedFiles();

    private void saveAndRestoreThrice(Path real) {
        TestJob.of(2).run(files.see(real), (world, checkpoint) -> {
            for (int step = 1; step <= 3; step++) {
                assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(step - 1);
                Checkpoints.save(world, checkpoint, step);
            }
        });
    }

    /** Close-to-open consistency then covers all content, and no cached name can lead to an older file. */
    @Test
    void eachFileIsWrittenOnceByOneRankAndClosedBeforeItCounts() {
        List<WatchedFiles.Event> events = new CopyOnWriteArrayList<>();
        files.after = events::add;
        saveAndRestoreThrice(directory);
        saveAndRestoreThrice(directory);
        assertThat(events)
                .filteredOn(event -> event.call() == WatchedFiles.Call.MKDIR)
                .hasSize(6)
                .doesNotHaveDuplicates();
        List<Path> open = new ArrayList<>();
        for (WatchedFiles.Event event : events) {
            if (event.call() == WatchedFiles.Call.RENAME) {
                assertThat(open).as("open at %s", event).isEmpty();
            } else if (event.name().startsWith("rank-") && event.call() == WatchedFiles.Call.OPEN) {
                assertThat(event.name()).isEqualTo("rank-" + event.rank());
                open.add(event.path());
            } else if (event.call() == WatchedFiles.Call.CLOSE) {
                open.remove(event.path());
            }
        }
    }

    /** As when the program, or the job's script, has looked whether the directory is there. */
    @ParameterizedTest
    @ValueSource(strings = {"new", "new/checkpoints"})
    void aHostFindsTheDirectoryThatItHasJustMissed(String missed) {
        files.miss(1, directory.resolve(missed));
        saveAndRestoreThrice(directory.resolve("new/checkpoints"));
        assertThat(directory.resolve("new/checkpoints")).isEmptyDirectory();
    }

    /** See BUGS in rename(2). The client has looked the new name up before, in vain. */
    @Test
    void aRenameThatIsReportedAsFailedHasStillBeenMade() {
        files.after = event -> {
            if (event.call() == WatchedFiles.Call.RENAME) {
                files.miss(event.rank(), event.path());
                throw new NoSuchFileException(event.path().toString());
            }
        };
        saveAndRestoreThrice(directory);
        assertThat(directory).isEmptyDirectory();
    }

    /** A client renames a file that is deleted while it is open, and deletes it at the close. */
    @Test
    void aFileThatIsOpenElsewhereOnlyDelaysTheRemoval() throws IOException {
        Path old = Checkpoints.leave(directory, 1);
        Files.createFile(old.resolve(".nfs000000000001"));
        Checkpoints.leave(directory, 2);
        Files.delete(directory.resolve(old.getFileName() + ".discarded/.nfs000000000001"));
        Checkpoints.assertResumesFrom(2, directory);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aMountWithoutLocksIsRefusedAndLeftEmpty() {
        files.before = event -> {
            if (event.call() == WatchedFiles.Call.LOCK) {
                throw new IOException("No locks available");
            }
        };
        assertThatThrownBy(() -> saveAndRestoreThrice(directory))
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll("checkpoints need a file system with locks", "No locks available");
        assertThat(directory).isEmptyDirectory();
    }

    /** Another host may have removed the lock file, or the server may have dropped the lock: see "Lost locks" in fcntl(2). */
    @Test
    void aLockThatCannotBeReleasedNeitherFailsAJobNorHidesItsException() throws IOException {
        files.before = event -> {
            if (event.call() == WatchedFiles.Call.CLOSE && event.name().endsWith(".lock")) {
                throw new IOException("Stale file handle");
            }
        };
        saveAndRestoreThrice(directory);
        assertThat(directory).isEmptyDirectory();
        Checkpoints.runAndFail(1, files.see(directory), (world, checkpoint) -> {});
    }
}
