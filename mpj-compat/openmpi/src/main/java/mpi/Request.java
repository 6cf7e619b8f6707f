package mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operation that is under way. It becomes null once a wait or a test has told of its end. */
public class Request implements Freeable {
    /** One run: in the library, and then over, with its status. */
    static final class Run {
        private final org.mpj.@Nullable Request started;
        private final Errhandler errhandler;
        private @Nullable Status status;

        Run(org.mpj.Request started, Errhandler errhandler) {
            this.started = started;
            this.errhandler = errhandler;
        }

        Run(Status status) {
            this.started = null;
            this.errhandler = Errhandler.RETURN;
            this.status = status;
        }

        Status await() throws MPIException {
            if (status == null) {
                status =
                        new Status(errhandler.call(() -> requireNonNull(started).await()));
            }
            return status;
        }

        boolean isOver() throws MPIException {
            return status != null
                    || (errhandler.call(() -> requireNonNull(started).test()) && await() != null);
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
            run = last.status == null && Thread.currentThread().isInterrupted() ? last : null;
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
        return getStatus() == null ? null : waitStatus();
    }

    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            statuses[i] = requests[i].waitStatus().at(i);
        }
        return statuses;
    }

    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
    }

    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (request.getStatus() == null) {
                return null;
            }
        }
        return waitAllStatus(requests);
    }

    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return requireNonNull(first(some(requests, 1, true)));
    }

    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return first(some(requests, 1, false));
    }

    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return some(requests, requests.length, true);
    }

    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indices(waitSomeStatus(requests));
    }

    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return some(requests, requests.length, false);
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

    /** Null if none is active. */
    private static Status @Nullable [] some(Request[] requests, int most, boolean wait) throws MPIException {
        List<Status> found = new ArrayList<>();
        List<Run> pending = new ArrayList<>();
        for (int i = 0; i < requests.length && found.size() < most; i++) {
            Run active = requests[i].run;
            if (active != null && active.isOver()) {
                found.add(requests[i].waitStatus().at(i));
            } else if (active != null) {
                pending.add(active);
            }
        }
        if (found.isEmpty() && !pending.isEmpty() && wait) {
            pending.get(0)
                    .errhandler
                    .run(() -> org.mpj.Request.awaitAny(pending.stream()
                            .map(each -> requireNonNull(each.started))
                            .toList()));
            return some(requests, most, true);
        }
        return found.isEmpty() && pending.isEmpty() ? null : found.toArray(Status[]::new);
    }
}
