package org.mpj.internal.comm;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.schedule.Collective;

/**
 * The collectives of one communicator in one form: blocking, nonblocking or persistent.
 *
 * @param <R> the handle of a request that the program gets
 */
public abstract class CollectiveForm<R> {
    private final CommState comm;
    private final boolean blocking;

    protected CollectiveForm(CommState comm, boolean blocking) {
        this.comm = comm;
        this.blocking = blocking;
    }

    /** A request that has not been started. It is a {@link PersistentState} in the persistent form. */
    protected abstract RequestState newRequest(CommState comm, String call);

    protected abstract R handleOf(RequestState request);

    /** The arguments are those of {@link CollectiveCalls#run}. */
    public final R submit(
            String name, Collective kind, @Nullable Data in, @Nullable Data out, @Nullable ReduceOp op, int root) {
        RequestState request = newRequest(comm, name);
        comm.collectives.submit(blocking ? null : request, name, null, kind, in, out, op, root);
        return handleOf(request);
    }

    /**
     * In the nonblocking form: starts a collective, and another when that is complete. Each setter sets the arguments of
     * one, under the progress lock. If the second throws, the request fails.
     */
    public final R startChain(String name, Consumer<CollectiveCall> first, Consumer<CollectiveCall> second) {
        RequestState request = newRequest(comm, name);
        comm.collectives.submit(
                request,
                name,
                first.andThen(call -> call.followedBy = second),
                Collective.BARRIER,
                null,
                null,
                null,
                0);
        return handleOf(request);
    }
}
