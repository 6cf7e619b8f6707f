package mpi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.internal.access.Handles;

/**
 * Keeps the ranks in step through a {@link File}'s collective calls. This API checks arguments of its own before it calls {@code
 * ParallelFile}, so the ranks first agree that they are in the same method, and that none has refused its arguments.
 */
final class FileCalls {
    private static final List<String> METHODS = List.of(
            "close",
            "File",
            "setSize",
            "preallocate",
            "sync",
            "readAll",
            "readAtAll",
            "writeAll",
            "writeAtAll",
            "setView",
            "setAtomicity",
            "seekShared",
            "readOrdered",
            "writeOrdered");

    // The agreement takes the maximum of each of these. Each is a number times the count of ranks, plus the rank that
    // gave it.
    private static final int HIGHEST_METHOD = 0;
    private static final int NEGATED_LOWEST_METHOD = 1;
    private static final int OVERLAPPED = 2;
    private static final int ERROR_CLASS = 3;

    private final Communicator comm;
    private final AtomicBoolean inCall = new AtomicBoolean();
    private volatile boolean overlapped;

    /** All ranks set it in the same agreement, which is their last. */
    private @Nullable String outOfStep;

    FileCalls(Communicator comm) {
        this.comm = comm;
    }

    /** Runs a collective call, unless another thread is in one. */
    <T> T exclusively(Errhandler.Call<T> call) throws MPIException, IOException {
        if (!inCall.compareAndSet(false, true)) {
            overlapped = true;
            throw new MPIException(
                    MPI.ERR_OTHER,
                    "another thread is in a collective call on this file; open the file once for each thread");
        }
        try {
            return call.run();
        } finally {
            inCall.set(false);
        }
    }

    /** Collective. Does some work, and if it fails on any rank, all throw. */
    <T> T agree(String method, Errhandler.Call<T> work) throws MPIException {
        requireInStep();
        T result = null;
        MPIException failure = null;
        try {
            result = work.run();
        } catch (MPIException e) {
            failure = e;
        } catch (IOException | RuntimeException e) {
            failure = new MPIException(e);
        } catch (Error e) {
            Handles.state(comm).collectives.refuse(method, e); // the others would wait for the agreement
            throw e;
        }
        compare(method, failure);
        return requireNonNull(result);
    }

    private void compare(String method, @Nullable MPIException failure) throws MPIException {
        long caller = withRank(METHODS.indexOf(method));
        long[] all = {
            caller, -caller, withRank(overlapped ? 1 : 0), withRank(failure == null ? 0 : failure.getErrorClass())
        };
        comm.allreduce(Buf.of(all), org.mpj.Op.MAX);

        if (number(all[OVERLAPPED]) != 0) {
            outOfStep =
                    "two threads of rank " + rank(all[OVERLAPPED]) + " were in collective calls on this file at once";
            requireInStep();
        }
        long one = -all[NEGATED_LOWEST_METHOD];
        long other = all[HIGHEST_METHOD];
        if (number(one) != number(other)) {
            String mismatch = "rank " + rank(one) + " called " + METHODS.get(number(one)) + ", but rank " + rank(other)
                    + " called " + METHODS.get(number(other));
            if (METHODS.get(number(one)).equals("close")) {
                outOfStep = mismatch;
            }
            throw new MPIException(MPI.ERR_NOT_SAME, mismatch);
        }
        if (number(all[ERROR_CLASS]) != 0) {
            int culprit = rank(all[ERROR_CLASS]);
            String problem =
                    comm.objects(Codec.utf8()).bcast(failure == null ? "" : "" + failure.getMessage(), culprit);
            throw failure != null && failure.getErrorClass() == number(all[ERROR_CLASS])
                    ? failure
                    : new MPIException(
                            number(all[ERROR_CLASS]), method + " failed on rank " + culprit + ": " + problem);
        }
    }

    private void requireInStep() throws MPIException {
        if (outOfStep != null) {
            throw new MPIException(MPI.ERR_OTHER, outOfStep + ", so the ranks may be out of step");
        }
    }

    private long withRank(int number) {
        return (long) number * comm.size() + comm.rank();
    }

    private int number(long withRank) {
        return (int) (withRank / comm.size());
    }

    private int rank(long withRank) {
        return (int) (withRank % comm.size());
    }
}
