package org.mpj.internal.inspect;

import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Waiters;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.report.ReportLine;

/** What a thread is doing that does not wait in this rank's engine, as far as the JVM can tell. */
final class ThreadState {
    enum Kind {
        RUNNING,
        /** Time, or another process, will wake it. */
        SLEEPING,
        /** Only another thread can wake it. */
        WAITING,
        /** It waits in the engine of another rank, and is that one's to judge. */
        ELSEWHERE,
        /** It is a pool's and has no task, or it is the JVM's. */
        IDLE
    }

    final Thread thread;
    final Kind kind;
    private final StackTraceElement[] stack;

    ThreadState(Thread thread) {
        this(thread, false);
    }

    /** @param stalled whether its rank's engine does not answer, so that a wait in there is no sign of rest */
    ThreadState(Thread thread, boolean stalled) {
        this.thread = thread;
        this.stack = thread.getStackTrace();
        this.kind = kind(thread.getState(), stalled);
    }

    private Kind kind(Thread.State state, boolean stalled) {
        if (stack.length == 0) {
            return Kind.IDLE;
        } else if (!stalled && isIn(stack, Waiters.class.getName(), Waiters.LONG_WAIT)) {
            return Kind.ELSEWHERE;
        } else if (state == Thread.State.RUNNABLE
                || isIn(stack, "jdk.internal.vm.Continuation", "run")
                || isIn(stack, Progress.class.getName(), "lock")) {
            return Kind.RUNNING;
        }
        boolean timed = state == Thread.State.TIMED_WAITING;
        if (isIn(stack, ThreadPoolExecutor.class.getName(), "getTask")
                || isIn(stack, ForkJoinPool.class.getName(), "awaitWork")) {
            return timed && isIn(stack, ScheduledThreadPoolExecutor.class.getName(), "take")
                    ? Kind.SLEEPING
                    : Kind.IDLE;
        }
        return timed || isIn(stack, Process.class.getName(), "waitFor") ? Kind.SLEEPING : Kind.WAITING;
    }

    private static boolean isIn(StackTraceElement[] stack, String classPrefix, String method) {
        return Stream.of(stack)
                .anyMatch(frame -> frame.getClassName().startsWith(classPrefix)
                        && frame.getMethodName().equals(method));
    }

    boolean waitsOnAFuture() {
        return isIn(stack, CompletableFuture.class.getName(), "waitingGet");
    }

    boolean mayAct() {
        return kind == Kind.RUNNING || kind == Kind.SLEEPING;
    }

    /** Grows whenever the thread has been awake. */
    long wakings() {
        ThreadInfo info = info(id(thread));
        return info == null ? 0 : info.getWaitedCount() + info.getBlockedCount();
    }

    /** Whether it waits for the end or the lock of one of these threads, or for the lock of one that waits in an engine. */
    boolean waitsForOneOf(Set<Thread> threads) {
        ThreadInfo info = info(id(thread));
        LockInfo lock = info == null ? null : info.getLockInfo();
        if (info == null || lock == null) {
            return false;
        }
        ThreadInfo owner = info.getLockOwnerId() < 0 ? null : info(info.getLockOwnerId());
        return (owner != null && isIn(owner.getStackTrace(), Waiters.class.getName(), Waiters.LONG_WAIT))
                || threads.stream()
                        .anyMatch(other -> id(other) == info.getLockOwnerId()
                                || System.identityHashCode(other) == lock.getIdentityHashCode());
    }

    /** Null for a thread that has ended, and for a virtual one. */
    private static @Nullable ThreadInfo info(long id) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(id, Integer.MAX_VALUE);
    }

    @SuppressWarnings("deprecation") // its successor, threadId, came with Java 19
    static long id(Thread thread) {
        return thread.getId();
    }

    /** Empty if there is nothing to say. */
    Optional<ReportLine> describe() {
        CallLocation site = CallLocation.of(stack);
        String doing = switch (kind) {
            case RUNNING -> "runs";
            case SLEEPING -> "sleeps, or waits with a limit,";
            case WAITING -> waitsOnAFuture() ? "waits on a future" : "waits outside the library";
            case ELSEWHERE, IDLE -> "";
        };
        return doing.isEmpty() || site.place().isEmpty()
                ? Optional.empty()
                : Optional.of(ReportLine.of((site.call().isEmpty() ? doing : "is in " + site.call()) + site.at()));
    }
}
