package org.mpj;

import java.util.Arrays;
import java.util.List;
import org.mpj.internal.comm.PersistentState;
import org.mpj.internal.comm.RequestState;

/**
 * A request that is set up once and started many times. It reads its send buffer anew at each start. Before the first
 * start it counts as complete, with the empty status.
 */
public final class PersistentRequest extends ForwardingRequest implements Request {
    final PersistentState state;

    PersistentRequest(PersistentState state) {
        this.state = state;
    }

    /**
     * Starts the operation ({@code MPI_Start}).
     *
     * @throws IllegalStateException if its last run is not complete
     */
    public void start() {
        state.start();
    }

    /** Starts each in turn ({@code MPI_Startall}). If one of them is still running, it starts none. */
    public static void startAll(PersistentRequest... requests) {
        startAll(Arrays.asList(requests));
    }

    /** As {@link #startAll(PersistentRequest...)}. */
    public static void startAll(List<PersistentRequest> requests) {
        requests.forEach(request -> request.state.checkComplete());
        requests.forEach(PersistentRequest::start);
    }

    @Override
    RequestState state() {
        return state;
    }
}
