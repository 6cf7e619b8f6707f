package mpi;

import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What becomes of an error: it ends the job, or is thrown. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler();
    static final Errhandler ABORT = new Errhandler();
    static final Errhandler RETURN = new Errhandler();

    interface Call<T extends @Nullable Object> {
        T make() throws MPIException, IOException;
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
            return call.make();
        } catch (MPIException e) {
            throw raise(session, e);
        } catch (IOException | RuntimeException e) {
            throw raise(session, new MPIException(e));
        }
    }

    void run(Action action) throws MPIException {
        call(() -> {
            action.run();
            return this;
        });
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

    private MPIException raise(Session session, MPIException error) {
        if (this != RETURN) {
            session.job.abort(error);
        }
        return error;
    }
}
