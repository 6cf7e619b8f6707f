package org.mpj.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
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
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Status;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.Problems;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.profile.Profiler;

/**
 * A file that all ranks of a communicator have open ({@code MPI_File}). It holds the data and nothing else: values are
 * little-endian, and a boolean is one byte. So it reads back on any number of ranks, and in any other program.
 *
 * <p>Each rank sees the file through its own {@linkplain #setView view}, at first the whole file. A <em>position</em> counts
 * the bytes of that view, and never its values as in C. Methods whose names end in {@code All} are collective, and merge the ranks' small pieces into
 * large reads and writes; when one returns, every rank's part of it is done.
 *
 * <p>A read that meets the end of the file returns a short count, but {@link #readFully} and {@link #readFullyAll} throw. A failure of the disk is an {@link MpjException}. An interrupt
 * ends no call.
 *
 * <p>A collective method succeeds on every rank or throws on every rank. That holds if the disk fails, if one rank's arguments are refused, and if
 * the ranks call different methods; the file stays usable.
 *
 * <p>One rank's threads take turns at the file, but only one at a time may be in a collective method. A second gets an {@link
 * IllegalStateException}, and from then on the file's collective methods throw on every rank.
 *
 * <p>On NFS, and on any other filesystem that is not known to keep its hosts' caches coherent, each read and write holds a byte-range
 * lock. There {@link #open} fails if the mount refuses locks, and a call waits for another process's lock on its bytes.
 */
public final class ParallelFile implements AutoCloseable {
    private final Communicator comm;
    private final Lockstep lockstep;
    private final Path path;
    private final Set<OpenOption> options;
    private final Disk disk;

    /**
     * Held by the calls that use the position, by collective ones, and by {@code close}. The others do without it, since the
     * rank that a collective call waits for may be waiting for them.
     */
    private final ReentrantLock lock = new ReentrantLock();

    private volatile View view = new View(0, Handles.map(Datatype.BYTE));
    private long position;
    private volatile boolean atomic;
    private volatile boolean closed;

    private ParallelFile(Communicator comm, Lockstep lockstep, Path path, Set<OpenOption> options, Disk disk) {
        this.comm = comm;
        this.lockstep = lockstep;
        this.path = path;
        this.options = options;
        this.disk = disk;
    }

    /**
     * Opens a file on all ranks ({@code MPI_File_open}). Collective. The path and the options, which are those of {@link FileChannel#open}, are
     * the same on every rank; none means {@code READ}. The file is created or truncated once. {@code APPEND} only puts the
     * first position at the end. With {@code DELETE_ON_CLOSE}, rank 0 deletes the file as it closes; so call {@link #sync()} first if
     * other ranks may still be using it, or their calls may throw.
     */
    public static ParallelFile open(Communicator comm, Path path, OpenOption... options) {
        Communicator copy = comm.dup();
        List<Closeable> undo = new ArrayList<>();
        try {
            copy.setName(String.valueOf(path));
            Lockstep lockstep = new Lockstep(copy);
            return openInTurn(copy, lockstep, path, agreeOnOptions(copy, lockstep, path, options), undo);
        } catch (Throwable e) {
            undo.add(copy::close);
            for (Closeable each : undo) {
                try {
                    each.close();
                } catch (IOException | RuntimeException also) {
                    e.addSuppressed(also);
                }
            }
            throw e;
        }
    }

    /** Returns the options with the {@code READ} or {@code WRITE} that they imply. */
    private static Set<OpenOption> agreeOnOptions(
            Communicator comm, Lockstep lockstep, Path path, OpenOption[] options) {
        Set<OpenOption> given = new HashSet<>();
        lockstep.step("open", () -> {
            requireNonNull(path, "path");
            given.addAll(List.of(options));
        });
        String problem = Problems.disagreement(
                Handles.state(comm),
                path + " " + given.stream().map(String::valueOf).sorted().toList());
        if (problem != null) {
            throw badArgument(comm, "open", problem);
        }
        if (!given.contains(WRITE) && !given.contains(APPEND) && !given.equals(Disk.withoutCreating(given))) {
            throw badArgument(comm, "open", "the options " + given + " need WRITE too");
        }
        if (given.contains(APPEND) || !given.contains(WRITE)) {
            given.add(given.contains(APPEND) ? WRITE : READ);
        }
        return given;
    }

