package org.mpj.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.nfs.NameCache;

/**
 * One rank's own access to the file. Its threads take turns.
 *
 * <p>Unless the {@link Mount} is coherent, every access holds a {@linkplain RangeLocks lock}, and writes are synchronous. The
 * lock alone is not enough for a write. An interrupt, or the program's closing of a stream of the same file, releases it early,
 * and Linux then extends the write to a whole page of stale bytes, unless it is synchronous ({@code nfs_can_extend_write} in
 * {@code fs/nfs/write.c}). Nor does releasing a lock report that the server had no space.
 *
 * <p>On any mount, {@link #atomically} holds one lock over several accesses, which then take none of their own.
 */
final class Disk implements Closeable {
    /** The byte that is locked when no data is moved. It lies beyond all data, and is hardly ever another's. */
    private final long spareByte =
            View.LONGEST_FILE + ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    private final Path path;
    private final Mount mount;
    private final Set<OpenOption> toReopen;
    private final @Nullable Object identity;
    private final RangeLocks locks;
    private final ReentrantLock turn = new ReentrantLock();

    private FileChannel channel;
    private boolean closed;

    /** Whether the thread that has the turn is within {@link #atomically}. */
    private boolean inAtomicWork;

    private Disk(Path path, Mount mount, Set<OpenOption> options, FileChannel channel) throws IOException {
        this.path = path;
        this.mount = mount;
        this.toReopen = withoutCreating(options);
        this.channel = channel;
        this.identity = identityOf(path);
        this.locks = new RangeLocks(path, mount, identity);
    }

    static Disk open(Path path, Set<OpenOption> given) throws IOException {
        Mount mount = Mount.of(path);
        if (!mount.isCoherent()) {
            NameCache.refresh(path);
            mount = Mount.of(path);
        }
        Set<OpenOption> options = new HashSet<>(given);
        if (!mount.isCoherent()) {
            options.add(DSYNC);
        }
        FileChannel channel;
        try {
            channel = FileChannel.open(path, options);
        } catch (UnsupportedOperationException | IllegalArgumentException e) {
            throw new IOException("the options are " + given + ": " + e.getMessage(), e);
        }
        try {
            return new Disk(path, mount, options, channel);
        } catch (Throwable e) {
            channel.close();
            throw e;
        }
    }

