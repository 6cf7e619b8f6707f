package org.mpj.internal.rma;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.progress.Progress;

/** The accesses to one window that this rank has sent and that are not complete. Called under the progress lock, but for {@link #mayHaveAny()}. */
final class PendingAccesses {
    /**
     * The most failed requests that are kept for one target. If there are more, a flush assumes that the program has missed
     * one.
     */
    private static final int MOST_FAILED = 1024;

    private final CommState comm;
    private final Windows windows;

    /** By target. Accesses to one target complete in order, so the last stands for all. */
    private final Map<Integer, RemoteAccess> last = new HashMap<>();

    /** By target: the requests that have failed since the last flush. The program may have dropped them. */
    private final Map<Integer, List<RequestState>> failed = new HashMap<>();

    private volatile boolean mayHaveAny;

    PendingAccesses(CommState comm, Windows windows) {
        this.comm = comm;
        this.windows = windows;
    }

    /** Whether a flush may have anything to do. */
    boolean mayHaveAny() {
        return mayHaveAny;
    }

    /** Sends an access. The request is that of a nonblocking call, and follows it. */
    RemoteAccess start(int target, MemoryAccess access, @Nullable RequestState request) {
        RemoteAccess remote = new RemoteAccess(this, comm.context, target, access);
        remote.start();
        last.put(target, remote);
        mayHaveAny = true;
        if (request != null) {
            remote.setRequest(request);
            request.followUntracked(remote);
        }
        windows.requester(comm.context.peer(target)).add(remote, request != null);
        return remote;
    }

    /** Waits while so many accesses are queued for a target that the program is outrunning it. */
    void awaitRoom(int target) {
        RemoteAccess queued = windows.requester(comm.context.peer(target)).lastIfBacklogged();
        if (queued != null) {
            comm.progress.await(queued, Progress.FOREVER, false);
        }
    }

    void finished(RemoteAccess access, @Nullable RequestState failedRequest) {
        last.remove(access.target(), access);
        if (failedRequest != null) {
            List<RequestState> requests = failed.computeIfAbsent(access.target(), absent -> new ArrayList<>());
            if (requests.size() <= MOST_FAILED) {
                requests.add(failedRequest);
            }
        }
        mayHaveAny = !last.isEmpty() || !failed.isEmpty();
    }

    /**
     * Waits for the accesses so far to one target, or to all if that is {@link WindowState#ALL}. Returns a request among them that has
     * failed and whose failure the program has not seen.
     */
    @Nullable
    RequestState flush(int target) {
        for (RemoteAccess access : List.copyOf(of(last, target))) {
            comm.progress.await(access, Progress.FOREVER, false);
        }
        RequestState unseen = null;
        for (List<RequestState> requests : of(failed, target)) {
            for (RequestState request : requests) {
                if (unseen == null && (!request.isSeen() || requests.size() > MOST_FAILED)) {
                    unseen = request;
                }
            }
        }
        if (target == WindowState.ALL) {
            failed.clear();
        } else {
            failed.remove(target);
        }
        mayHaveAny = !last.isEmpty() || !failed.isEmpty();
        return unseen;
    }

    private static <T> Collection<T> of(Map<Integer, T> byTarget, int target) {
        if (target == WindowState.ALL) {
            return byTarget.values();
        }
        T one = byTarget.get(target);
        return one == null ? List.of() : List.of(one);
    }
}