    /** Rank 0 goes first, and alone creates or truncates. {@code undo} gets what must be done if the opening fails. */
    private static ParallelFile openInTurn(
            Communicator comm, Lockstep lockstep, Path path, Set<OpenOption> options, List<Closeable> undo) {
        Set<OpenOption> own = new HashSet<>(comm.rank() == 0 ? options : Disk.withoutCreating(options));
        own.removeAll(Set.of(APPEND, DELETE_ON_CLOSE));
        ParallelFile[] opened = new ParallelFile[1];
        long[] inodeOfRankZero = new long[2];
        Lockstep.Work open = () -> {
            Disk disk = Disk.open(path, own);
            undo.add(disk);
            if (own.contains(CREATE_NEW)) {
                undo.add(() -> Files.deleteIfExists(path));
            }
            opened[0] = new ParallelFile(comm, lockstep, path, options, disk);
            // This is also the first lock, which a mount may refuse.
            long size = disk.size();
            opened[0].position = options.contains(APPEND) ? size : 0;
        };
        lockstep.step("open", () -> {
            if (comm.rank() == 0) {
                open.run();
                System.arraycopy(opened[0].disk.typeAndInode(), 0, inodeOfRankZero, 0, inodeOfRankZero.length);
            }
        });
        comm.bcast(Buf.of(inodeOfRankZero), 0);
        lockstep.step("open", () -> {
            if (comm.rank() != 0) {
                open.run();
                opened[0].requireSameFile(inodeOfRankZero);
            }
        });
        return opened[0];
    }

    /** Ranks that only read may each have a copy. */
    private void requireSameFile(long[] ofRankZero) throws IOException {
        long[] own = disk.typeAndInode();
        if (options.contains(WRITE) && own[0] == ofRankZero[0] && own[1] != ofRankZero[1]) {
            throw new IOException(path.toAbsolutePath()
                    + " is not the file that rank 0 has opened; to write, all ranks need a folder that they share");
        }
    }

    private static IllegalArgumentException badArgument(Communicator comm, String call, String problem) {
        return new IllegalArgumentException(Handles.state(comm).message(call, problem));
    }

    /**
     * Makes this rank see only the bytes that a layout covers, repeated from an offset on, and sets its position to 0
     * ({@code MPI_File_set_view}). The layout's values must follow each other in the file. It is local.
     */
    public void setView(long offsetBytes, Datatype<?> layoutInFile) {
        View next = new View(offsetBytes, Handles.map(layoutInFile));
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
        return view.bytesBefore(size());
    }

    /**
     * Where a position of this rank's view lies in the file, in bytes from the file's start ({@code MPI_File_get_byte_offset}).
     *
     * @throws IllegalArgumentException if the position is negative, or the view is empty
     */
    public long byteOffset(long positionBytes) {
        requireOpen();
        return view.offsetOf(positionBytes);
    }

    /** Sets the {@link #position()} ({@code MPI_File_seek}). */
    public void seek(long positionBytes) {
        locked(() -> position = view.range(positionBytes, 0).position());
    }

    /** Writes at a position ({@code MPI_File_write_at}). */
    public void writeAt(long positionBytes, Buf<?> data) {
        transfer("writeAt", positionBytes, data, Kind.WRITE);
    }

    /** As {@link #writeAt}, collectively ({@code MPI_File_write_at_all}). */
    public void writeAtAll(long positionBytes, Buf<?> data) {
        collectively("writeAtAll", () -> transferAll("writeAtAll", positionBytes, data, Kind.WRITE));
    }

    /** Writes at this rank's position, and advances it ({@code MPI_File_write}). */
    public void write(Buf<?> data) {
        locked(() -> advance(transfer("write", position, data, Kind.WRITE)));
    }

    /** As {@link #write}, collectively ({@code MPI_File_write_all}). */
    public void writeAll(Buf<?> data) {
        collectively("writeAll", () -> advance(transferAll("writeAll", position, data, Kind.WRITE)));
    }

    /** Reads from a position ({@code MPI_File_read_at}). The status tells how much there was. */
    public Status readAt(long positionBytes, Buf<?> into) {
        return transfer("readAt", positionBytes, into, Kind.READ);
    }

    /** As {@link #readAt}, collectively ({@code MPI_File_read_at_all}). */
    public Status readAtAll(long positionBytes, Buf<?> into) {
        return collectively("readAtAll", () -> transferAll("readAtAll", positionBytes, into, Kind.READ));
    }

    /** Reads from this rank's position, and advances it ({@code MPI_File_read}). */
    public Status read(Buf<?> into) {
        return locked(() -> advance(transfer("read", position, into, Kind.READ)));
    }

