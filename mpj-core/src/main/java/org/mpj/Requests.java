package org.mpj;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Goal;
import org.mpj.internal.engine.Need;
import org.mpj.internal.engine.Operation;
import org.mpj.internal.engine.Progress;

/** Waits and tests on several requests at once. */
final class Requests {
    private Requests() {}

    static void awaitAll(List<? extends Request> requests) {
        Progress locked = null;
        try {
            for (Request request : requests) {
                Handle handle = (Handle) request;
                if (!handle.operation.done()) {
                    locked = relock(locked, handle.scope);
                    handle.settleLocked(Progress.FOREVER, true);
                }
            }
        } catch (Error e) {
            if (locked != null) {
                locked.fatalError = e;
            }
            throw e;
        } finally {
            relock(locked, null);
        }
        reportAll(requests);
    }

    /** One taking of a lock serves a run of requests of the same rank. */
    private static @Nullable Progress relock(@Nullable Progress held, @Nullable Scope scope) {
        Progress wanted = scope == null ? null : scope.progress;
        if (held != wanted && held != null) {
            held.exit();
        }
        if (held != wanted && scope != null) {
            scope.progress.enter("awaitAll", scope.context);
        }
        return wanted;
    }

    static boolean testAll(List<? extends Request> requests) {
        for (Request request : requests) {
            if (!((Handle) request).poll()) {
                return false;
            }
        }
        reportAll(requests);
        return true;
    }

    private static void reportAll(List<? extends Request> requests) {
        MpjException first = null;
        for (Request request : requests) {
            Handle handle = (Handle) request;
            handle.markReported();
            Fault fault = handle.fault();
            if (fault != null) {
                MpjException failure = handle.scope.failure(handle.label.toString(), fault);
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private static boolean allReported(List<? extends Request> requests) {
        return requests.stream().allMatch(request -> ((Handle) request).reported);
    }

    /** Reports up to {@code most} complete requests that have not been reported, and returns their indices. */
    static int[] report(List<? extends Request> requests, int most, boolean wait) {
        Handle[] handles = requests.stream().map(Handle.class::cast).toArray(Handle[]::new);
        if (handles.length == 0) {
            return new int[0];
        }
        Handle first = handles[0];
        for (Handle handle : handles) {
            if (handle.scope.job != first.scope.job) {
                throw new IllegalArgumentException("the requests belong to different ranks or jobs");
            }
        }
        Progress progress = first.scope.progress;
        progress.enter(!wait ? "test" : most == 1 ? "awaitAny" : "awaitSome", first.scope.context);
        try {
            Goal any = new AnyOf(handles, progress);
            while (true) {
                if (wait && !progress.await(any, Progress.FOREVER, true)) {
                    throw first.scope.interruption("a wait for one of " + handles.length + " requests");
                }
                if (!any.reached()) {
                    progress.pollPolitely(any);
                }
                int[] found = reportComplete(handles, most);
                if (found.length > 0 || !wait || allReported(requests)) { // else another thread was quicker
                    return found;
                }
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    private static int[] reportComplete(Handle[] handles, int most) {
        int[] complete = IntStream.range(0, handles.length)
                .filter(i -> !handles[i].reported && handles[i].operation.done())
                .limit(most)
                .toArray();
        for (int i : complete) {
            handles[i].noteCompletion();
            if (handles[i].fault() != null) {
                handles[i].report(); // throws, and leaves the others to the next call
            }
        }
        for (int i : complete) {
            handles[i].reported = true;
        }
        return complete;
    }

    /** One of the requests that have not been reported is complete, or there are none. */
    private static final class AnyOf implements Goal {
        private final Handle[] handles;
        private final Progress progress;
        private long failedAtChange = -1;

        AnyOf(Handle[] handles, Progress progress) {
            this.handles = handles;
            this.progress = progress;
        }

        @Override
        public boolean reached() {
            if (failedAtChange == progress.changes()) {
                return false;
            }
            boolean anyPending = false;
            for (Handle handle : handles) {
                if (!handle.reported && handle.operation.done()) {
                    return true;
                }
                anyPending |= !handle.reported;
            }
            failedAtChange = anyPending ? progress.changes() : -1;
            return !anyPending;
        }

        @Override
        public boolean deserted() {
            return pending().allMatch(Operation::deserted);
        }

        @Override
        public void review() {
            pending().forEach(Operation::review);
        }

        @Override
        public void giveUp() {
            pending().forEach(Operation::giveUp);
        }

        @Override
        public List<Need> needs() {
            return pending().flatMap(operation -> operation.needs().stream()).toList();
        }

        private Stream<Operation> pending() {
            return Arrays.stream(handles)
                    .filter(handle -> !handle.reported)
                    .map(handle -> handle.operation)
                    .distinct();
        }
    }
}
