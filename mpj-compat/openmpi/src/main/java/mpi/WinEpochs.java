package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.rma.Window;

/**
 * The epochs that one rank has open on a {@link Win}. A {@link Window} has none, so they are kept here: to pair each closing call
 * with what its opening call got, and to refuse calls out of order with {@link MPI#ERR_RMA_SYNC}.
 */
final class WinEpochs {
    private record Started(Window.Access access, Set<Integer> targets) {}

    private final Window<?> window;
    private final int ranks;

    /** For each locked rank, what ends its epoch. */
    private final Map<Integer, Runnable> unlocks = new ConcurrentHashMap<>();

    private volatile boolean lockedAll;
    private volatile boolean fenced;
    private volatile @Nullable Started started;
    private volatile Window.@Nullable Exposure posted;

    WinEpochs(Window<?> window, int ranks) {
        this.window = window;
        this.ranks = ranks;
    }

    private static void require(boolean inOrder, String problem) throws MPIException {
        MPIException.require(inOrder, MPI.ERR_RMA_SYNC, problem);
    }

    void requireAccessTo(int rank) throws MPIException {
        Started now = started;
        boolean open =
                now != null ? now.targets.contains(rank) : unlocks.isEmpty() ? fenced : unlocks.containsKey(rank);
        if (!open) {
            throw new MPIException(
                    MPI.ERR_RMA_SYNC, "no epoch is open for rank " + rank + "; call fence, start or lock first");
        }
    }

    private void requireNoAccess() throws MPIException {
        require(started == null, "start has been called, but not complete");
        require(unlocks.isEmpty(), "this rank still holds a lock on the window");
    }

    /** The epoch of a fence may be open, since it needs no call to end it. */
    void requireAllEnded() throws MPIException {
        requireNoAccess();
        require(posted == null, "post has been called, but not waitFor");
    }

    void fence(boolean opensAnother) throws MPIException {
        requireAllEnded();
        fenced = opensAnother;
        window.fence();
    }

    void start(int[] targets) throws MPIException {
        requireNoAccess();
        started = new Started(
                window.access(targets), IntStream.of(targets).boxed().collect(Collectors.toSet()));
    }

    void complete() throws MPIException {
        Started now = started;
        require(now != null, "start has not been called");
        started = null;
        requireNonNull(now).access.close();
    }

    void post(int[] origins) throws MPIException {
        require(posted == null, "post has been called, but not waitFor");
        posted = window.expose(origins);
    }

    /** Ends the exposure if all origins have completed, and says whether it has. */
    boolean endExposure(boolean wait) throws MPIException {
        Window.Exposure now = posted;
        require(now != null, "post has not been called");
        if (!wait && !requireNonNull(now).test()) {
            return false;
        }
        posted = null;
        requireNonNull(now).close();
        return true;
    }

    /** With {@code uncontended}, the program has promised that no other rank wants a lock that conflicts, and so none is taken. */
    void lock(int rank, boolean exclusive, boolean uncontended) throws MPIException {
        require(started == null, "start has been called, but not complete");
        require(!unlocks.containsKey(rank), "rank " + rank + " is locked already");
        if (uncontended) {
            unlocks.put(rank, () -> window.flush(rank));
        } else {
            unlocks.put(rank, (exclusive ? window.lock(rank) : window.lockShared(rank))::close);
        }
    }

    void unlock(int rank) throws MPIException {
        require(!lockedAll, "the lock is that of lockAll, which unlockAll releases");
        Runnable unlock = unlocks.remove(rank);
        require(unlock != null, "rank " + rank + " is not locked");
        requireNonNull(unlock).run();
    }

    void lockAll(boolean uncontended) throws MPIException {
        requireNoAccess();
        try {
            for (int rank = 0; rank < ranks; rank++) {
                lock(rank, false, uncontended);
            }
        } catch (RuntimeException e) {
            releaseLocks();
            throw e;
        }
        lockedAll = true;
    }

    void unlockAll() throws MPIException {
        require(lockedAll, "lockAll has not been called");
        lockedAll = false;
        try {
            window.flush();
        } finally {
            releaseLocks();
        }
    }

    private void releaseLocks() throws MPIException {
        for (int rank : unlocks.keySet()) {
            unlock(rank);
        }
    }

    void flush(int rank) throws MPIException {
        if (!unlocks.containsKey(rank)) {
            throw new MPIException(MPI.ERR_RMA_SYNC, "a flush needs a lock, but rank " + rank + " is not locked");
        }
        window.flush(rank);
    }

    void flushAll() throws MPIException {
        require(!unlocks.isEmpty(), "a flush needs a lock, but no rank is locked");
        window.flush();
    }
}
