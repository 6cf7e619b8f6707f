package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.progress.Operation;

/**
 * A request that yields a value, which is made on the thread that first asks for it.
 *
 * @param <T> the type of the value
 */
public final class ValueRequest<T> extends RequestState {
    private final ReentrantLock making = new ReentrantLock();
    private final List<Context> heldContexts;
    private @Nullable Object value;

    /** Null once the value is made. */
    private @Nullable Supplier<?> maker;

    /** {@code heldContexts} are for the communicator that it makes. If it fails, it gives them up. */
    public ValueRequest(CommState comm, String call, List<Context> heldContexts, Supplier<T> maker) {
        super(comm, call);
        this.heldContexts = heldContexts;
        this.maker = maker;
    }

    /** The same request, with something made from its value. It is called before the program gets the request. */
    @SuppressWarnings("unchecked")
    public <U> ValueRequest<U> andThen(Function<T, U> next) {
        Supplier<T> first = (Supplier<T>) requireNonNull(maker);
        maker = () -> next.apply(first.get());
        return (ValueRequest<U>) this;
    }

    @Override
    void takeOutcome(Operation done) {
        if (done.fault() != null) {
            heldContexts.forEach(Context::release);
        }
        super.takeOutcome(done);
    }

    /** Waits for the value. It is null if the source is {@link Context#PROC_NULL}. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public T value() {
        awaitAndReport(true);
        if (cancelled()) {
            throw new CancellationException(comm.message(label(), "the receive was cancelled"));
        }
        making.lock();
        try {
            if (maker != null && source() != Context.PROC_NULL) {
                value = maker.get();
                maker = null; // it holds the message's bytes
            }
            return (T) value;
        } finally {
            making.unlock();
        }
    }
}
