package org.mpj.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.Status;
import org.mpj.internal.bridge.Agreement;
import org.mpj.internal.bridge.Bridge;
import org.mpj.internal.memory.Data;
import org.mpj.internal.memory.Primitive;
import org.mpj.internal.memory.Signature;

/**
 * A file that all ranks of a communicator have open ({@code MPI_File}). It holds the data and nothing else: values are
 * little-endian, and a boolean is one byte. So it reads back on any number of ranks, and in any other program.
 *
 * <p>Each rank sees the file through its own {@linkplain #setView view}, at first the whole file. A <em>position</em> counts
 * the bytes of that view, and never its values as in C. Methods whose names end in {@code All} are collective, and merge the ranks' small pieces into
 * large reads and writes; when one returns, every rank's part of it is done.
 *
 * <p>A read that meets the end of the file returns a short count. A failure of the disk is an {@link MpjException}, in a
 * collective method on every rank. An interrupt ends no call. One rank's calls on one file take turns.
 */
public final class ParallelFile implements AutoCloseable {
    private final Communicator comm;
    private final Path path;
    private final Set<OpenOption> options;
    private final Disk disk;
    private final ReentrantLock lock = new ReentrantLock();

    private View view = new View(0, Bridge.get().map(Datatype.BYTE));
    private long position;
    private boolean closed;

    private ParallelFile(Communicator comm, Path path, Set<OpenOption> options, Disk disk) {
        this.comm = comm;
        this.path = path;
        this.options = options;
        this.disk = disk;
    }

    /**
     * Opens a file on all ranks ({@code MPI_File_open}). Collective. The path and the options, which are those of {@link FileChannel#open}, are
     * the same on every rank; none means {@code READ}. The file is created or truncated once. {@code APPEND} only puts the
     * first position at the end. With {@code DELETE_ON_CLOSE}, rank 0 deletes the file as it closes; so call {@link #sync()} first if
     * other ranks may still be using it.
     */
    public static ParallelFile open(Communicator comm, Path path, OpenOption... options) {
        Set<OpenOption> given = new HashSet<>(List.of(options));
        requireSame(
                comm,
                "open",
                path + " " + given.stream().map(String::valueOf).sorted().toList());
        if (!given.contains(WRITE) && !given.contains(APPEND) && !given.equals(Disk.withoutCreating(given))) {
            throw new IllegalArgumentException(
                    Bridge.get().message(comm, "open", "the options " + given + " need WRITE too"));
        }
        if (given.contains(APPEND) || !given.contains(WRITE)) {
            given.add(given.contains(APPEND) ? WRITE : READ);
        }
        Set<OpenOption> own = new HashSet<>(comm.rank() == 0 ? given : Disk.withoutCreating(given));
        own.removeAll(Set.of(APPEND, DELETE_ON_CLOSE));

        Communicator copy = comm.dup();
        copy.setName(path.toString());
        List<Disk> opened = new ArrayList<>();
        try {
            for (boolean turnOfRankZero : new boolean[] {true, false}) {
                together(copy, "open", () -> {
                    if (turnOfRankZero == (comm.rank() == 0)) {
                        opened.add(new Disk(path, own));
                    }
                });
            }
            ParallelFile file = new ParallelFile(copy, path, given, opened.get(0));
            if (given.contains(APPEND)) {
                together(copy, "open", () -> file.position = file.disk.size());
            }
            return file;
        } catch (RuntimeException e) {
            opened.forEach(disk -> release(copy, disk, e));
            copy.close();
            throw e;
        }
    }

    private static void requireSame(Communicator comm, String call, String arguments) {
        String problem = Agreement.disagreement(comm, arguments);
        if (problem != null) {
            throw new IllegalArgumentException(Bridge.get().message(comm, call, problem));
        }
    }

    private static void release(Communicator comm, Disk disk, RuntimeException failure) {
        try {
            alone(comm, "close", disk::close);
        } catch (MpjException e) {
            failure.addSuppressed(e);
        }
    }

    /**
     * Makes this rank see only the bytes that a layout covers, repeated from an offset on, and sets its position to 0
     * ({@code MPI_File_set_view}). The layout's values must follow each other in the file. It is local.
     */
    public void setView(long offsetBytes, Datatype<?> layoutInFile) {
        View next = new View(offsetBytes, Bridge.get().map(layoutInFile));
        locked(() -> {
            view = next;
            position = 0;
            return next;
        });
    }

    /** Where this rank's next read or write without a position starts ({@code MPI_File_get_position}). */
    public long position() {
        return locked(() -> position);
    }

    /** The position at which this rank's view meets the end of the file: how much there is to read through it. */
    public long end() {
        return locked(() -> view.bytesBefore(size()));
    }

    /** Sets the {@link #position()} ({@code MPI_File_seek}). */
    public void seek(long positionBytes) {
        locked(() -> position = view.range(positionBytes, 0).position());
    }

    /** Writes at a position ({@code MPI_File_write_at}). */
    public void writeAt(long positionBytes, Buf<?> data) {
        locked(() -> transfer("writeAt", positionBytes, data, true, false));
    }

    /** As {@link #writeAt}, collectively ({@code MPI_File_write_at_all}). */
    public void writeAtAll(long positionBytes, Buf<?> data) {
        locked(() -> transfer("writeAtAll", positionBytes, data, true, true));
    }

    /** Writes at this rank's position, and advances it ({@code MPI_File_write}). */
    public void write(Buf<?> data) {
        locked(() -> advance(transfer("write", position, data, true, false)));
    }

