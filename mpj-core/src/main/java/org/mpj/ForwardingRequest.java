package org.mpj;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.mpj.internal.comm.RequestState;

/** The methods of {@link Request}, for the public classes, which cannot be their own state as {@link PlainRequest} is. */
abstract class ForwardingRequest {
    abstract RequestState state();

    public Status await() {
        state().awaitAndReport(true);
        return Status.ofRequest(state());
    }

    public boolean await(Duration limit) {
        return state().await(limit);
    }

    public boolean test() {
        return state().test();
    }

    public Status status() {
        state().checkOutcome();
        return Status.ofRequest(state());
    }

    public boolean failed() {
        return state().failed();
    }

    public boolean cancel() {
        return state().cancel();
    }

    public CompletableFuture<Status> toFuture() {
        return state().toFuture(Status.OF);
    }

    @Override
    public String toString() {
        return state().toString();
    }
}
