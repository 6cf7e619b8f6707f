package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.mpj.Buf;
import org.mpj.MpjException;
import org.mpj.testing.TestJob;

/** How a resilient job begins, restarts and ends. */
@ResourceLock(Resources.SYSTEM_ERR)
class ResilientTest {
    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void anExceptionEndsTheJobAndTheNextResumesAndSaysSo() throws IOException {
        IOException bug = new IOException("a bug");
        assertThatThrownBy(() -> TestJob.of(2).run(directory, (world, checkpoint) -> {
                    runs.incrementAndGet();
                    assertThat(Checkpoints.restore(world, checkpoint)).isZero();
                    for (int step = 1; step <= 11; step++) {
                        Checkpoints.save(world, checkpoint, step);
                    }
                    if (world.rank() == 1) {
                        throw bug;
                    }
                }))
                .isSameAs(bug);
        assertThat(runs).hasValue(2);
        Path kept = Checkpoints.latest(directory);
        assertThat(CheckpointDirectory.list(directory))
                .singleElement()
                .asString()
                .startsWith("mpj-checkpoint-11-");
        assertThat(error.linesWith(directory.toString())).isEmpty();

        Checkpoints.assertResumesFrom(11, directory);
        assertThat(error.linesWith(directory.toString()))
                .singleElement()
                .asString()
                .startsWith("mpj: resuming from " + kept + ", saved at 2");
    }

    @Test
    void aGoodEndRemovesOnlyMpjsFiles() throws IOException {
        for (String name : List.of(
                "results.txt",
                "rank-0",
                "mpj-job-mine.lock",
                "mpj-checkpoint-1/rank-0",
                "mpj-checkpoint-9-0123456789abcdef.copy/rank-0")) {
            Files.createDirectories(directory.resolve(name).getParent());
            Files.writeString(directory.resolve(name), name);
        }
        Map<String, String> before = Checkpoints.content(directory);
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            Checkpoints.save(world, checkpoint, 1);
            Checkpoints.save(world, checkpoint, 2);
        });
        assertThat(Checkpoints.content(directory)).isEqualTo(before);
    }

    @Test
    void aUsersFileInsideACheckpointIsKeptAndStopsNoJob() throws IOException {
        Path checkpoint = Checkpoints.leave(directory, 1);
        Files.createFile(checkpoint.resolve("notes"));
        Checkpoints.assertResumesFrom(1, directory);
        Checkpoints.assertResumesFrom(0, directory);
        String kept = checkpoint.getFileName() + ".discarded";
        assertThat(Checkpoints.content(directory))
                .containsOnlyKeys(kept, Path.of(kept, "notes").toString());
    }

    @Test
    void theDirectoryIsMadeAndStays() {
        Path nested = directory.resolve("a/b");
        Checkpoints.assertResumesFrom(0, nested);
        assertThat(nested).isEmptyDirectory();
    }

    @Test
    void aSecondJobCannotShareTheDirectory() throws Exception {
        CountDownLatch saved = new CountDownLatch(2);
        CountDownLatch refused = new CountDownLatch(1);
        FutureTask<Void> first = new FutureTask<>(
                () -> TestJob.of(2).run(directory, (world, checkpoint) -> {
                    Checkpoints.save(world, checkpoint, 1);
                    saved.countDown();
                    refused.await();
                    assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(1);
                }),
                null);
        new Thread(first).start();
        try {
            saved.await();
            Map<String, String> before = Checkpoints.content(directory);
            assertThatThrownBy(() -> Checkpoints.assertResumesFrom(1, directory))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("another job is using the directory " + directory);
            assertThat(Checkpoints.content(directory)).isEqualTo(before);
        } finally {
            refused.countDown();
            first.get();
        }
        Checkpoints.assertResumesFrom(0, directory);
    }

    @Test
    void theLockOfAKilledJobIsRemovedAtTheStart() throws IOException {
        Path stale = Files.createFile(directory.resolve("mpj-job-0123456789abcdef.lock"));
        TestJob.of(2).run(directory, (world, checkpoint) -> assertThat(stale).doesNotExist());
    }

    /** The barrier lets rank 0 finish the save before rank 1 dies. */
    private void dieAfter(Resilient.Body work, int deaths) {
        TestJob.of(2).run(directory, (world, checkpoint) -> {
            work.run(world, checkpoint);
            world.barrier();
            if (world.rank() == 1 && runs.incrementAndGet() <= deaths) {
                TestJob.killThisRank();
            }
        });
    }

    private void assertGivesUp(Resilient.Body work) {
        assertThatThrownBy(() -> dieAfter(work, 20))
                .isInstanceOf(MpjException.class)
                .hasMessageContaining("the job has restarted 5 times with no new checkpoint, and gives up");
        assertThat(runs).hasValue(6);
    }

    @Test
    void fiveRestartsWithNoCheckpointAreSurvived() {
        dieAfter((world, checkpoint) -> {}, 5);
        assertThat(runs).hasValue(6);
    }

    @Test
    void aSixthDeathEndsTheJob() {
        assertGivesUp((world, checkpoint) -> {});
    }

    @Test
    void savingTheSameStateAgainIsNoProgress() {
        assertGivesUp((world, checkpoint) -> {
            Checkpoints.restore(world, checkpoint);
            Checkpoints.save(world, checkpoint, 1);
        });
        Checkpoints.assertResumesFrom(1, directory);
    }

    @Test
    void aBodyThatForgetsToRestoreCannotReplaceTheCheckpoint() throws IOException {
        Checkpoints.leave(directory, 7);
        assertThatThrownBy(() ->
                        TestJob.of(2).run(directory, (world, checkpoint) -> Checkpoints.save(world, checkpoint, 1)))
                .hasMessageContaining("call restore first");
        Checkpoints.assertResumesFrom(7, directory);
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
        Path file = Files.createFile(directory.resolve("plain"));
        assertThatThrownBy(() -> TestJob.of(2).run(file, (world, checkpoint) -> {}))
                .hasMessageContaining(file + " is a file");
    }

    @Test
    void aChangeOnOneRankIsProgress() {
        dieAfter(
                (world, checkpoint) -> {
                    int[] state = {0};
                    checkpoint.restore(Buf.of(state));
                    assertThat(state).containsExactly(world.rank() * runs.get());
                    state[0] += world.rank();
                    checkpoint.save(Buf.of(state));
                },
                8);
        assertThat(runs).hasValue(9);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void nullArgumentsAreNamed() {
        assertThatThrownBy(() -> Resilient.run(null, (world, checkpoint) -> {}))
                .isInstanceOf(NullPointerException.class)
                .hasMessage("directory");
        assertThatThrownBy(() -> Resilient.run(directory, null))
                .isInstanceOf(NullPointerException.class)
                .hasMessage("body");
    }
}
