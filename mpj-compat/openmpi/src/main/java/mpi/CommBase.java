package mpi;

import org.jspecify.annotations.Nullable;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.internal.access.Handles;
import org.mpj.topology.Topology;

/**
 * The state of a {@link Comm}, whose many methods are spread over this class and those between. None locks a communicator,
 * since programs do.
 */
abstract class CommBase {
    final Attributes attributes = new Attributes();
    volatile Errhandler errhandler = Errhandler.FATAL;
    volatile String name = "";

    /** A communicator or a topology of the library's; or the request that will yield one; or null. */
    private volatile @Nullable Object target;

    CommBase(@Nullable Object target) {
        this.target = target;
    }

    final void bind(@Nullable Object bound, String boundName) {
        target = bound;
        name = boundName;
    }

    final Object target() throws MPIException {
        Object now = target;
        if (now == null) {
            throw new MPIException(MPI.ERR_COMM, "the communicator is null, or has been freed");
        }
        if (now instanceof ObjectRequest<?> pending) {
            now = pending.value();
            target = now;
        }
        return now;
    }

    final org.mpj.Comm comm() throws MPIException {
        Object now = target();
        return now instanceof Topology topology ? topology.comm() : (org.mpj.Comm) now;
    }

    /** The number of ranks that its calls can name. */
    final int peers() throws MPIException {
        return comm() instanceof InterCommunicator both ? both.remoteSize() : comm().size();
    }

    /** The library would refuse the same, but could not tell the class of the error. */
    final org.mpj.Comm checked(int peer, int tag) throws MPIException {
        if (peer >= peers() || (peer < 0 && peer != MPI.PROC_NULL && peer != MPI.ANY_SOURCE)) {
            throw new MPIException(MPI.ERR_RANK, "there is no rank " + peer + " among " + peers());
        } else if (tag < 0 && tag != MPI.ANY_TAG) {
            throw new MPIException(MPI.ERR_TAG, "the tag is " + tag + ", but must be 0 or more");
        }
        return comm();
    }

    final <T> T call(Errhandler.Call<T> call) throws MPIException {
        return errhandler.call(call);
    }

    final void run(Errhandler.Action action) throws MPIException {
        errhandler.run(action);
    }

    /**
     * Runs a collective call, with all checks of its arguments. If it fails on some ranks only, the others are told, so that no
     * later call takes this one's data.
     */
    final <T> T collective(String method, Errhandler.Call<T> body) throws MPIException {
        Session session = Session.current();
        try {
            return Handles.state(comm()).collectives.compound(method, body);
        } catch (Exception e) {
            throw errhandler.raise(session, e);
        }
    }

    final Request start(Errhandler.Call<org.mpj.Request> call) throws MPIException {
        return new Request(new Request.Run(call(call), errhandler));
    }

    public boolean isNull() {
        return target == null;
    }

    public int getSize() throws MPIException {
        return call(() -> comm().size());
    }

    public int getRank() throws MPIException {
        return call(() -> comm().rank());
    }
}
