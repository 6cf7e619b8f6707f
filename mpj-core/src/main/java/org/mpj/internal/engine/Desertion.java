package org.mpj.internal.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Ends waits for "any source" that no source is left to end.
 *
 * <p>When every other rank has gone, a rank's own threads may still send to it; that is how a program stops its listener
 * thread. So a deserted wait fails only after the rank's other threads have been seen at rest for a while. These are the
 * thread that joined the job, and those that were started in its thread group since.
 */
final class Desertion {
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private static final int WATCHES_BEFORE_WARNING = 10;

    private final Thread joiner = Thread.currentThread();
    private final @Nullable ThreadGroup group = joiner.getThreadGroup();
    /** Thread ids grow, so this one is above those of all earlier threads. */
    private final long firstNewId = id(new Thread(() -> {}));

    private long lastCheck;
    private long quietSince;
    private boolean quiet;
    private long lastWatch = System.nanoTime();
    private int desertedWatches;

    /** Says once that a deserted receive is pending, for the waits that {@link #check} cannot see or cannot judge. */
    void watch(Engine engine) {
        long now = System.nanoTime();
        if (now - lastWatch < PATIENCE_NANOS) {
            return;
        }
        lastWatch = now;
        boolean deserted = engine.contexts.all().stream().anyMatch(Context::hasDesertedReceive);
        desertedWatches = deserted ? desertedWatches + 1 : 0;
        if (desertedWatches == WATCHES_BEFORE_WARNING) {
            LoggerFactory.getLogger(Engine.class)
                    .warn("{} has a receive from ANY_SOURCE pending, but every other rank has left", engine.self());
        }
    }

    /** Called by the poller before it sleeps. */
    void check(Goal own, Set<Progress.Waiter> parked, Progress progress) {
        long now = System.nanoTime();
        if (now - lastCheck < Progress.LONGEST_SLEEP_NANOS / 2 && lastCheck != 0) {
            return;
        }
        boolean watchedThroughout = now - lastCheck < 2 * Progress.LONGEST_SLEEP_NANOS;
        lastCheck = now;
        List<Progress.Waiter> deserted = new ArrayList<>(parked);
        deserted.add(new Progress.Waiter(own));
        deserted.forEach(waiter -> waiter.goal.review());
        int waiting = deserted.size();
        deserted.removeIf(waiter -> !waiter.goal.deserted());
        if (deserted.size() < waiting || anyOtherThreadActive(deserted)) {
            quiet = false;
        } else if (!quiet || !watchedThroughout) {
            quiet = true;
            quietSince = now;
        } else if (now - quietSince >= PATIENCE_NANOS) {
            quiet = false;
            deserted.stream().filter(waiter -> waiter.goal.deserted()).forEach(waiter -> waiter.goal.giveUp());
            progress.changed();
        }
    }

    private boolean anyOtherThreadActive(List<Progress.Waiter> waiters) {
        Thread[] threads = new Thread[group == null ? 0 : 2 * group.activeCount()];
        int count = group == null ? 0 : group.enumerate(threads);
        Set<Thread> others = new HashSet<>(Arrays.asList(threads).subList(0, count));
        others.removeIf(thread -> id(thread) < firstNewId || thread instanceof Helper);
        others.add(joiner);
        waiters.forEach(waiter -> others.remove(waiter.thread));
        return others.stream().anyMatch(this::isActive);
    }

    private boolean isActive(Thread thread) {
        return switch (thread.getState()) {
            case RUNNABLE, BLOCKED -> thread.getStackTrace().length > 0; // the JVM's own threads have no frames
            case TIMED_WAITING -> thread == joiner || !thread.isDaemon(); // idle pool threads wait with a limit
            case NEW, WAITING, TERMINATED -> false;
        };
    }

    @SuppressWarnings("deprecation") // its successor, threadId, came with Java 19
    private static long id(Thread thread) {
        return thread.getId();
    }
}
