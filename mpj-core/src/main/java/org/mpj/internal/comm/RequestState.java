package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.p2p.Receive;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;

/**
 * A request. While it is pending it follows an {@link Operation}. When that completes, the request copies the outcome and
 * gives the operation back, so that the request is the only object that a nonblocking call allocates.
 */
public class RequestState extends WaitCondition implements Operation.Listener, Envelope {
    static final int NO_HINT = -1;

    /** The role of a receive's peer. */
    static final String SOURCE = "source";

    final CommState comm;
    final String call;

    /** Whether a wait or a test has told of its completion, or it is persistent and has never been started. */
    boolean reported;

    /** Its index in the long list in which {@link RequestSet} has last seen it pending. */
    int indexHint = NO_HINT;

    private @Nullable String role;
    private int wantedPeer;
    private int wantedTag;

    /** Null if it is complete. Written under the progress lock, after the outcome. */
    private @Nullable Operation operation;

    private @Nullable Fault fault;
    private int source = Context.ANY_SOURCE;
    private int tag = Context.ANY_TAG;
    private long signature = Signature.BYTES;
    private long bytes;
    private boolean cancelled;
    private @Nullable Promise<?> promise;

    /** It is complete until it {@linkplain #follow follows} an operation. */
    public RequestState(CommState comm, String call) {
        this.comm = comm;
        this.call = call;
    }

    /** Names the other side of a message, for errors. */
    final void setPeer(String role, int peer, int tag) {
        this.role = role;
        this.wantedPeer = peer;
        this.wantedTag = tag;
    }

    /**
     * Makes it stand for an operation that has been started, under the lock; or for nothing.
     *
     * @param sent the memory that must not change until it is complete
     */
    final void follow(@Nullable Operation started, Data sent) {
        reported = false;
        fault = null;
        promise = null;
        if (comm.owner.tracker != null) {
            comm.owner.tracker.open(this, label() + " on \"" + comm.name() + "\"", sent);
        }
        followUntracked(started);
    }

    /** As {@link #follow}, for a new request that the program may drop, so that strict mode does not miss it. */
    public final void followUntracked(@Nullable Operation started) {
        if (started != null && started.isMet()) {
            takeOutcome(started);
        } else if (started != null) {
            operation = started;
            started.setListener(this);
        }
    }

    @Override
    public final void completed(Operation done) {
        takeOutcome(done);
        VarHandle.releaseFence();
        operation = null;
        signal();
        comm.owner.requests.completed(this);
        if (promise != null) {
            comm.owner.withFutures.remove(this);
            comm.owner.callbacks.run(promise.completion());
        }
    }

    /** Called under the lock. */
    void takeOutcome(Operation done) {
        fault = done.fault();
        if (done instanceof Receive receive) {
            take(receive);
        }
        done.setListener(null);
        done.recycle();
    }

    final void take(Envelope envelope) {
        source = envelope.source();
        tag = envelope.tag();
        signature = envelope.signature();
        bytes = envelope.bytes();
        cancelled = envelope.cancelled();
    }

    /** Whether it is complete. Safe from any thread. */
    @Override
    public final boolean isMet() {
        boolean complete = operation == null;
        VarHandle.acquireFence();
        return complete;
    }

    @Override
    public final List<? extends WaitCondition> pending() {
        return operation == null ? List.of() : operation.pending();
    }

    /** Waits until it is complete, and reports it. */
    public final void awaitAndReport(boolean interruptible) {
        settle("await", Progress.FOREVER, interruptible);
        report();
    }

    public final boolean await(Duration limit) {
        return settle("await", Math.max(0, TimeUnit.NANOSECONDS.convert(limit)), true) && report();
    }

    public final boolean test() {
        return poll() && report();
    }

    /** Throws unless it has completed without a fault. */
    public final void checkOutcome() {
        if (!isMet()) {
            throw new IllegalStateException(comm.message(label(), "the request is not complete"));
        }
        if (fault != null) {
            throw comm.failure(label(), fault);
        }
    }

    /** Safe from any thread. */
    public final boolean failed() {
        return isMet() && fault != null;
    }

    public final void checkComplete() {
        if (!isMet()) {
            throw new IllegalStateException(comm.message(label(), "the request is still running"));
        }
    }

