package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.rma.Window;

/** The state of a {@link Win}, whose methods are spread over this class and those between. Its memory is bytes, of any datatype. */
abstract class WinBase {
    /** Makes the library's window. Collective. */
    interface Opener {
        Window<?> open(Communicator comm) throws MPIException;
    }

    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record Opened(Window<?> window, org.mpj.Group group, long[] unitsBytes) {}

    final Window<Object> window;
    final org.mpj.Group group;
    final WinEpochs epochs;

    /** Each rank's unit of displacements. */
    final long[] unitsBytes;

    /** Null unless the window is dynamic. */
    @Nullable
    WinAttachments attachments;

    volatile Errhandler errhandler = Errhandler.FATAL;
    volatile boolean freed;

    @SuppressWarnings("unchecked") // a window of bytes takes data of any type
    WinBase(Comm comm, long sizeBytes, long unitBytes, Opener opener) throws MPIException {
        Opened opened = comm.collective("Win", () -> {
            if (!(comm.comm() instanceof Communicator ranks)) {
                throw new MPIException(MPI.ERR_COMM, "an intercommunicator cannot have a window");
            }
            MPIException.require(sizeBytes >= 0, MPI.ERR_SIZE, "the size is negative");
            MPIException.require(unitBytes > 0, MPI.ERR_DISP, "the unit of displacements must be 1 or more");
            long[] units = ranks.allgather(unitBytes);
            return new Opened(opener.open(ranks), ranks.group(), units);
        });
        this.window = (Window<Object>) opened.window;
        this.group = opened.group;
        this.unitsBytes = opened.unitsBytes;
        this.epochs = new WinEpochs(window, group.size());
    }

    /** A program may name more elements than the buffer has, if no rank touches those. */
    static Buf<?> bytesOf(Buffer base, int size) throws MPIException {
        return Memory.view(base, Memory.bytes(base, Math.min(size, base.capacity())), MPI.BYTE);
    }

    final <T> T call(Errhandler.Call<T> call) throws MPIException {
        return errhandler.call(() -> {
            MPIException.require(!freed, MPI.ERR_WIN, "the window has been freed");
            try {
                return call.run();
            } catch (IndexOutOfBoundsException e) {
                throw new MPIException(MPI.ERR_RMA_RANGE, e);
            }
        });
    }

    final void run(Errhandler.Action action) throws MPIException {
        call(() -> {
            action.run();
            return this;
        });
    }

    final int checked(int rank) throws MPIException {
        if (rank < 0 || rank >= group.size()) {
            throw new MPIException(MPI.ERR_RANK, "there is no rank " + rank + " among " + group.size());
        }
        return rank;
    }
}
