package org.mpj;

import java.util.concurrent.CancellationException;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.comm.ValueRequest;

/**
 * A request that yields an object: one that it receives, or a communicator that it makes.
 *
 * @param <T> the type of the object
 */
public final class ObjectRequest<T> extends ForwardingRequest implements Request {
    final ValueRequest<T> state;

    ObjectRequest(ValueRequest<T> state) {
        this.state = state;
    }

    /**
     * Waits for the object, and decodes it on the first call. It is null if the source is {@link Comm#PROC_NULL}.
     *
     * @throws CancellationException if the receive was cancelled
     */
    public T value() {
        return state.value();
    }

    @Override
    RequestState state() {
        return state;
    }
}
