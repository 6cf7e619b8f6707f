package org.mpj;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.engine.Receive;

/** What every kind of {@link Request} does with its operation. The public methods are documented there. */
abstract class Handle {
    final Scope scope;
    final Label label;

    /** Written under the progress lock; read without it only to see an operation that is done. */
    Operation operation;

    /** Whether a wait or a test has told of its completion, or it has never been started. */
    boolean reported;

    private @Nullable CompletableFuture<Status> future;

    /** What strict mode has found wrong with the last run. */
    private volatile @Nullable Fault misuse;

    Handle(Scope scope, Label label, Operation operation) {
        this.scope = scope;
        this.label = label;
        this.operation = operation;
    }

    public Status await() {
        settle(Progress.FOREVER, true);
        return report();
    }

    public boolean await(Duration limit) {
        if (!settle(Math.max(0, TimeUnit.NANOSECONDS.convert(limit)), true)) {
            return false;
        }
        report();
        return true;
    }

    public boolean test() {
        if (!poll()) {
            return false;
        }
        report();
        return true;
    }

    public Status status() {
        if (!operation.done()) {
            throw new IllegalStateException(scope.message(label.toString(), "the request is not complete"));
        }
        Fault fault = fault();
        if (fault != null) {
            throw scope.failure(label.toString(), fault);
        }
        return operation instanceof Receive receive ? Status.of(receive) : Status.EMPTY;
    }

    public boolean cancel() {
        scope.progress.lock();
        try {
            boolean cancelled = operation.cancel();
            if (operation.done()) {
                noteCompletion();
            }
            return cancelled;
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.progress.unlock();
        }
    }

    public CompletableFuture<Status> toFuture() {
        CompletableFuture<Status> result;
        scope.progress.lock();
        try {
            result = future != null ? future : newFuture();
            future = result;
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.progress.unlock();
        }
        if (!result.isDone()) {
            scope.job.engine.summonHelper();
        }
        return result;
    }

    private CompletableFuture<Status> newFuture() {
        CompletableFuture<Status> created = new CompletableFuture<>();
        if (operation.done()) {
            completion(created).run();
        } else {
            scope.job.engine.promise(operation, () -> scope.job.callbacks.run(completion(created)));
        }
        return created;
    }

    /** Takes the outcome now, since the request may have been started again by the time that this is run. */
    private Runnable completion(CompletableFuture<Status> target) {
        noteCompletion();
        try {
            Status status = status();
            return () -> target.complete(status);
        } catch (MpjException e) {
            return () -> target.completeExceptionally(e);
        }
    }

    @Override
    public String toString() {
        return label + (operation.done() ? ", complete" : ", pending");
    }

    /** Makes it stand for a new run. Called under the progress lock. */
    final void restart(Operation started) {
        operation = started;
        reported = false;
        future = null;
        misuse = null;
    }

    final void noteStart(Data sent) {
        if (scope.job.ledger != null) {
            scope.job.ledger.open(this, sent);
        }
    }

    /** The program is about to learn that it is complete. */
    final void noteCompletion() {
        Fault found = scope.job.ledger == null ? null : scope.job.ledger.close(this);
        if (found != null) {
            misuse = found;
        }
    }

    final void markReported() {
        reported = true;
        noteCompletion();
    }

    final @Nullable Fault fault() {
        return operation.fault() != null ? operation.fault() : misuse;
    }

    final Status awaitUninterruptibly() {
        settle(Progress.FOREVER, false);
        return report();
    }

    final Status report() {
        markReported();
        return status();
    }

    /** Waits for the operation without reporting it. Returns false if the time ran out. */
    final boolean settle(long limitNanos, boolean interruptible) {
        if (operation.done()) {
            return true;
        }
        scope.progress.enter("await", scope.context);
        try {
            return settleLocked(limitNanos, interruptible);
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.progress.exit();
        }
    }

    final boolean settleLocked(long limitNanos, boolean interruptible) {
        boolean done = scope.progress.await(operation, limitNanos, interruptible);
        if (!done && Thread.currentThread().isInterrupted()) {
            throw scope.interruption(label.toString());
        }
        return done;
    }

    /** Makes progress once, unless the operation is done, and says whether it is. */
    final boolean poll() {
        if (!operation.done()) {
            scope.progress.enter("test", scope.context);
            try {
                scope.progress.pollPolitely(operation);
            } catch (Error e) {
                scope.progress.fatalError = e;
                throw e;
            } finally {
                scope.progress.exit();
            }
        }
        return operation.done();
    }
}
