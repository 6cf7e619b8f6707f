package mpi;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A request that is started many times. */
public final class Prequest extends Request {
    interface Starter {
        Request start() throws MPIException;
    }

    private final CommBase comm;
    private @Nullable Starter starter;

    Prequest(CommBase comm, Starter starter) {
        this.comm = comm;
        this.starter = starter;
    }

    public void start() throws MPIException {
        comm.run(() -> MPIException.require(
                starter != null && run == null, MPI.ERR_REQUEST, "the request is active, or has been freed"));
        run = requireNonNull(starter).start().run;
    }

    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    boolean canStart() {
        return starter != null;
    }

    @Override
    public void free() throws MPIException {
        super.free();
        starter = null;
    }
}
