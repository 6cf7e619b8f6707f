package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.testing.TestJob;

/** A rank 0 on a lost host may still run, and still reach the directory, while the job begins again without it. */
@ResourceLock(Resources.SYSTEM_ERR)
class PresumedDeadTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private final WatchedFiles files = new WatchedFiles();

    /** It is lost just before it commits. It goes on just before the new attempt's listing or opening of this number. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void aLateCommitLeavesTheNewAttemptOneCheckpointOrTheOther(int when) throws IOException {
        Checkpoints.leave(directory, 1);
        List<CheckpointDirectory.Entry> older = new CheckpointDirectory(directory).entries();
        AtomicReference<String> uncommitted = new AtomicReference<>();
        AtomicInteger calls = new AtomicInteger();
        AtomicInteger expected = new AtomicInteger(1);
        files.before = event -> {
            if (event.call() == WatchedFiles.Call.RENAME && uncommitted.compareAndSet(null, event.name())) {
                TestJob.killThisRank();
            }
            boolean looks = event.call() == WatchedFiles.Call.LIST
                    ? event.path().equals(directory)
                    : event.call() == WatchedFiles.Call.OPEN && event.name().equals("rank-0");
            if (uncommitted.get() != null && event.rank() == 0 && looks && calls.incrementAndGet() == when) {
                CheckpointDirectory late = new CheckpointDirectory(directory);
                try {
                    late.commit(uncommitted.get());
                } catch (NoSuchFileException e) {
                    return; // the new attempt has discarded it
                }
                late.remove(older);
                expected.set(2);
            }
        };
        TestJob.of(2).run(files.see(directory), (world, checkpoint) -> {
            assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(expected.get());
            Checkpoints.save(world, checkpoint, 2);
        });
        assertThat(calls).hasValueGreaterThanOrEqualTo(when);
        assertThat(directory).isEmptyDirectory();
    }

    /** It is lost with its lock, before any other rank has joined its claim. */
    @Test
    void itsClaimDoesNotKeepOutItsReplacement() {
        AtomicReference<String> locked = new AtomicReference<>();
        AtomicReference<DirectoryLock> kept = new AtomicReference<>();
        files.before = event -> {
            if (event.call() == WatchedFiles.Call.LOCK) {
                locked.compareAndSet(null, event.name());
            } else if (event.call() == WatchedFiles.Call.LIST && locked.get() != null && kept.get() == null) {
                long job = HexFormat.fromHexDigitsToLong(locked.get().replaceAll("mpj-job-|\\.lock", ""));
                kept.set(DirectoryLock.join(directory, job));
                assertThatThrownBy(TestJob::killThisRank).isInstanceOf(Error.class); // and it goes on
            }
        };
        TestJob.of(2).run(files.see(directory), (world, checkpoint) -> {
            if (world.rank() == 0) {
                kept.get().close();
            }
        });
        assertThat(directory).isEmptyDirectory();
    }

    /** It is lost as it begins, before its listing of this number. Meanwhile the new attempt has begun a save. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4})
    void aLateSearchForLeftoversSparesTheNewAttemptsSave(int when) throws IOException {
        Checkpoints.leave(directory, 1);
        AtomicInteger listings = new AtomicInteger();
        AtomicReference<Thread> lost = new AtomicReference<>();
        List<Path> renamed = new CopyOnWriteArrayList<>();
        files.before = event -> {
            boolean lists =
                    event.call() == WatchedFiles.Call.LIST && event.path().equals(directory) && event.rank() == 0;
            if (lists && listings.incrementAndGet() == when) {
                lost.set(Thread.currentThread());
                CheckpointDirectory next = new CheckpointDirectory(directory);
                next.begin(next.entries());
                assertThatThrownBy(TestJob::killThisRank).isInstanceOf(Error.class); // and it goes on
            } else if (event.call() == WatchedFiles.Call.RENAME
                    && Thread.currentThread().equals(lost.get())) {
                renamed.add(event.path());
            }
        };
        Checkpoints.assertResumesFrom(1, files.see(directory));
        assertThat(lost).doesNotHaveNullValue();
        assertThat(renamed).isEmpty();
    }

    /** It is lost as it ends the job, just before a listing or a rename. When it goes on, a later job has saved a checkpoint. */
    @ParameterizedTest
    @EnumSource(names = {"LIST", "RENAME"})
    void aLateCleanUpSparesALaterJobsCheckpoint(WatchedFiles.Call call, @TempDir Path aside) throws Exception {
        Checkpoints.leave(directory, 1);
        Path later = Checkpoints.leave(aside, 2);
        CompletableFuture<Void> cleanedUp = new CompletableFuture<>();
        AtomicBoolean ended = new AtomicBoolean();
        AtomicReference<Thread> lost = new AtomicReference<>();
        files.before = event -> {
            if (ended.get() && event.rank() == 0 && event.call() == call && ended.getAndSet(false)) {
                lost.set(Thread.currentThread());
                assertThatThrownBy(TestJob::killThisRank).isInstanceOf(Error.class); // and it goes on
                cleanedUp.join();
                Checkpoints.copy(later, directory.resolve(later.getFileName()));
            }
        };
        files.after = event -> {
            if (event.rank() == 1
                    && event.call() == WatchedFiles.Call.DELETE
                    && event.name().endsWith(".lock")) {
                cleanedUp.complete(null);
            }
        };
        TestJob.of(2).run(files.see(directory), (world, checkpoint) -> {
            Checkpoints.restore(world, checkpoint);
            if (world.rank() == 0) {
                ended.set(true);
            }
        });
        lost.get().join();
        assertThat(Checkpoints.content(directory)).isEqualTo(Checkpoints.content(aside));
    }
}
