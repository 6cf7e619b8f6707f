package org.mpj.io;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Byte-range locks on one open file. An NFS client drops what it has cached when it takes a lock, and sends what was written
 * before it releases one (RFC 7530, section 10.3.2). It promises neither otherwise, not even for {@code fsync}.
 *
 * <p>Such locks belong to the process: the JDK refuses one that overlaps another thread's, and closing any channel of a file
 * releases them all. So the threads of a JVM take turns at a file, however often they have opened it.
 */
final class RangeLocks {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);
    private static final Duration WARN_AFTER = Duration.ofSeconds(10);

    /** A file has the one that its key hashes to, so nothing is kept for it. */
    private static final ReentrantLock[] MUTEXES =
            Stream.generate(ReentrantLock::new).limit(64).toArray(ReentrantLock[]::new);

    private final Path path;
    private final Mount mount;
    private final ReentrantLock mutex;

    RangeLocks(Path path, Mount mount, @Nullable Object fileKey) {
        this.path = path;
        this.mount = mount;
        this.mutex = MUTEXES[Math.floorMod(Objects.hashCode(fileKey), MUTEXES.length)];
    }

    /**
     * Does work under a lock. It polls for the lock, since a blocking request waits up to 30 s too long on NFS, and fails
     * when the kernel mistakes the waits of unrelated threads for a deadlock. An interrupt stays pending.
     */
    long holding(FileChannel channel, long offset, long bytes, boolean shared, Disk.Access work) throws IOException {
        long start = System.nanoTime();
        boolean warned = false;
        boolean interrupted = false;
        try {
            for (long pause = FIRST_PAUSE.toNanos(); ; pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
                mutex.lock();
                try (FileLock lock = tryLock(channel, offset, bytes, shared)) {
                    if (lock != null) {
                        return work.run();
                    }
                } finally {
                    mutex.unlock();
                }
                if (!warned && System.nanoTime() - start > WARN_AFTER.toNanos()) {
                    warned = true;
                    LoggerFactory.getLogger(ParallelFile.class)
                            .warn("still waiting for another process to release its lock on {}", path);
                }
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(pause);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private @Nullable FileLock tryLock(FileChannel channel, long offset, long bytes, boolean shared)
            throws IOException {
        try {
            return channel.tryLock(offset, bytes, shared);
        } catch (ClosedChannelException e) {
            throw e;
        } catch (OverlappingFileLockException e) {
            throw new IOException(need() + ", but this program holds a FileLock on it; lock another file instead", e);
        } catch (IOException e) {
            throw new IOException(
                    need() + ", but one was refused (" + e.getMessage() + ")"
                            + (mount.isCoherent()
                                    ? ""
                                    : ". If an NFS server has no lock service, mount with the option local_lock=posix"),
                    e);
        }
    }

    private String need() {
        return path + " lies on a filesystem of type " + mount.type() + ", where "
                + (mount.isCoherent() ? "atomic mode" : "sharing a file") + " takes byte-range locks";
    }

    /** Closes a channel while no other thread holds a lock on its file. */
    void close(FileChannel channel) throws IOException {
        mutex.lock();
        try {
            channel.close();
        } finally {
            mutex.unlock();
        }
    }
}
