package org.mpj;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.mpj.internal.comm.RequestSet;

/**
 * An operation that goes on while the program does something else ({@code MPI_Request}). Its buffers belong to the library
 * until it is complete. It makes progress whether or not anyone waits for it, and needs no freeing.
 *
 * <p>A request is <em>reported</em> once a wait or a test has told of its completion. The "any" and "some" forms skip
 * those, so a loop can pass the same list again and again. If a request has failed, whatever would report it throws its
 * {@link MpjException} instead. An interrupt ends a wait with an {@link MpjException}, and leaves the request as it was.
 */
public sealed interface Request permits PlainRequest, PersistentRequest, ObjectRequest {
    /** Waits until it is complete ({@code MPI_Wait}). */
    Status await();

    /** Waits at most this long, and says whether it is complete. */
    boolean await(Duration limit);

    /** Says whether it is complete, without waiting ({@code MPI_Test}). */
    boolean test();

    /**
     * The status of the completed operation. Like a failure, it is kept until the request is started again.
     *
     * @throws IllegalStateException if it is not complete
     */
    Status status();

    /**
     * Whether it is complete and has failed, so that {@link #status()} throws. After a wait for several requests has thrown, this tells
     * which of them have failed. It neither waits nor reports the request.
     */
    boolean failed();

    /**
     * Withdraws a receive that no message has matched yet ({@code MPI_Cancel}), even if its source has left meanwhile.
     * Sends and collectives cannot be cancelled.
     *
     * @return true if the request is now complete, and has taken no message; false if it goes on, or has completed as usual
     */
    boolean cancel();

    /**
     * A future that completes with the request, even if no thread calls the library. What depends on it runs on a thread
     * of the library's, and may block and communicate. Cancelling the future does not cancel the request.
     * If the request is cancelled, the future completes normally, and its status is {@link Status#cancelled()}.
     */
    CompletableFuture<Status> toFuture();

    /** Waits for all ({@code MPI_Waitall}). If some fail, it throws the first failure once the rest are complete. */
    static void awaitAll(Request... requests) {
        awaitAll(Arrays.asList(requests));
    }

    /** As {@link #awaitAll(Request...)}. */
    static void awaitAll(List<? extends Request> requests) {
        RequestSet.all(requests, PlainRequest.STATE, true);
    }

    /** Waits for one that has not been reported, and returns its index; -1 if none is left ({@code MPI_Waitany}). */
    static int awaitAny(Request... requests) {
        return awaitAny(Arrays.asList(requests));
    }

    /** As {@link #awaitAny(Request...)}. */
    static int awaitAny(List<? extends Request> requests) {
        return RequestSet.any(requests, PlainRequest.STATE, true);
    }

    /**
     * Waits for at least one that has not been reported, and returns the indices of all such that are complete; none if
     * none is left ({@code MPI_Waitsome}).
     */
    static int[] awaitSome(Request... requests) {
        return awaitSome(Arrays.asList(requests));
    }

    /** As {@link #awaitSome(Request...)}. */
    static int[] awaitSome(List<? extends Request> requests) {
        return RequestSet.some(requests, PlainRequest.STATE, true);
    }

    /** Says whether all are complete; if not, it reports none ({@code MPI_Testall}). */
    static boolean testAll(Request... requests) {
        return testAll(Arrays.asList(requests));
    }

    /** As {@link #testAll(Request...)}. */
    static boolean testAll(List<? extends Request> requests) {
        return RequestSet.all(requests, PlainRequest.STATE, false);
    }

    /** The index of one that is complete and had not been reported; empty if there is none such ({@code MPI_Testany}). */
    static OptionalInt testAny(Request... requests) {
        return testAny(Arrays.asList(requests));
    }

    /** As {@link #testAny(Request...)}. */
    static OptionalInt testAny(List<? extends Request> requests) {
        int found = RequestSet.any(requests, PlainRequest.STATE, false);
        return found == RequestSet.NONE ? OptionalInt.empty() : OptionalInt.of(found);
    }

    /** The indices of those that are complete and had not been reported ({@code MPI_Testsome}). */
    static int[] testSome(Request... requests) {
        return testSome(Arrays.asList(requests));
    }

    /** As {@link #testSome(Request...)}. */
    static int[] testSome(List<? extends Request> requests) {
        return RequestSet.some(requests, PlainRequest.STATE, false);
    }
}
