package org.mpj.resilience;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The checkpoints in a directory. Each is a directory of its own, with a {@link RankFile} for each rank. Only one rank changes
 * the directories.
 *
 * <p>A checkpoint is written under a name that ends in {@code .partial}, and one rename commits it. It is renamed again before
 * its files are deleted. So a checkpoint that has its plain name is whole, whenever the job is killed. No name is used twice,
 * so a host's NFS cache has nothing stale under it.
 *
 * <p>A rank that was declared dead may still be running. It cannot commit a checkpoint that the others have discarded, since
 * discarding begins with a rename. It must not remove the checkpoints of a later attempt or job either. So a rank first lists
 * the entries, then hears from another rank, which shows that it is still in the job, and then removes only what it has listed.
 */
final class CheckpointDirectory {
    private static final String PARTIAL = ".partial";
    private static final String DISCARDED = ".discarded";
    private static final Pattern ENTRY =
            Pattern.compile("(mpj-checkpoint-(\\d{1,18})-[0-9a-f]{16})(|\\.partial|\\.discarded)");
    private static final Pattern RANK_FILE = Pattern.compile("rank-\\d+");

    /** A checkpoint as it was listed. The suffix is empty if it was whole. */
    record Entry(String name, long number, String suffix) {
        boolean isWhole() {
            return suffix.isEmpty();
        }
    }

    final Path path;

    CheckpointDirectory(Path path) {
        this.path = path;
    }

    void create() throws IOException {
        create(path.toAbsolutePath());
    }

    private static void create(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            create(parent);
            Files.createDirectories(directory); // unlike createDirectory, it lets another job make it meanwhile
            sync(parent);
        }
    }

    Path file(String checkpoint, int rank) {
        return path.resolve(checkpoint).resolve("rank-" + rank);
    }

    Path partialFile(String checkpoint, int rank) {
        return file(checkpoint + PARTIAL, rank);
    }

    /** The checkpoints, whole or not, oldest first. */
    List<Entry> entries() throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (String name : list(path)) {
            Matcher entry = ENTRY.matcher(name);
            if (entry.matches()) {
                entries.add(new Entry(entry.group(1), Long.parseLong(entry.group(2)), entry.group(3)));
            }
        }
        entries.sort(Comparator.comparingLong(Entry::number));
        return entries;
    }

    /** The name of the last whole checkpoint; empty if there is none. */
    String latest() throws IOException {
        return lastWhole(entries()).map(Entry::name).orElse("");
    }

    private static Optional<Entry> lastWhole(List<Entry> entries) {
        return entries.stream().filter(Entry::isWhole).reduce((older, newer) -> newer);
    }

    /** Makes a partial checkpoint with no files, which follows those of a listing, and returns its name. */
    String begin(List<Entry> before) throws IOException {
        long number = 1 + lastWhole(before).map(Entry::number).orElse(0L);
        String name = "mpj-checkpoint-" + number + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        Files.createDirectory(path.resolve(name + PARTIAL));
        return name;
    }

    /** Commits a partial checkpoint whose files are all on the disk. */
    void commit(String checkpoint) throws IOException {
        sync(path.resolve(checkpoint + PARTIAL));
        rename(checkpoint + PARTIAL, checkpoint);
        sync(path);
    }

    /** Makes the renames so far durable. */
    void sync() throws IOException {
        sync(path);
    }

    /**
     * Removes the oldest first, so that a kill leaves the newest. A partial checkpoint that has been committed since it was
     * listed stays.
     */
    void remove(List<Entry> listed) throws IOException {
        for (Entry entry : listed) {
            remove(entry.name, entry.suffix);
        }
    }

    /** Removes a checkpoint whose save has failed, which may have happened after the rename. */
    void discard(String checkpoint) throws IOException {
        remove(checkpoint, PARTIAL);
        remove(checkpoint, "");
    }

    private void remove(String checkpoint, String suffix) throws IOException {
        try {
            if (!suffix.equals(DISCARDED)) {
                rename(checkpoint + suffix, checkpoint + DISCARDED);
            }
            delete(path.resolve(checkpoint + DISCARDED));
        } catch (NoSuchFileException | DirectoryNotEmptyException e) {
            // It has been moved, or it holds a file that is not MPJ's. Neither makes it a checkpoint.
        }
    }

    private static void delete(Path checkpoint) throws IOException {
        for (String name : list(checkpoint)) {
            if (RANK_FILE.matcher(name).matches()) {
                Files.deleteIfExists(checkpoint.resolve(name));
            }
        }
        Files.delete(checkpoint);
    }

    /** An NFS server that gets the request twice reports a failure for the second: see BUGS in rename(2). Only a listing is sure to show the new name. */
    private void rename(String from, String to) throws IOException {
        try {
            Files.move(path.resolve(from), path.resolve(to), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException e) {
            if (!list(path).contains(to)) {
                throw e;
            }
        }
    }

    /** Windows cannot open a directory. */
    private static void sync(Path directory) throws IOException {
        if (File.separatorChar == '/') {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }

    static List<String> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
