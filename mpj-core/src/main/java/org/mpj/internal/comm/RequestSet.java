package org.mpj.internal.comm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Function;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.WaitCondition;

/**
 * Waits and tests on several requests of one rank. Each method takes the program's own list, and the way to a request's state.
 *
 * <p>A program may change its list between two calls, so nothing that an earlier call has learned of it can be trusted. A loop
 * of {@code awaitAny} over a long list still takes linear time, since a search leaves each pending request its index. The
 * request gives that back as a <em>hint</em> when it completes, and the next call looks there first. A call that has no good
 * hint searches on from where the last search ended, and polls as it goes.
 */
public final class RequestSet {
    /** What {@link #any} returns if it has no index. */
    public static final int NONE = -1;

    /** A list up to this length is searched from its start. A longer one is searched this many at a time. */
    private static final int SHORT = 64;

    private final Progress progress;
    private final ArrayDeque<Integer> hints = new ArrayDeque<>();
    private long completions;
    private int cursor;

    RequestSet(Progress progress) {
        this.progress = progress;
    }

    /** Called under the lock. */
    void completed(RequestState request) {
        completions++;
        if (request.indexHint != RequestState.NO_HINT) {
            hints.add(request.indexHint);
            request.indexHint = RequestState.NO_HINT;
        }
    }

    /** Reports all requests if all are complete, and says whether they are. If some have failed, it throws the first failure. */
    public static <R> boolean all(List<? extends R> given, Function<R, RequestState> state, boolean wait) {
        List<? extends R> requests = indexable(given);
        // A test begins at the end, since requests mostly complete in order.
        for (int i = requests.size() - 1; !wait && i >= 0; i--) {
            if (!state.apply(requests.get(i)).poll()) {
                return false;
            }
        }
        for (int i = 0; wait && i < requests.size(); ) {
            RequestState request = state.apply(requests.get(i));
            if (request.isMet()) {
                i++;
                continue;
            }
            Progress progress = request.comm.progress;
            progress.enter("awaitAll", request.comm.nameSupplier);
            try {
                // The lock serves all further requests of the same rank.
                while (request != null && request.comm.progress == progress) {
                    if (!progress.await(request, Progress.FOREVER, true)) {
                        throw request.comm.interruption(request.label());
                    }
                    request = ++i < requests.size() ? state.apply(requests.get(i)) : null;
                }
            } catch (Error e) {
                progress.fatalError = e;
                throw e;
            } finally {
                progress.exit();
            }
        }
        RuntimeException first = null;
        for (int i = 0; i < requests.size(); i++) {
            RuntimeException failure = state.apply(requests.get(i)).markReported();
            if (first == null) {
                first = failure;
            } else if (failure != null) {
                first.addSuppressed(failure);
            }
        }
        if (first != null) {
            throw first;
        }
        return true;
    }

    private static <R> List<? extends R> indexable(List<? extends R> requests) {
        return requests instanceof RandomAccess ? requests : new ArrayList<>(requests);
    }

    /** Reports one complete request that has not been reported, and returns its index. */
    public static <R> int any(List<? extends R> requests, Function<R, RequestState> state, boolean wait) {
        int[] found = report(requests, state, wait, false);
        return found.length == 0 ? NONE : found[0];
    }

    /** Reports all complete requests that have not been reported, and returns their indices. */
    public static <R> int[] some(List<? extends R> requests, Function<R, RequestState> state, boolean wait) {
        return report(requests, state, wait, true);
    }

    private static <R> int[] report(
            List<? extends R> requests, Function<R, RequestState> state, boolean wait, boolean all) {
        if (requests.isEmpty()) {
            return new int[0];
        }
        CommState comm = state.apply(requests.get(0)).comm;
        Search<R> search = comm.owner.requests.new Search<>(indexable(requests), state, comm);
        int[] found;
        comm.progress.enter(!wait ? "test" : all ? "awaitSome" : "awaitAny", comm.nameSupplier);
        try {
            found = search.run(wait, all);
        } catch (Error e) {
            comm.progress.fatalError = e;
            throw e;
        } finally {
            comm.progress.exit();
        }
        if (found.length == 0 && !wait) {
            comm.progress.yieldIfOthersNeedTheCore();
        }
        return found;
    }

    /** One call's search of a list. As a condition, it is met when any request of the rank has completed since the last look. */
    private final class Search<R> extends WaitCondition {
        private final List<? extends R> requests;
        private final Function<R, RequestState> state;
        private final CommState comm;
        private long completionsSeen;

        /** Whether the last look has met a request that is pending. */
        private boolean anyPending;

        Search(List<? extends R> requests, Function<R, RequestState> state, CommState comm) {
            this.requests = requests;
            this.state = state;
            this.comm = comm;
        }

        int[] run(boolean wait, boolean all) {
            for (boolean polled = false; ; polled = true) {
                completionsSeen = completions;
                anyPending = false;
                int[] found = find(all);
                if (found.length > 0 || !anyPending || (polled && !wait)) {
                    return report(found);
                }
                if (!wait && !progress.test(this)) {
                    return found;
                } else if (wait && !progress.await(this, Progress.FOREVER, true)) {
                    throw comm.interruption("a wait for one of " + requests.size() + " requests");
                }
            }
        }

        /** The indices of all reportable requests, or else of one. */
        private int[] find(boolean all) {
            int size = requests.size();
            boolean isLong = size > SHORT;
            int[] found = new int[all ? Math.min(size, SHORT) : 1];
            int count = 0;
            int index = !all && isLong && cursor < size ? cursor : 0;
            if (all) {
                hints.clear();
            }
            for (int seen = 0; seen < size && (all || count == 0); seen++, index = index + 1 < size ? index + 1 : 0) {
                if (isLong && seen % SHORT == 0) {
                    // As many requests may complete as have just been looked at, so that a long search pays for itself.
                    int polls = seen == 0 ? SHORT : 0;
                    while (polls < SHORT && progress.poll() > 0) {
                        polls++;
                    }
                    while (!all && !hints.isEmpty()) {
                        int hint = hints.remove();
                        if (hint < size && isReportable(hint)) {
                            cursor = index;
                            return new int[] {hint};
                        }
                    }
                }
                if (isReportable(index)) {
                    cursor = isLong ? index : cursor;
                    found = count < found.length ? found : Arrays.copyOf(found, 2 * count);
                    found[count++] = index;
                }
            }
            return count == found.length ? found : Arrays.copyOf(found, count);
        }

        private boolean isReportable(int index) {
            RequestState request = get(index);
            if (request.comm.owner != comm.owner) {
                throw new IllegalArgumentException("the requests belong to different ranks or jobs");
            }
            if (request.isMet()) {
                return !request.reported;
            }
            anyPending = true;
            request.indexHint = requests.size() > SHORT ? index : RequestState.NO_HINT;
            return false;
        }

        /** A request that has failed throws, and leaves the others to the next call. */
        private int[] report(int[] found) {
            for (int index : found) {
                if (get(index).hasFailed()) {
                    get(index).report();
                }
            }
            for (int index : found) {
                get(index).setReported();
            }
            return found;
        }

        private RequestState get(int index) {
            return state.apply(requests.get(index));
        }

        @Override
        public boolean isMet() {
            return completions > completionsSeen;
        }

        @Override
        public List<? extends WaitCondition> pending() {
            return signals().stream()
                    .flatMap(request -> request.pending().stream())
                    .toList();
        }

        @Override
        protected List<? extends WaitCondition> signals() {
            return requests.stream()
                    .map(state)
                    .filter(request -> !request.isMet())
                    .distinct()
                    .toList();
        }
    }
}
