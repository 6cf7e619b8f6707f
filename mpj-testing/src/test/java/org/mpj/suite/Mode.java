package org.mpj.suite;

import java.util.function.Function;
import java.util.function.Supplier;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.topology.NeighborCollectives;
import org.mpj.topology.Topology;

/** The three ways to run a collective. */
enum Mode {
    BLOCKING,
    ASYNC,
    PERSISTENT;

    /** Runs a collective, given in its blocking form and in the form that returns a request. */
    void run(Comm comm, Runnable blocking, Function<Collectives<?>, Request> other) {
        run(blocking, () -> other.apply(comm.async()), () -> other.apply(comm.persistent()));
    }

    void run(Topology topology, Runnable blocking, Function<NeighborCollectives<?>, Request> other) {
        run(blocking, () -> other.apply(topology.async()), () -> other.apply(topology.persistent()));
    }

    private void run(Runnable blocking, Supplier<Request> async, Supplier<Request> persistent) {
        switch (this) {
            case BLOCKING -> blocking.run();
            case ASYNC -> async.get().await();
            case PERSISTENT -> {
                PersistentRequest request = (PersistentRequest) persistent.get();
                request.start();
                request.await();
            }
        }
    }
}