    /** As {@link #read}, collectively ({@code MPI_File_read_all}). */
    public Status readAll(Buf<?> into) {
        return collectively("readAll", () -> advance(transferAll("readAll", position, into, Kind.READ)));
    }

    /**
     * As {@link #read}, but it fills the buffer or throws.
     *
     * @throws MpjException with an {@link EOFException} as its cause, if the file ends too soon. Then nothing is read, and the position stays
     */
    public void readFully(Buf<?> into) {
        locked(() -> advance(transfer("readFully", position, into, Kind.READ_FULLY)));
    }

    /** As {@link #readFully}, collectively. If the file ends too soon for any rank, none reads and all throw; the others quote that rank. */
    public void readFullyAll(Buf<?> into) {
        collectively("readFullyAll", () -> advance(transferAll("readFullyAll", position, into, Kind.READ_FULLY)));
    }

    /** The length of the whole file in bytes ({@code MPI_File_get_size}). */
    public long size() {
        requireOpen();
        try {
            return onWholeFile(false, disk::size);
        } catch (IOException e) {
            throw failure("size", e);
        }
    }

    /** Cuts the file, or extends it with zeros ({@code MPI_File_set_size}). Collective. */
    public void setSize(long bytes) {
        collectively("setSize", () -> {
            lockstep.step("setSize", () -> {
                if (bytes < 0) {
                    throw badArgument(comm, "setSize", "the size is negative: " + bytes);
                }
                require("setSize", WRITE);
            });
            String problem = Problems.disagreement(Handles.state(comm), Long.toString(bytes));
            lockstep.step("setSize", () -> {
                if (problem != null) {
                    throw badArgument(comm, "setSize", problem);
                }
                if (comm.rank() == 0) {
                    onWholeFile(true, () -> {
                        disk.setSize(bytes);
                        return bytes;
                    });
                }
            });
            return this;
        });
    }

    private long onWholeFile(boolean writing, Disk.Access work) throws IOException {
        return atomic ? disk.atomically(0, View.LONGEST_FILE, writing, work) : work.run();
    }

    /**
     * Turns atomic mode on or off ({@code MPI_File_set_atomicity}). Collective, with the same value on every rank. It is off at first.
     *
     * <p>In atomic mode, each rank's read or write takes effect as a whole, however many pieces its view has, and other ranks see a write
     * without a {@link #sync()}. Each call holds a byte-range lock from its first byte to its last, and collective calls merge nothing.
     * Such locks belong to the process: a program that closes another channel or stream of the file during a call releases that call's lock.
     *
     * @throws MpjException if the mount refuses locks
     */
    public void setAtomic(boolean on) {
        collectively("setAtomic", () -> {
            lockstep.step("setAtomic", () -> {
                if (on) {
                    disk.atomically(0, View.LONGEST_FILE, false, () -> 0); // the mount may refuse the lock
                }
            });
            String problem = Problems.disagreement(Handles.state(comm), Boolean.toString(on));
            lockstep.step("setAtomic", () -> {
                if (problem != null) {
                    throw badArgument(comm, "setAtomic", problem);
                }
            });
            atomic = on;
            return this;
        });
    }

    /** Whether the file is in {@linkplain #setAtomic atomic mode} ({@code MPI_File_get_atomicity}). */
    public boolean isAtomic() {
        requireOpen();
        return atomic;
    }

    /** Puts all that the ranks have written on the device, where all of them can read it ({@code MPI_File_sync}). Collective. */
    public void sync() {
        collectively("sync", () -> {
            lockstep.step("sync", disk::sync);
            return this;
        });
    }

