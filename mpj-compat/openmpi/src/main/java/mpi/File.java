package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.io.ParallelFile;

/**
 * A file that all ranks have open. Offsets count the view's elementary type. The nonblocking calls, and the first half of a
 * split one, do all the work. {@code setView} and the nonblocking calls are local; any other collective call that fails on one
 * rank throws on every rank.
 */
public final class File {
    private final Communicator comm;
    private final FileCalls calls;
    private final ParallelFile file;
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
            this.file = errhandler.call(() -> open(ranks, opening, filename, amode));
        } catch (Throwable e) {
            this.comm.close();
            throw e;
        }
    }

    private static ParallelFile open(Communicator comm, FileCalls calls, String filename, int amode)
            throws MPIException {
        Path path = calls.agree("File", () -> Path.of(filename));
        OpenOption[] options = calls.agree("File", () -> options(amode));
        // Every rank learns that it has failed, but only some the class of the error.
        return calls.agree("File", () -> {
            ParallelFile file = ParallelFile.open(comm, path, options);
            if ((amode & MPI.MODE_RDONLY) != 0 && (amode & MPI.MODE_APPEND) != 0) {
                file.seek(file.end());
            }
            return file;
        });
    }

    private static OpenOption[] options(int amode) throws MPIException {
        MPIException.require(
                Integer.bitCount(amode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) == 1,
                MPI.ERR_AMODE,
                "the mode needs one of RDONLY, WRONLY and RDWR");
        // APPEND would open it for writing.
        int append = (amode & MPI.MODE_RDONLY) != 0 ? 0 : MPI.MODE_APPEND;
        Map<OpenOption, Integer> bits = Map.of(
                StandardOpenOption.READ,
                MPI.MODE_RDONLY | MPI.MODE_RDWR,
                StandardOpenOption.WRITE,
                MPI.MODE_WRONLY | MPI.MODE_RDWR,
                StandardOpenOption.CREATE,
                MPI.MODE_CREATE,
                StandardOpenOption.CREATE_NEW,
                MPI.MODE_EXCL,
                StandardOpenOption.APPEND,
                append,
                StandardOpenOption.DELETE_ON_CLOSE,
                MPI.MODE_DELETE_ON_CLOSE);
        return bits.entrySet().stream()
                .filter(option -> (amode & option.getValue()) != 0)
                .map(Map.Entry::getKey)
                .toArray(OpenOption[]::new);
    }

    /** Returns once every rank has closed it. If the ranks disagree, it closes this rank's end and throws. */
    public void close() throws MPIException {
        errhandler.call(() -> calls.exclusively(() -> {
            try (comm;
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
                () -> calls.exclusively(() -> calls.agree(method, check).make()));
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
        errhandler.run(() -> {
            MPIException.require(
                    List.of("native", "internal").contains(datarep.toLowerCase(Locale.ROOT)),
                    MPI.ERR_UNSUPPORTED_DATAREP,
                    "files are \"native\", not " + datarep);
            long etypeBytes = etype.layout().sizeBytes();
            MPIException.require(etypeBytes > 0, MPI.ERR_TYPE, "the elementary type is empty");
            file.setView(disp, filetype.layout());
            unit = etypeBytes;
            view = new FileView(disp, etype, filetype, datarep);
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
        errhandler.run(() -> file.seek(bytes(offset)
                + switch (whence) {
                    case MPI.SEEK_SET -> 0;
                    case MPI.SEEK_CUR -> file.position();
                    case MPI.SEEK_END -> file.end();
                    default -> throw new MPIException(MPI.ERR_ARG, "there is no such way to seek: " + whence);
                }));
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