    /** As {@link #write}, collectively ({@code MPI_File_write_all}). */
    public void writeAll(Buf<?> data) {
        locked(() -> advance(transfer("writeAll", position, data, true, true)));
    }

    /** Reads from a position ({@code MPI_File_read_at}). The status tells how much there was. */
    public Status readAt(long positionBytes, Buf<?> into) {
        return locked(() -> transfer("readAt", positionBytes, into, false, false));
    }

    /** As {@link #readAt}, collectively ({@code MPI_File_read_at_all}). */
    public Status readAtAll(long positionBytes, Buf<?> into) {
        return locked(() -> transfer("readAtAll", positionBytes, into, false, true));
    }

    /** Reads from this rank's position, and advances it ({@code MPI_File_read}). */
    public Status read(Buf<?> into) {
        return locked(() -> advance(transfer("read", position, into, false, false)));
    }

    /** As {@link #read}, collectively ({@code MPI_File_read_all}). */
    public Status readAll(Buf<?> into) {
        return locked(() -> advance(transfer("readAll", position, into, false, true)));
    }

    /** The length of the whole file in bytes ({@code MPI_File_get_size}). */
    public long size() {
        return locked(() -> {
            long[] size = {0};
            alone(comm, "size", () -> size[0] = disk.size());
            return size[0];
        });
    }

    /** Cuts the file, or extends it with zeros ({@code MPI_File_set_size}). Collective. */
    public void setSize(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException(Bridge.get().message(comm, "setSize", "the size is negative: " + bytes));
        }
        locked(() -> {
            require("setSize", WRITE);
            requireSame(comm, "setSize", Long.toString(bytes));
            together(comm, "setSize", comm.rank() == 0 ? () -> disk.setSize(bytes) : () -> {});
            return bytes;
        });
    }

    /** Puts all that the ranks have written on the device, where all of them can read it ({@code MPI_File_sync}). Collective. */
    public void sync() {
        locked(() -> {
            together(comm, "sync", disk::sync);
            return this;
        });
    }

    /**
     * Closes the file ({@code MPI_File_close}). Every rank calls it, and a second call does nothing. It waits for no other
     * rank, since that would hang a rank that is closing because of an exception; {@link #sync()} does wait.
     */
    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                comm.close();
                alone(comm, "close", () -> {
                    disk.close();
                    if (options.contains(DELETE_ON_CLOSE) && comm.rank() == 0) {
                        Files.deleteIfExists(path);
                    }
                });
            }
        } finally {
            lock.unlock();
        }
    }

    private Status advance(Status moved) {
        position += moved.bytes();
        return moved;
    }

    private Status transfer(String call, long from, Buf<?> buf, boolean writing, boolean collective) {
        require(call, writing ? WRITE : READ);
        Data data = Bridge.get().data(buf, !writing);
        View.Range[] range = {view.range(from, data)};
        Work clip = () -> range[0] = writing ? range[0] : withinFile(range[0], data);
        if (!collective) {
            alone(comm, call, clip);
            alone(comm, call, () -> disk.transfer(range[0], data, writing));
        } else {
            boolean merge = agreeToMerge(call, range[0], writing);
            if (!writing) {
                together(comm, call, clip);
            }
            TwoPhase merged = new TwoPhase(comm, call, disk, range[0], data, writing);
            together(comm, call, merge ? merged::run : () -> disk.transfer(range[0], data, writing));
        }
        return Bridge.get().status(data, range[0].bytes());
    }

    /** Collective, so it also waits for what the other ranks have written before. */
    private boolean agreeToMerge(String call, View.Range range, boolean writing) {
        boolean[] anyRank = {
            writing, !writing, TwoPhase.isWorthwhile(range, Bridge.get().smallPieceBytes(comm))
        };
        comm.allreduce(Buf.of(anyRank), Op.LOR);
        if (anyRank[0] && anyRank[1]) {
            throw new MpjException(Bridge.get().message(comm, call, "some ranks read while others write"));
        }
        return anyRank[2] && comm.size() > 1;
    }

    /** The part of a range that the file has, in whole values. */
    private View.Range withinFile(View.Range range, Data data) {
        long bytes = range.bytesBefore(disk.size());
        Primitive type = Signature.uniformType(data.signature(0, data.bytes()));
        return range.first(type == null ? bytes : bytes - bytes % type.bytes());
    }

    private void require(String call, OpenOption option) {
        if (!options.contains(option)) {
            throw new IllegalStateException(Bridge.get().message(comm, call, "the file was opened without " + option));
        }
    }

    private <T> T locked(Supplier<T> call) {
        lock.lock();
        try {
            if (closed) {
                throw new IllegalStateException(Bridge.get().message(comm, "a call", "the file has been closed"));
            }
            return call.get();
        } finally {
            lock.unlock();
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void alone(Communicator comm, String call, Work work) {
        IOException failure = attempt(work);
        if (failure != null) {
            throw new MpjException(Bridge.get().message(comm, call, failure.toString()), failure);
        }
    }

    /** Collective. If the work fails on any rank, all throw. */
    private static void together(Communicator comm, String call, Work work) {
        IOException failure = attempt(work);
        String problem = Agreement.firstProblem(
                comm, failure == null ? null : "it failed on rank " + comm.rank() + ": " + failure);
        if (failure != null) {
            throw new MpjException(Bridge.get().message(comm, call, failure.toString()), failure);
        }
        if (problem != null) {
            throw new MpjException(Bridge.get().message(comm, call, problem));
        }
    }

    private static @Nullable IOException attempt(Work work) {
        try {
            work.run();
            return null;
        } catch (IOException e) {
            return e;
        } catch (UncheckedIOException e) {
            return e.getCause();
        }
    }
}
