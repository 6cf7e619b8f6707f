package mpi;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CollectiveCalls;

/** What becomes of an error: it ends the job, or is thrown. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler();
    static final Errhandler ABORT = new Errhandler();
    static final Errhandler RETURN = new Errhandler();

    interface Call<T extends @Nullable Object> extends CollectiveCalls.Body<T, Exception> {
        @Override
        T run() throws MPIException, IOException;
    }

    interface Action {
        void run() throws MPIException, IOException;
    }

    private Errhandler() {}

    /** For a call that belongs to no communicator. */
    static Errhandler ofTheWorld() {
        return MPI.COMM_WORLD.errhandler;
    }

    <T extends @Nullable Object> T call(Call<T> call) throws MPIException {
        Session session = Session.current();
        try {
            return call.run();
        } catch (MPIException | IOException | RuntimeException e) {
            throw raise(session, e);
        }
    }

    void run(Action action) throws MPIException {
        Session session = Session.current();
        try {
            action.run();
        } catch (MPIException | IOException | RuntimeException e) {
            throw raise(session, e);
        }
    }

    /** As {@link #call}, where any failure of the library's is of one class. */
    <T> T call(int errorClass, Supplier<T> call) throws MPIException {
        return call(() -> {
            try {
                return call.get();
            } catch (RuntimeException e) {
                throw new MPIException(errorClass, e);
            }
        });
    }

    /** The program has asked for the handler. One that returns throws nothing then. */
    void invoke(int errorCode) throws MPIException {
        raise(Session.current(), new MPIException(errorCode, "the program has raised the error " + errorCode));
    }

    /** Ends the job, or returns what the call is to throw. */
    MPIException raise(Session session, Exception failure) {
        MPIException error = failure instanceof MPIException own ? own : new MPIException(failure);
        if (this != RETURN) {
            session.job.abort(error);
        }
        return error;
    }
}