    public final boolean cancel() {
        comm.progress.lock();
        try {
            if (operation != null) {
                operation.cancel();
            }
            if (operation == null) {
                cancelIfNeverMatched();
                endTracking();
            }
            return operation == null && cancelled;
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.unlock();
        }
    }

    /** Whether a receive's source left just before the program withdrew the receive, or just after, must make no difference. */
    private void cancelIfNeverMatched() {
        if (fault != null
                && fault.kind() == Fault.Kind.PEER_FAILED
                && SOURCE.equals(role)
                && source == Context.ANY_SOURCE
                && !reported
                && promise == null) {
            fault = null;
            cancelled = true;
        }
    }

    /** {@code status} copies the envelope. It must be the same in every call. */
    @SuppressWarnings("unchecked")
    public final <S> CompletableFuture<S> toFuture(Function<Envelope, S> status) {
        CompletableFuture<S> future;
        comm.progress.lock();
        try {
            if (promise == null) {
                promise = new Promise<>(status);
                if (operation == null) {
                    promise.completion().run();
                } else {
                    comm.owner.withFutures.add(this);
                }
            }
            future = (CompletableFuture<S>) promise.future;
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.unlock();
        }
        if (!future.isDone()) {
            comm.progress.wakeProgressThread();
        }
        return future;
    }

    /** Waits without reporting it. Returns false if the time ran out. {@code as} is the call that observers see. */
    public final boolean settle(String as, long limitNanos, boolean interruptible) {
        if (isMet()) {
            return true;
        }
        comm.progress.enter(as, comm.nameSupplier);
        try {
            boolean complete = comm.progress.await(this, limitNanos, interruptible);
            if (!complete && Thread.currentThread().isInterrupted()) {
                throw comm.interruption(label());
            }
            return complete;
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.exit();
        }
    }

    /** Makes some progress unless it is complete, and says whether it is. */
    final boolean poll() {
        if (isMet()) {
            return true;
        }
        comm.progress.enter("test", comm.nameSupplier);
        try {
            if (comm.progress.test(this)) {
                return true;
            }
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.exit();
        }
        comm.progress.yieldIfOthersNeedTheCore();
        return false;
    }

    /** Tells the program of its completion: throws if it has failed, and else returns true. */
    final boolean report() {
        RuntimeException failure = markReported();
        if (failure != null) {
            throw failure;
        }
        return true;
    }

    /** As {@link #report()}, but it returns the failure. */
    public final @Nullable RuntimeException markReported() {
        setReported();
        return hasFailed() ? comm.failure(label(), requireNonNull(fault)) : null;
    }

    /** A profile counts the bytes of a receive for the call that reports it. */
    final void setReported() {
        if (!reported) {
            Profiler.addBytes(bytes);
        }
        reported = true;
    }

    /** For a request that is complete, when the program is about to learn that. */
    final boolean hasFailed() {
        endTracking();
        return fault != null;
    }

    private void endTracking() {
        if (comm.owner.tracker != null) {
            Fault misuse = comm.owner.tracker.close(this);
            fault = fault != null ? fault : misuse;
        }
    }

    /** Whether a wait, a test or a future has told the program of its completion. Called under the lock. */
    public final boolean isSeen() {
        return reported || promise != null;
    }

    /** Names its call in errors. */
    public final String label() {
        return role == null ? call : CommState.describe(call, role, wantedPeer, wantedTag);
    }

    @Override
    public final int source() {
        return source;
    }

    @Override
    public final int tag() {
        return tag;
    }

    @Override
    public final long signature() {
        return signature;
    }

    @Override
    public final long bytes() {
        return bytes;
    }

    @Override
    public final boolean cancelled() {
        return cancelled;
    }

    @Override
    public final String toString() {
        return label() + (isMet() ? ", complete" : ", pending");
    }

    /** The future of one run. */
    private final class Promise<S> {
        final CompletableFuture<S> future = new CompletableFuture<>();
        private final Function<Envelope, S> status;

        Promise(Function<Envelope, S> status) {
            this.status = status;
        }

        /** Takes the outcome now, since the request may have been started again by the time that the result is run. */
        Runnable completion() {
            if (hasFailed()) {
                RuntimeException failure = comm.failure(label(), requireNonNull(fault));
                return () -> future.completeExceptionally(failure);
            }
            S outcome = status.apply(RequestState.this);
            return () -> future.complete(outcome);
        }
    }
}
