package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two attempts in one directory: the rank 0 of the earlier was taken for dead, and goes on. */
class CheckpointDirectoryTest {
    @TempDir
    Path path;

    private CheckpointDirectory late;
    private CheckpointDirectory current;
    private String first;

    @BeforeEach
    void saveOnce() throws IOException {
        late = new CheckpointDirectory(path);
        current = new CheckpointDirectory(path);
        first = save(late);
    }

    private static String write(CheckpointDirectory directory) throws IOException {
        String name = directory.begin();
        Files.writeString(directory.partialFile(name, 0), name);
        return name;
    }

    private static String save(CheckpointDirectory directory) throws IOException {
        String name = write(directory);
        directory.commit(name);
        directory.removeBefore(name);
        return name;
    }

    private void beginAgain() throws IOException {
        current.removeLeftovers(current.leftovers());
    }

    private void assertLatest(String name) throws IOException {
        assertThat(current.latest()).isEqualTo(name);
        assertThat(current.file(name, 0)).hasContent(name);
    }

    @Test
    void aSaveCannotBeCommittedOnceTheNewAttemptHasBegun() throws IOException {
        String unfinished = write(late);
        beginAgain();
        assertThatThrownBy(() -> late.commit(unfinished)).isInstanceOf(NoSuchFileException.class);
        assertLatest(first);
    }

    @Test
    void aSaveThatIsCommittedJustAfterItWasListedAsALeftoverStays() throws IOException {
        String second = write(late);
        List<String> leftovers = current.leftovers();
        late.commit(second);
        late.removeBefore(second);
        current.removeLeftovers(leftovers);
        assertLatest(second);
    }

    @Test
    void aLateRemovalSparesWhatTheNewAttemptHasSavedOrIsSaving() throws IOException {
        String second = write(late);
        late.commit(second);
        beginAgain();
        assertLatest(second);
        String third = save(current);
        String fourth = write(current);
        late.removeBefore(second);
        assertLatest(third);
        current.commit(fourth);
        assertLatest(fourth);
    }

    @Test
    void aLateDiscardSparesTheNewAttemptsSaveOfTheSameNumber() throws IOException {
        String failed = write(late);
        beginAgain();
        String second = write(current);
        late.discard(failed);
        current.commit(second);
        assertLatest(second);
    }

    @Test
    void aSaveThatIsBegunLateNeverCountsAndGoesWithTheNext() throws IOException {
        beginAgain();
        write(late);
        assertLatest(first);
        String second = save(current);
        assertThat(CheckpointDirectory.list(path)).containsExactly(second);
    }

    @Test
    void checkpointsAreOrderedByNumberAndNotAsText() throws IOException {
        Files.createDirectory(path.resolve("mpj-checkpoint-9-ffffffffffffffff"));
        String tenth = write(current);
        current.commit(tenth);
        assertThat(tenth).startsWith("mpj-checkpoint-10-");
        assertLatest(tenth);
    }
}
