package org.mpj.suite;

import java.util.function.Function;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.PersistentRequest;
import org.mpj.Request;

/** The three ways to run a collective. */
enum Mode {
    BLOCKING,
    ASYNC,
    PERSISTENT;

    /** Runs a collective, given in its blocking form and in the form that returns a request. */
    void run(Communicator comm, Runnable blocking, Function<Collectives<?>, Request> other) {
        switch (this) {
            case BLOCKING -> blocking.run();
            case ASYNC -> other.apply(comm.async()).await();
            case PERSISTENT -> {
                PersistentRequest request = (PersistentRequest) other.apply(comm.persistent());
                request.start();
                request.await();
            }
        }
    }
}
