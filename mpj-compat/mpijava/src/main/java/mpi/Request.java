package mpi;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.MpjException;
import org.mpj.compat.mpijava.RanksAndTags;

/** A send or a receive that is under way. It becomes null once a wait or a test has told of its end. */
public class Request {
    private volatile org.mpj.@Nullable Request active;

    /** Makes the status, after putting any objects in their place. */
    private Function<org.mpj.Status, Status> finish = found -> new Status();

    Request() {}

    Request(org.mpj.Request started, Function<org.mpj.Status, Status> finish) {
        this.active = started;
        this.finish = finish;
    }

    final void become(Request started) {
        finish = started.finish;
        active = started.active;
    }

    public Status Wait() {
        org.mpj.Request request = active;
        if (request == null) {
            return new Status();
        }
        // Another thread may cancel it meanwhile, and an interrupt leaves it as it was.
        try {
            return MPI.call(() -> finish.apply(request.await()));
        } finally {
            active = Thread.currentThread().isInterrupted() && !isComplete() ? request : null;
        }
    }

    /** Null if it is not complete. */
    public @Nullable Status Test() {
        return isComplete() ? Wait() : null;
    }

    private boolean isComplete() {
        org.mpj.Request request = active;
        try {
            return request == null || request.test();
        } catch (MpjException e) {
            return true; // the wait that follows throws it again, and ends the request
        }
    }

    public boolean Is_null() {
        return active == null;
    }

    /** Withdraws a receive that no message has matched. A wait or a test must follow. */
    public void Cancel() {
        org.mpj.Request request = active;
        if (request != null) {
            request.cancel();
        }
    }

    /** Does nothing. */
    @Override
    @SuppressWarnings({"deprecation", "removal", "Finalize"})
    public void finalize() {}

    public static @Nullable Status[] Waitall(@Nullable Request[] requests) {
        @Nullable Status[] statuses = new Status[requests.length];
        for (int i = 0; i < requests.length; i++) {
            statuses[i] = requests[i] == null ? null : complete(requests, i);
        }
        return statuses;
    }

    /** Null unless all are complete. */
    public static @Nullable Status @Nullable [] Testall(@Nullable Request[] requests) {
        return Stream.of(requests).allMatch(request -> request == null || request.isComplete())
                ? Waitall(requests)
                : null;
    }

    /** If all are null, the index is {@link MPI#UNDEFINED}. */
    public static Status Waitany(@Nullable Request[] requests) {
        Status[] found = some(requests, 1, true);
        Status status = found.length > 0 ? found[0] : new Status();
        status.index = found.length > 0 ? status.index : RanksAndTags.UNDEFINED;
        return status;
    }

    /** Null if none is complete. */
    public static @Nullable Status Testany(@Nullable Request[] requests) {
        Status[] found = some(requests, 1, false);
        return found.length > 0 ? found[0] : null;
    }

    public static Status[] Waitsome(@Nullable Request[] requests) {
        return some(requests, requests.length, true);
    }

    public static Status[] Testsome(@Nullable Request[] requests) {
        return some(requests, requests.length, false);
    }

    /** A wait for any skips what a failed {@link #Testall} has seen, so those that are complete are sought first. */
    private static Status[] some(@Nullable Request[] requests, int most, boolean wait) {
        int[] open = IntStream.range(0, requests.length)
                .filter(i -> requests[i] != null && !requests[i].Is_null())
                .toArray();
        Supplier<int[]> complete = () -> IntStream.of(open)
                .filter(i -> requireNonNull(requests[i]).isComplete())
                .limit(most)
                .toArray();
        int[] found = complete.get();
        if (found.length == 0 && wait) {
            MPI.run(() -> org.mpj.Request.awaitAny(IntStream.of(open)
                    .mapToObj(i -> requireNonNull(requireNonNull(requests[i]).active))
                    .toList()));
            found = complete.get();
        }
        return IntStream.of(found).mapToObj(i -> complete(requests, i)).toArray(Status[]::new);
    }

    private static Status complete(@Nullable Request[] requests, int index) {
        Status status = requireNonNull(requests[index]).Wait();
        status.index = index;
        return status;
    }
}
