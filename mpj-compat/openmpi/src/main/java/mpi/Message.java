package mpi;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has reserved. */
public final class Message {
    private org.mpj.@Nullable Message reserved;
    private Errhandler errhandler = Errhandler.ofTheWorld();

    public boolean isNull() {
        return reserved == null;
    }

    public boolean isNoProc() {
        return reserved != null && reserved.status().source() == MPI.PROC_NULL;
    }

    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        errhandler = comm.errhandler;
        reserved = comm.call(() -> comm.checked(source, tag).mprobe(source, tag));
        return new Status(reserved.status());
    }

    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        errhandler = comm.errhandler;
        reserved =
                comm.call(() -> comm.checked(source, tag).improbe(source, tag)).orElse(null);
        return reserved == null ? null : new Status(reserved.status());
    }

    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return start(buf, count, type).waitStatus();
    }

    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(buf, count, type);
    }

    private Request start(@Nullable Object buf, int count, Datatype type) throws MPIException {
        org.mpj.Message message = reserved;
        reserved = null;
        return errhandler.call(() -> {
            MPIException.require(message != null, MPI.ERR_REQUEST, "no probe has reserved a message");
            return new Request(
                    new Request.Run(requireNonNull(message).irecv(Memory.room(buf, count, type)), errhandler));
        });
    }
}
