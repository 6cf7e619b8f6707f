package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.io.ParallelFile;

/**
 * A file that all ranks have open. Offsets count the view's elementary type. The nonblocking calls, and the first half of a
 * split one, do all the work. The nonblocking calls are local; any other collective call that fails on one
 * rank throws on every rank.
 */
public final class File {
    private final Communicator comm;
    private final FileCalls calls;
    private final ParallelFile file;
    private final FilePointer shared;
    private final int mode;
    private Info info;
    private Errhandler errhandler = Errhandler.RETURN;
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");
    private long unit = 1;
    private @Nullable Status begun;

    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        this.mode = amode;
        this.info = Info.copy(info);
        this.comm = errhandler.call(() -> (Communicator) comm.comm().dup());
        this.calls = new FileCalls(this.comm);
        try {
            Communicator ranks = this.comm;
            FileCalls opening = calls;
            this.file = errhandler.call(() -> FileModes.open(ranks, opening, filename, amode));
            this.shared = errhandler.call(this::sharePosition);
        } catch (Throwable e) {
            this.comm.close();
            throw e;
        }
    }

    /** The shared pointer starts where each rank's own does. */
    private FilePointer sharePosition() {
        try {
            FilePointer pointer = new FilePointer(comm);
            pointer.moveTo(file.position());
            return pointer;
        } catch (Throwable e) {
            file.close();
            throw e;
        }
    }

    /** Returns once every rank has closed it. If the ranks disagree, it closes this rank's end and throws. */
    public void close() throws MPIException {
        errhandler.call(() -> calls.exclusively(() -> {
            try (comm;
                    shared;
                    file) {
                calls.agree("close", () -> this);
                return calls.agree("close", () -> {
                    file.close();
                    return this;
                });
            }
        }));
    }

    /** A collective call. {@code check} checks this rank's arguments, and returns the rest of the call. */
    private <T> T collectively(String method, Errhandler.Call<Errhandler.Call<T>> check) throws MPIException {
        return errhandler.call(
                () -> calls.exclusively(() -> calls.agree(method, check).run()));
    }

    /** A collective call that leaves all checks to the {@link ParallelFile}. */
    private void runCollectively(String method, Errhandler.Action action) throws MPIException {
        collectively(method, () -> () -> {
            action.run();
            return this;
        });
    }

    public static void delete(String filename) throws MPIException {
        Errhandler.RETURN.run(() -> Files.delete(Path.of(filename)));
    }

    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    public void setSize(long size) throws MPIException {
        runCollectively("setSize", () -> file.setSize(size));
    }

    /** Extends the file, but reserves no space. */
    public void preallocate(long size) throws MPIException {
        runCollectively("preallocate", () -> {
            // Only now have all ranks finished their earlier writes.
            long longest = calls.agree("preallocate", () -> Math.max(size, file.size()));
            file.setSize(comm.allreduce(longest, org.mpj.Op.MAX));
        });
    }

    public long getSize() throws MPIException {
        return errhandler.call(file::size);
    }

    public void sync() throws MPIException {
        runCollectively("sync", file::sync);
    }

    public void setAtomicity(boolean atomicity) throws MPIException {
        runCollectively("setAtomicity", () -> {
            requireSame(atomicity ? 1 : 0, "some ranks turn atomic mode on, and others off");
            file.setAtomic(atomicity);
        });
    }

    /** Collective. */
    private void requireSame(long value, String problem) throws MPIException {
        long[] highest = {value, -value};
        comm.allreduce(Buf.of(highest), org.mpj.Op.MAX);
        MPIException.require(highest[0] == -highest[1], MPI.ERR_NOT_SAME, problem);
    }

    public boolean getAtomicity() throws MPIException {
        return errhandler.call(file::isAtomic);
    }

    public Group getGroup() throws MPIException {
        return new Group(comm.group());
    }

    public int getAMode() throws MPIException {
        return mode;
    }

    public void setInfo(Info hints) throws MPIException {
        info = Info.copy(hints);
    }

    public Info getInfo() throws MPIException {
        return Info.copy(info);
    }

    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        collectively("setView", () -> {
            MPIException.require(
                    disp != MPI.DISPLACEMENT_CURRENT || (mode & MPI.MODE_SEQUENTIAL) != 0,
                    MPI.ERR_ARG,
                    "DISPLACEMENT_CURRENT is for a file with MODE_SEQUENTIAL");
            MPIException.require(
                    List.of("native", "internal").contains(datarep.toLowerCase(Locale.ROOT)),
                    MPI.ERR_UNSUPPORTED_DATAREP,
                    "files are \"native\", not " + datarep);
            long etypeBytes = etype.layout().sizeBytes();
            MPIException.require(etypeBytes > 0, MPI.ERR_TYPE, "the elementary type is empty");
            return () -> {
                // Only now have all ranks stopped moving the shared pointer.
                calls.agree("setView", () -> {
                    long start = disp == MPI.DISPLACEMENT_CURRENT ? file.byteOffset(shared.position()) : disp;
                    file.setView(start, filetype.layout());
                    unit = etypeBytes;
                    view = new FileView(start, etype, filetype, datarep);
                    return this;
                });
                shared.moveTo(0);
                return this;
            };
        });
    }

    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info hints) throws MPIException {
        setView(disp, etype, filetype, datarep);
    }

    public FileView getView() {
        return view;
    }

    public int getTypeExtent(Datatype type) throws MPIException {
        return type.getExtent();
    }

    public long getPosition() throws MPIException {
        return errhandler.call(() -> file.position() / unit);
    }

    public void seek(long offset, int whence) throws MPIException {
        errhandler.run(() -> file.seek(sought(offset, whence, file.position())));
    }

    public long getPositionShared() throws MPIException {
        return errhandler.call(() -> shared.position() / unit);
    }

    public void seekShared(long offset, int whence) throws MPIException {
        runCollectively("seekShared", () -> {
            long position = calls.agree("seekShared", () -> sought(offset, whence, shared.position()));
            requireSame(position, "the ranks seek different positions");
            shared.moveTo(position);
        });
    }

    private long sought(long offset, int whence, long currentBytes) throws MPIException {
        long position = bytes(offset)
                + switch (whence) {
                    case MPI.SEEK_SET -> 0;
                    case MPI.SEEK_CUR -> currentBytes;
                    case MPI.SEEK_END -> (file.end() + unit - 1) / unit * unit; // the file may end within an item
                    default -> throw new MPIException(MPI.ERR_ARG, "there is no such way to seek: " + whence);
                };
        MPIException.require(position >= 0, MPI.ERR_ARG, "the position is negative: " + position / unit);
        return position;
    }

    public long getByteOffset(long offset) throws MPIException {
        return errhandler.call(() -> file.byteOffset(bytes(offset)));
    }

    private long bytes(long offset) {
        if (offset > Long.MAX_VALUE / unit || offset < Long.MIN_VALUE / unit) {
            throw new IllegalArgumentException("the offset " + offset + " lies beyond the longest file");
        }
        return offset * unit;
    }

    private Status reading(@Nullable Object buf, int count, Datatype type, Function<Buf<?>, org.mpj.Status> how)
            throws MPIException {
        return new Status(errhandler.call(() -> how.apply(Memory.view(buf, count, type))));
    }

    private Status writing(@Nullable Object buf, int count, Datatype type, Consumer<Buf<?>> how) throws MPIException {
        return errhandler.call(() -> written(Memory.view(buf, count, type), how));
    }

    private static Status written(Buf<?> data, Consumer<Buf<?>> how) {
        how.accept(data);
        return new Status(data.sizeBytes());
    }

    private static Request done(Status status) {
        return new Request(new Request.Run(status));
    }

    private Status end() throws MPIException {
        Status status = begun;
        begun = null;
        errhandler.run(() -> MPIException.require(status != null, MPI.ERR_REQUEST, "no split call has begun"));
        return requireNonNull(status);
    }

    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return reading(buf, count, type, data -> file.readAt(bytes(offset), data));
    }

    public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(readAt(offset, buf, count, type));
    }

    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("readAtAll", () -> {
            long position = bytes(offset);
            Buf<?> into = Memory.view(buf, count, type);
            return () -> new Status(file.readAtAll(position, into));
        });
    }

    public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(readAt(offset, buf, count, type));
    }

    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readAtAll(offset, buf, count, type);
    }

    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return reading(buf, count, type, file::read);
    }

    public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(read(buf, count, type));
    }

    public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("readAll", () -> {
            Buf<?> into = Memory.view(buf, count, type);
            return () -> new Status(file.readAll(into));
        });
    }

    public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(read(buf, count, type));
    }

    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readAll(buf, count, type);
    }

    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return writing(buf, count, type, data -> file.writeAt(bytes(offset), data));
    }

    public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(writeAt(offset, buf, count, type));
    }

    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("writeAtAll", () -> {
            long position = bytes(offset);
            Buf<?> data = Memory.view(buf, count, type);
            return () -> written(data, all -> file.writeAtAll(position, all));
        });
    }

    public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(writeAt(offset, buf, count, type));
    }

    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeAtAll(offset, buf, count, type);
    }

    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return writing(buf, count, type, file::write);
    }

    public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(write(buf, count, type));
    }

    public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("writeAll", () -> {
            Buf<?> data = Memory.view(buf, count, type);
            return () -> written(data, file::writeAll);
        });
    }

    public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(write(buf, count, type));
    }

    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeAll(buf, count, type);
    }

    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    /** Checks the mode too, since the library would do so only after the shared pointer has moved. */
    private Buf<?> forShared(@Nullable Object buf, int count, Datatype type, boolean writing) throws MPIException {
        MPIException.require(!writing || (mode & MPI.MODE_RDONLY) == 0, MPI.ERR_READ_ONLY, "the file is RDONLY");
        MPIException.require(writing || (mode & MPI.MODE_WRONLY) == 0, MPI.ERR_ACCESS, "the file is WRONLY");
        Buf<?> data = Memory.view(buf, count, type);
        MPIException.require(
                data.sizeBytes() % unit == 0,
                MPI.ERR_TYPE,
                "the data ends within an item of the view's elementary type");
        return data;
    }

    /** The shared pointer advances by the whole count, even if the file ends sooner. */
    public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return errhandler.call(() -> {
            Buf<?> into = forShared(buf, count, type, false);
            return new Status(file.readAt(shared.take(into.sizeBytes()), into));
        });
    }

    public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(readShared(buf, count, type));
    }

    public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("readOrdered", () -> {
            Buf<?> into = forShared(buf, count, type, false);
            return () -> new Status(file.readAtAll(shared.takeInOrder(into.sizeBytes()), into));
        });
    }

    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = readOrdered(buf, count, type);
    }

    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return errhandler.call(() ->
                written(forShared(buf, count, type, true), data -> file.writeAt(shared.take(data.sizeBytes()), data)));
    }

    public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return done(writeShared(buf, count, type));
    }

    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return collectively("writeOrdered", () -> {
            Buf<?> data = forShared(buf, count, type, true);
            return () -> written(data, own -> file.writeAtAll(shared.takeInOrder(own.sizeBytes()), own));
        });
    }

    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        begun = writeOrdered(buf, count, type);
    }

    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return end();
    }

    public void setErrhandler(Errhandler handler) throws MPIException {
        errhandler = requireNonNull(handler, "handler");
    }

    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }
}
