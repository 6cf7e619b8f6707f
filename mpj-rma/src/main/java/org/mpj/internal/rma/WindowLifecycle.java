package org.mpj.internal.rma;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.TypeMismatchException;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;
import org.slf4j.LoggerFactory;

/**
 * How a window ends on one rank. Once the program has <em>closed</em> it, it takes no more calls, but other ranks may still use this rank's
 * part. When all ranks have closed it, it is <em>released</em>.
 */
final class WindowLifecycle {
    private static final long WARNING_NANOS = 10_000_000_000L;

    private final WindowState<?> window;
    private final Communicator own;
    private final CommState comm;
    private final Windows windows;
    private final WindowMemory memory;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicBoolean released = new AtomicBoolean();

    /** Completes when all ranks have closed the window. */
    private volatile @Nullable Request closing;

    /** Guarded by the progress lock. */
    private boolean servesMessages;

    WindowLifecycle(WindowState<?> window, Communicator own, Windows windows, WindowMemory memory) {
        this.window = window;
        this.own = own;
        this.comm = window.comm;
        this.windows = windows;
        this.memory = memory;
    }

    /** Keeps the progress thread waiting for requests while the program does not poll. */
    void serveMessages() {
        comm.runLocked(() -> {
            servesMessages = true;
            comm.progress.pendingOperations++;
        });
    }

    boolean isClosed() {
        return closed.get();
    }

    /** The shared memory that it holds although it is closed. */
    long closedSharedBytes() {
        return isClosed() ? memory.sharedBytes : 0;
    }

    /** With {@code waits}, it returns only once the window is released. */
    void close(boolean waits) {
        if (closed.getAndSet(true)) {
            return;
        }
        if (comm.isRevoked()) { // the others' calls fail, so none needs this rank
            release();
            return;
        }
        try {
            window.endCalls();
        } finally {
            tellOthers(waits);
        }
    }

    /**
     * Starts the collective that completes when all ranks have closed the window. It is an allreduce, since a fence is a
     * barrier: ranks that mix up the two then get an error.
     */
    private void tellOthers(boolean waits) {
        boolean releasesLater = false;
        try {
            Request request = own.async().allreduce(Buf.of(new int[1]), Op.SUM);
            if (waits) {
                comm.owner.exit.awaitInClose(() -> awaitOthers((RequestState) request, true));
                request.status();
            } else {
                closing = request;
                CompletableFuture<?> unused = request.toFuture().whenComplete((status, failure) -> release());
                releasesLater = true;
            }
        } catch (TypeMismatchException e) {
            throw Fences.mismatch(comm, "close", "is in a fence");
        } finally {
            if (!releasesLater) {
                release();
            }
        }
    }

    /** Waits until the other ranks no longer need this one for a window that is closed. A failure is theirs to report. */
    void awaitRelease(boolean mayBeFailing) {
        Request request = closing;
        if (request != null) {
            awaitOthers((RequestState) request, mayBeFailing);
        }
    }

    private void awaitOthers(RequestState request, boolean mayBeFailing) {
        if (!request.isMet()) {
            OthersClosed othersClosed = new OthersClosed(request, mayBeFailing);
            comm.call("close", () -> comm.progress.await(othersClosed, Progress.FOREVER, false));
        }
        request.markReported();
    }

    void release() {
        comm.progress.lock();
        try {
            drop();
        } finally {
            comm.progress.unlock();
        }
        memory.free();
        try {
            own.close();
        } catch (MpjException e) {
            // A fence or a close has thrown for the same cause, on this rank or another.
        }
    }

    /** As {@link #release()}, once the engine has stopped. The lock may never be free again. */
    void releaseWithRank() {
        drop();
        memory.free();
    }

    private void drop() {
        closed.set(true);
        if (!released.getAndSet(true)) {
            comm.progress.pendingOperations -= servesMessages ? 1 : 0;
            window.forgetMappedParts();
            memory.drop();
            windows.remove(window, memory.sharedBytes);
        }
    }

    /**
     * The wait for the other ranks' close. They may be polling for this rank, which no deadlock report would show, while this
     * rank has an exception to throw. So a long wait logs a warning.
     */
    private final class OthersClosed extends WaitCondition {
        private final RequestState request;
        private final boolean mayBeFailing;
        private final long start = System.nanoTime();

        OthersClosed(RequestState request, boolean mayBeFailing) {
            this.request = request;
            this.mayBeFailing = mayBeFailing;
        }

        @Override
        public boolean isMet() {
            return request.isMet();
        }

        @Override
        public List<? extends WaitCondition> pending() {
            return request.pending();
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return List.of(request);
        }

        @Override
        public void review() {
            if (mayBeFailing && System.nanoTime() - start > WARNING_NANOS && !windows.warnedOfClose.getAndSet(true)) {
                String problem =
                        "other ranks have yet to close the window, which holds back any exception or exit code";
                LoggerFactory.getLogger(Windows.LOGGER).warn("{}", comm.message("close", problem));
            }
        }
    }
}