    /**
     * Closes the file ({@code MPI_File_close}). Every rank calls it, and a second call does nothing. It does not wait
     * for the other ranks, because a rank that is closing the file after an exception would then hang. To wait for
     * them, call {@link #sync()} first.
     */
    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                closed = true;
                boolean deletes = options.contains(DELETE_ON_CLOSE) && comm.rank() == 0;
                Closeable deletion = deletes ? () -> Files.deleteIfExists(path) : () -> {};
                try (comm;
                        deletion) {
                    disk.close();
                }
            }
        } catch (IOException e) {
            throw failure("close", e);
        } finally {
            lock.unlock();
        }
    }

    private Status advance(Status moved) {
        position += moved.bytes();
        return moved;
    }

    private Status transfer(String call, long from, Buf<?> buf, Kind kind) {
        requireOpen();
        Transfer transfer = new Transfer(call, from, buf, kind);
        try {
            if (atomic) {
                transfer.runAtomically();
            } else {
                transfer.stopAtEndOfFile();
                transfer.run();
            }
        } catch (IOException e) {
            throw failure(call, e);
        }
        Profiler.addBytes(transfer.range.bytes());
        return transfer.status();
    }

    private Status transferAll(String call, long from, Buf<?> buf, Kind kind) {
        Transfer[] checked = new Transfer[1];
        boolean merge = lockstep.anyRank(call, () -> {
            checked[0] = new Transfer(call, from, buf, kind);
            return checked[0].paysToMerge();
        });
        Transfer transfer = checked[0];
        if (!transfer.writing) {
            // Only after the first step have all ranks finished their earlier writes.
            lockstep.step(call, transfer::stopAtEndOfFile);
        }
        if (merge) {
            IOException failure = new TwoPhase(comm, call, disk, transfer.range, transfer.data, transfer.writing).run();
            lockstep.step(call, () -> {
                if (failure != null) {
                    throw failure;
                }
            });
        } else {
            lockstep.step(call, atomic ? transfer::runAtomically : transfer::run);
        }
        Profiler.addBytes(transfer.range.bytes());
        return transfer.status();
    }

    private enum Kind {
        READ,
        READ_FULLY,
        WRITE
    }

    /** This rank's part of a read or write. */
    private final class Transfer {
        final Data data;
        final boolean writing;
        final boolean mayBeShort;
        final View.Range wanted;

        /** What is moved: the part of the wanted range that the file has. */
        View.Range range;

        /** Checks the arguments. */
        Transfer(String call, long from, Buf<?> buf, Kind kind) {
            this.writing = kind == Kind.WRITE;
            this.mayBeShort = kind == Kind.READ;
            require(call, writing ? WRITE : READ);
            this.data = writing ? Handles.data(buf) : Handles.data(buf).writable();
            this.wanted = view.range(from, data);
            this.range = wanted;
        }

        boolean paysToMerge() {
            long smallPieceBytes = Handles.state(comm).config.smallPieceBytes();
            return comm.size() > 1
                    && !atomic
                    && TwoPhase.isWorthwhile(range, writing && disk.takesLocks() ? Long.MAX_VALUE : smallPieceBytes);
        }

        /** Shortens a read to the whole values that the file has, or throws if it must be full. */
        void stopAtEndOfFile() throws IOException {
            if (!writing) {
                long fileBytes = disk.size();
                long bytes = wanted.bytesBefore(fileBytes);
                if (bytes < data.bytes() && !mayBeShort) {
                    throw new EOFException("the buffer needs " + data.describe() + " from position " + range.position()
                            + ", but the file has only " + bytes + " of those " + data.bytes()
                            + " bytes; it ends at byte " + fileBytes);
                }
                while (bytes > 0 && bytes < data.bytes() && cutsValue(bytes)) {
                    bytes--;
                }
                range = wanted.first(bytes);
            }
        }

        /** Whether the byte at an index of the data belongs to the same value as the byte before it. */
        private boolean cutsValue(long index) {
            long before = data.signature(0, index);
            long with = data.signature(0, index + 1);
            Primitive type = Signature.uniformType(with);
            // The signature of mixed types counts their values, so it changes with each new one.
            return type == null ? with == before : index % type.bytes() != 0;
        }

        void run() throws IOException {
            disk.transfer(range, data, writing);
        }

        /** A read looks for the end of the file under the lock too, or it could get the first part of a write that extends it. */
        void runAtomically() throws IOException {
            if (wanted.bytes() > 0) {
                long first = wanted.offsetOf(0);
                disk.atomically(first, wanted.offsetOf(wanted.bytes() - 1) + 1 - first, writing, () -> {
                    stopAtEndOfFile();
                    run();
                    return 0;
                });
            }
        }

        Status status() {
            return Handles.status(new Envelope.Copy(
                    Comm.ANY_SOURCE, Comm.ANY_TAG, data.signature(0, range.bytes()), range.bytes(), false));
        }
    }

    private void require(String call, OpenOption option) {
        if (!options.contains(option)) {
            throw new IllegalStateException(Handles.state(comm).message(call, "the file was opened without " + option));
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException(Handles.state(comm).message("a call", "the file has been closed"));
        }
    }

    private <T> T locked(Supplier<T> call) {
        lock.lock();
        try {
            requireOpen();
            return call.get();
        } finally {
            lock.unlock();
        }
    }

    private <T> T collectively(String call, Supplier<T> steps) {
        return lockstep.call(call, () -> locked(steps));
    }

    private MpjException failure(String call, IOException cause) {
        return new MpjException(Handles.state(comm).message(call, cause.toString()), cause);
    }
}
