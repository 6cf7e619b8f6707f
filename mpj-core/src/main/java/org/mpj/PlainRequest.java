package org.mpj;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;

/** The request of an operation that runs once. It is its own state, so that it is a single object. */
final class PlainRequest extends RequestState implements Request {
    /** The state of any request. */
    static final Function<Request, RequestState> STATE =
            request -> request instanceof PlainRequest plain ? plain : ((ForwardingRequest) request).state();

    PlainRequest(CommState comm, String call) {
        super(comm, call);
    }

    @Override
    public Status await() {
        awaitAndReport(true);
        return Status.ofRequest(this);
    }

    @Override
    public Status status() {
        checkOutcome();
        return Status.ofRequest(this);
    }

    @Override
    public CompletableFuture<Status> toFuture() {
        return toFuture(Status.OF);
    }
}
