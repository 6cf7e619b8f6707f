package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * One rank's share in its job's claim to a directory. Each job has a lock file of its own, on which all its ranks hold a shared lock. So the
 * claim outlives any one rank, a lost host's lock does not keep out its replacement, and the claim ends by itself when the job is killed.
 *
 * <p>A job first locks its own file, and then tries the others'. Of two jobs that start at once, at least one sees the other.
 */
final class DirectoryLock implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("mpj-job-[0-9a-f]{16}\\.lock");

    /**
     * The files that this JVM has locked, guarded by the class. In-process ranks share a channel, since closing any channel of a file drops
     * all of the process's locks on it.
     */
    private static final Map<String, Holder> HELD = new HashMap<>();

    private static final class Holder {
        final FileChannel channel;
        int users;

        Holder(FileChannel channel) {
            this.channel = channel;
        }
    }

    private final Path directory;
    private final String name;

    private DirectoryLock(Path directory, long job, OpenOption... options) throws IOException {
        this.directory = directory;
        this.name = "mpj-job-" + HexFormat.of().toHexDigits(job) + ".lock";
        Holder holder = HELD.get(name);
        if (holder == null) {
            holder = new Holder(lockShared(directory.resolve(name), options));
            HELD.put(name, holder);
        }
        holder.users++;
    }

    private static FileChannel lockShared(Path file, OpenOption... options) throws IOException {
        FileChannel channel = FileChannel.open(file, options);
        try {
            channel.lock(0, Long.MAX_VALUE, true);
            return channel;
        } catch (IOException e) {
            channel.close();
            if (List.of(options).contains(StandardOpenOption.CREATE)) {
                Files.deleteIfExists(file);
            }
            throw new IOException("cannot lock " + file + "; checkpoints need a file system with locks: " + e, e);
        }
    }

    /** Claims a directory for a job, and removes the lock files of jobs that were killed. A lost rank of the job may have claimed it before. */
    static synchronized DirectoryLock claim(Path directory, long job) throws IOException {
        DirectoryLock own = new DirectoryLock(
                directory, job, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            List<String> names = CheckpointDirectory.list(directory);
            if (!names.contains(own.name)) {
                // Another job has removed this one's file before it was locked.
                throw inUse(directory, "it has started at the same moment");
            }
            for (String other : names) {
                if (NAME.matcher(other).matches() && !other.equals(own.name) && !removeIfUnlocked(directory, other)) {
                    throw inUse(directory, "it holds a lock on " + other);
                }
            }
            return own;
        } catch (IOException e) {
            own.close();
            throw e;
        }
    }

    private static IOException inUse(Path directory, String sign) {
        return new IOException("another job is using the directory " + directory + ": " + sign
                + ". Give each job a directory of its own");
    }

    /** Joins the claim that another rank of the job has made. */
    static synchronized DirectoryLock join(Path directory, long job) throws IOException {
        try {
            return new DirectoryLock(directory, job, StandardOpenOption.READ);
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "it does not see the files that another rank has in " + directory
                            + "; all ranks must share that directory",
                    e);
        }
    }

    /** Returns false if some process holds the lock. */
    private static boolean removeIfUnlocked(Path directory, String name) throws IOException {
        if (HELD.containsKey(name)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(directory.resolve(name), StandardOpenOption.WRITE)) {
            if (channel.tryLock() == null) {
                return false;
            }
            Files.deleteIfExists(directory.resolve(name));
        } catch (NoSuchFileException e) {
            // Its job has just ended.
        }
        return true;
    }

    /** Ends the claim of the whole job, whose other ranks have no more use for the directory. */
    void remove() throws IOException {
        Files.deleteIfExists(directory.resolve(name));
    }

    /**
     * The last rank to let go removes the file. On NFS this may fail, if another host has removed the file or the server has dropped the lock.
     * That is no failure of the job, and the next job removes what is left.
     */
    @Override
    public void close() {
        synchronized (DirectoryLock.class) {
            Holder holder = requireNonNull(HELD.get(name));
            if (--holder.users == 0) {
                HELD.remove(name);
                try {
                    holder.channel.close();
                    boolean unused = removeIfUnlocked(directory, name);
                } catch (IOException e) {
                    LoggerFactory.getLogger(DirectoryLock.class).debug("cannot release {} in {}", name, directory, e);
                }
            }
        }
    }
}
