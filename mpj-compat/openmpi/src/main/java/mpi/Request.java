package mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.MpjException;

/** An operation that is under way. It becomes null once a wait or a test has told of its end. */
public class Request implements Freeable {
    /** One run: in the library, and then over, with its status or its failure. */
    static final class Run {
        private final org.mpj.@Nullable Request started;
        private final Runnable finish;
        private final Errhandler errhandler;
        private @Nullable Status status;
        private @Nullable MPIException failure;

        Run(org.mpj.Request started, Errhandler errhandler) {
            this(started, () -> {}, errhandler);
        }

        /** {@code finish} runs once the library's part is complete, and may fail the request. */
        Run(org.mpj.Request started, Runnable finish, Errhandler errhandler) {
            this.started = started;
            this.finish = finish;
            this.errhandler = errhandler;
        }

        Run(Status status) {
            this.started = null;
            this.finish = () -> {};
            this.errhandler = Errhandler.RETURN;
            this.status = status;
        }

        Status await() throws MPIException {
            settle(true);
            if (failure != null) {
                throw failure;
            }
            return requireNonNull(status);
        }

        /** One that has failed is over too. */
        boolean isOver() throws MPIException {
            settle(false);
            return hasOutcome();
        }

        private boolean hasOutcome() {
            return status != null || failure != null;
        }

        /** Throws only if an interrupt has ended the wait. */
        private void settle(boolean wait) throws MPIException {
            if (hasOutcome()) {
                return;
            }
            try {
                errhandler.run(() -> {
                    org.mpj.Request request = requireNonNull(started);
                    try {
                        if (wait || request.test()) {
                            Status found = new Status(request.await());
                            finish.run();
                            status = found;
                        }
                    } catch (IndexOutOfBoundsException e) { // only a dynamic window finds that so late
                        throw new MPIException(MPI.ERR_RMA_RANGE, e);
                    }
                });
            } catch (MPIException e) {
                if (wait && Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                failure = e;
            }
        }
    }

    volatile @Nullable Run run;

    Request() {}

    Request(Run run) {
        this.run = run;
    }

    /** The operation goes on. */
    @Override
    public void free() throws MPIException {
        run = null;
    }

    public final void cancel() throws MPIException {
        Run active = run;
        if (active != null && active.started != null) {
            active.started.cancel();
        }
    }

    public final boolean isNull() {
        return run == null && !canStart();
    }

    boolean canStart() {
        return false;
    }

    public final Status waitStatus() throws MPIException {
        Run last = run;
        if (last == null) {
            return new Status(0);
        }
        // Another thread may cancel it meanwhile, and an interrupt leaves it as it was.
        try {
            return last.await();
        } finally {
            run = last.hasOutcome() ? null : last;
        }
    }

    public final void waitFor() throws MPIException {
        waitStatus();
    }

    /** Null if it is not complete. Unlike a test, it leaves the request as it is. */
    public final @Nullable Status getStatus() throws MPIException {
        Run active = run;
        return active == null ? new Status(0) : active.isOver() ? active.await() : null;
    }

    public final @Nullable Status testStatus() throws MPIException {
        return isOver() ? waitStatus() : null;
    }

    private boolean isOver() throws MPIException {
        Run active = run;
        return active == null || active.isOver();
    }

    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /**
     * If a request fails, the error is {@link MPI#ERR_IN_STATUS}, and its cause is the request's own. Requests that are not
     * complete by then stay active. The other "all" and "some" forms raise the same error.
     */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            try {
                statuses[i] = requests[i].waitStatus().at(i);
            } catch (MPIException e) {
                throw requests[i].run != null ? e : endCompleted(requests, inStatus(i, e));
            }
        }
        return statuses;
    }

    private static MPIException inStatus(int index, MPIException failure) {
        MPIException all =
                new MPIException(MPI.ERR_IN_STATUS, "request " + index + " has failed: " + failure.getMessage());
        all.initCause(failure);
        return all;
    }

    /** Adds the failures of the complete requests to {@code error}, and returns it. */
    private static MPIException endCompleted(Request[] requests, MPIException error) {
        for (Request request : requests) {
            try {
                request.test();
            } catch (MPIException e) {
                error.addSuppressed(e);
            }
        }
        return error;
    }

    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
    }

    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (!request.isOver()) {
                return null;
            }
        }
        return waitAllStatus(requests);
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return requireNonNull(first(some(requests, true, true)));
    }

    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return first(some(requests, true, false));
    }

    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return some(requests, false, true);
    }

    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indices(waitSomeStatus(requests));
    }

    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return some(requests, false, false);
    }

    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indices(testSomeStatus(requests));
    }

    private static @Nullable Status first(Status @Nullable [] found) {
        return found == null ? new Status(0).at(MPI.UNDEFINED) : found.length == 0 ? null : found[0];
    }

    private static int @Nullable [] indices(Status @Nullable [] found) {
        return found == null
                ? null
                : Stream.of(found).mapToInt(Status::getIndex).toArray();
    }

    /** Null if none is active. A failure ends only its own request, so that the next call can tell of the others. */
    private static Status @Nullable [] some(Request[] requests, boolean onlyOne, boolean wait) throws MPIException {
        List<Integer> over = new ArrayList<>();
        List<Run> pending = new ArrayList<>();
        for (int i = 0; i < requests.length && (!onlyOne || over.isEmpty()); i++) {
            Run active = requests[i].run;
            if (active != null && !active.isOver()) {
                pending.add(active);
            } else if (active != null && active.failure != null) {
                requests[i].run = null;
                throw onlyOne ? active.failure : inStatus(i, active.failure);
            } else if (active != null) {
                over.add(i);
            }
        }
        if (over.isEmpty() && pending.isEmpty()) {
            return null;
        } else if (over.isEmpty() && wait) {
            pending.get(0).errhandler.run(() -> awaitAny(pending));
            return some(requests, onlyOne, true);
        }
        Status[] found = new Status[over.size()];
        for (int i = 0; i < found.length; i++) {
            found[i] = requests[over.get(i)].waitStatus().at(over.get(i));
        }
        return found;
    }

    /** Leaves the failure of a request to the caller, who finds it there. */
    private static void awaitAny(List<Run> pending) throws MPIException {
        try {
            org.mpj.Request.awaitAny(
                    pending.stream().map(each -> requireNonNull(each.started)).toList());
        } catch (MpjException e) {
            for (Run each : pending) {
                if (each.isOver()) {
                    return;
                }
            }
            throw e;
        }
    }
}