    private static @Nullable Object identityOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    /** The options for opening the file once more. */
    static Set<OpenOption> withoutCreating(Set<OpenOption> options) {
        Set<OpenOption> rest = new HashSet<>(options);
        rest.removeAll(Set.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING));
        return rest;
    }

    /** Whether each piece that is written costs a lock and a round trip to a server. */
    boolean takesLocks() {
        return !mount.isCoherent();
    }

    /** What ranks can compare, to learn whether they have opened the same file: the mount's type and the inode number, or 0. */
    long[] typeAndInode() throws IOException {
        boolean known = mount.hasStableInodeNumbers()
                && path.getFileSystem().supportedFileAttributeViews().contains("unix");
        return new long[] {mount.type().hashCode(), known ? (Long) Files.getAttribute(path, "unix:ino") : 0};
    }

    /** The program's memory may throw, as that of a closed arena does. */
    private static void copyMemory(Data data, long at, WireBuffer packed, int length, boolean writing)
            throws IOException {
        try {
            if (writing) {
                data.pack(at, packed, 0, length);
            } else {
                data.unpack(at, packed, 0, length);
            }
        } catch (RuntimeException e) {
            throw new IOException("cannot use the buffer: " + e, e);
        }
    }

    /** Moves a range between the file and memory, with one system call for each piece of the file. */
    void transfer(View.Range range, Data data, boolean writing) throws IOException {
        turn.lock();
        try {
            ByteBuffer buffer = Buffers.take();
            WireBuffer packed = new WireBuffer(buffer);
            try {
                for (long done = 0; done < range.bytes(); done += Buffers.BYTES) {
                    int length = (int) Math.min(Buffers.BYTES, range.bytes() - done);
                    if (writing) {
                        copyMemory(data, done, packed, length, true);
                        write(range, done, buffer.slice(0, length));
                    } else {
                        moveUnderOneLock(range, done, buffer.slice(0, length), false);
                        copyMemory(data, done, packed, length, false);
                    }
                }
            } finally {
                Buffers.giveBack(buffer);
            }
        } finally {
            turn.unlock();
        }
    }

    /** Each piece has a lock of its own, so that ranks whose pieces interleave do not wait for each other. */
    private void write(View.Range range, long from, ByteBuffer packed) throws IOException {
        if (inAtomicWork) {
            moveUnderOneLock(range, from, packed, true);
        } else {
            range.forEachPiece(
                    from,
                    packed.limit(),
                    (offset, index, bytes) -> lockAndMove(offset, packed.slice(index, bytes), true));
            dropCache();
        }
    }

    /** A read always goes this way, since each new lock would empty the cache. */
    private void moveUnderOneLock(View.Range range, long from, ByteBuffer packed, boolean writing) throws IOException {
        long first = range.offsetOf(from);
        long span = range.offsetOf(from + packed.limit() - 1) + 1 - first;
        access(first, span, !writing, () -> {
            range.forEachPiece(
                    from, packed.limit(), (offset, index, bytes) -> move(offset, packed.slice(index, bytes), writing));
            return 0;
        });
    }

    /** Moves one piece between the file and the whole of a buffer. */
    void transfer(long offset, ByteBuffer piece, boolean writing) throws IOException {
        lockAndMove(offset, piece, writing);
        if (writing) {
            dropCache();
        }
    }

    private void lockAndMove(long offset, ByteBuffer piece, boolean writing) throws IOException {
        access(offset, piece.limit(), !writing, () -> {
            move(offset, piece.rewind(), writing);
            return 0;
        });
    }

    /**
     * After a write, an NFS client takes all changes of the file for its own, and so trusts pages that lack what other hosts
     * wrote meanwhile. A program that then reads the file without locks would get those pages.
     */
    private void dropCache() throws IOException {
        if (takesLocks()) {
            access(spareByte, 1, false, () -> 0);
        }
    }

    private void move(long offset, ByteBuffer piece, boolean writing) throws IOException {
        while (piece.hasRemaining()) {
            long at = offset + piece.position();
            if ((writing ? channel.write(piece, at) : channel.read(piece, at)) < 0) {
                throw new EOFException("the file was cut to " + at + " bytes or fewer while it was being read");
            }
        }
    }

    long size() throws IOException {
        return access(spareByte, 1, toReopen.contains(READ), () -> channel.size());
    }

    void setSize(long bytes) throws IOException {
        if (bytes > size()) {
            transfer(bytes - 1, ByteBuffer.allocate(1), true);
        } else {
            access(spareByte, 1, false, () -> channel.truncate(bytes).size());
        }
    }

    void sync() throws IOException {
        use(() -> {
            channel.force(true);
            return 0;
        });
    }

    /** Work on the channel that can be done twice. */
    interface Access {
        long run() throws IOException;
    }

    /**
     * Does work under one lock on a range of the file. A writer excludes all other atomic work there, and a reader excludes writers.
     * The work calls this disk's other methods.
     */
    long atomically(long offset, long bytes, boolean writing, Access work) throws IOException {
        turn.lock();
        try {
            long result;
            inAtomicWork = true;
            try {
                result = locks.holding(channel, offset, bytes, !writing && toReopen.contains(READ), work);
            } finally {
                inAtomicWork = false;
            }
            if (writing) {
                dropCache();
            }
            return result;
        } finally {
            turn.unlock();
        }
    }

    private long access(long offset, long bytes, boolean shared, Access work) throws IOException {
        turn.lock();
        try {
            if (inAtomicWork) {
                // An interrupt of this thread would close the channel, and so release the lock too early.
                return onAnotherThread(work);
            }
            return use(takesLocks() ? () -> locks.holding(channel, offset, bytes, shared, work) : work);
        } finally {
            turn.unlock();
        }
    }

    /** An interrupt closes a channel, but must not end a call. */
    private long use(Access work) throws IOException {
        boolean interrupted = Thread.interrupted();
        turn.lock();
        try {
            return work.run();
        } catch (ClosedChannelException e) {
            if (closed) {
                throw e;
            }
            if (!Objects.equals(identity, identityOf(path))) {
                throw new IOException("an interrupt has closed the file, and another has taken its name", e);
            }
            channel = FileChannel.open(path, toReopen);
            return onAnotherThread(work);
        } finally {
            turn.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** On the caller's, interrupts that come faster than the work is done would make it start again for ever. */
    private static long onAnotherThread(Access work) throws IOException {
        CompletableFuture<Long> result = new CompletableFuture<>();
        Runnable task = () -> {
            try {
                result.complete(work.run());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        };
        new Thread(task, "mpj-file").start();
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    @Override
    public void close() throws IOException {
        turn.lock();
        try {
            closed = true;
            locks.close(channel);
        } finally {
            turn.unlock();
        }
    }
}
