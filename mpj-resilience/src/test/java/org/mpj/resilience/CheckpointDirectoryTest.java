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
import org.mpj.resilience.CheckpointDirectory.Entry;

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
        String name = directory.begin(directory.entries());
        Files.writeString(directory.partialFile(name, 0), name);
        return name;
    }

    private static String save(CheckpointDirectory directory) throws IOException {
        List<Entry> older = directory.entries();
        String name = write(directory);
        directory.commit(name);
        directory.remove(older);
        return name;
    }

    private void beginAgain() throws IOException {
        current.remove(leftovers());
    }

    private List<Entry> leftovers() throws IOException {
        return current.entries().stream().filter(entry -> !entry.isWhole()).toList();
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
        List<Entry> older = late.entries();
        String second = write(late);
        List<Entry> leftovers = leftovers();
        late.commit(second);
        late.remove(older);
        current.remove(leftovers);
        assertLatest(second);
    }

    @Test
    void aLateRemovalSparesWhatTheNewAttemptHasSavedOrIsSaving() throws IOException {
        List<Entry> older = late.entries();
        String second = write(late);
        late.commit(second);
        beginAgain();
        assertLatest(second);
        String third = save(current);
        String fourth = write(current);
        late.remove(older);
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
