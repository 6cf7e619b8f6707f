package org.mpj;

import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Operation;

/**
 * A request that yields an object: one that it receives, or a communicator that it makes.
 *
 * @param <T> the type of the object
 */
public final class ObjectRequest<T> extends Handle implements Request {
    private final Supplier<T> decoder;
    private final ReentrantLock decoding = new ReentrantLock();
    private @Nullable Received<T> received;

    ObjectRequest(Scope scope, Label label, Operation started, Supplier<T> decoder) {
        super(scope, label, started);
        this.decoder = decoder;
    }

    /**
     * Waits for the object, and decodes it on the first call. It is null if the source is {@link Comm#PROC_NULL}.
     *
     * @throws CancellationException if the receive was cancelled
     */
    public T value() {
        return received().value();
    }

    @SuppressWarnings("NullAway") // the value from PROC_NULL
    Received<T> received() {
        Status status = await();
        if (status.cancelled()) {
            throw new CancellationException(scope.message(label.toString(), "the receive was cancelled"));
        }
        decoding.lock();
        try {
            if (received == null) {
                T value = status.source() == Comm.PROC_NULL ? null : decoder.get();
                received = new Received<>(value, status.source(), status.tag());
            }
            return received;
        } finally {
            decoding.unlock();
        }
    }
}
