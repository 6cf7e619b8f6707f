package org.mpj.internal.engine;

import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * Ends waits for "any source" that no source is left to end.
 *
 * <p>When every other rank has gone, a rank's own threads may still send to it; that is how a program stops its listener
 * thread. So a deserted wait fails only after the rank's other threads have been seen at rest for a while. These are the
 * thread that joined the job, those that were started in its thread group since, and the JDK's shared ones.
 */
final class Desertion {
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private static final int WATCHES_BEFORE_WARNING = 10;

    /** Thread ids grow, so this one is above those of all earlier threads. */
    private final long firstNewId = Pose.id(new Thread(() -> {}));

    private long lastCheck;
    private long quietSince;
    private boolean quiet;
    private long lastWatch = System.nanoTime();
    private int desertedWatches;

    /** Says once that a deserted receive or probe is pending, for the waits that {@link #check} cannot see or cannot judge. */
    void watch(Engine engine) {
        long now = System.nanoTime();
        if (now - lastWatch < PATIENCE_NANOS) {
            return;
        }
        lastWatch = now;
        for (Context context : engine.contexts.all()) {
            if (context.monitor != null) {
                context.monitor.review();
            }
        }
        boolean deserted = engine.contexts.all().stream().anyMatch(Context::hasDesertedReceive)
                || engine.progress.waiters().stream().anyMatch(waiter -> waiter.goal.deserted());
        desertedWatches = deserted ? desertedWatches + 1 : 0;
        if (desertedWatches == WATCHES_BEFORE_WARNING) {
            LoggerFactory.getLogger(Engine.class)
                    .warn("{} waits for a message from ANY_SOURCE, but every other rank has left", engine.self());
        }
    }

    /** Called by the poller before it sleeps. */
    void check(Engine engine) {
        long now = System.nanoTime();
        if (now - lastCheck < Progress.LONGEST_SLEEP_NANOS / 2 && lastCheck != 0) {
            return;
        }
        boolean watchedThroughout = now - lastCheck < 2 * Progress.LONGEST_SLEEP_NANOS;
        lastCheck = now;
        List<Progress.Waiter> deserted = engine.progress.waiters();
        deserted.forEach(waiter -> waiter.goal.review());
        int waiting = deserted.size();
        deserted.removeIf(waiter -> !waiter.goal.deserted());
        if (deserted.size() < waiting || anyOtherThreadActive(engine.crew, deserted)) {
            quiet = false;
        } else if (!quiet || !watchedThroughout) {
            quiet = true;
            quietSince = now;
        } else if (now - quietSince >= PATIENCE_NANOS) {
            quiet = false;
            deserted.stream().filter(waiter -> waiter.goal.deserted()).forEach(waiter -> waiter.goal.giveUp());
            engine.progress.changed();
        }
    }

    private boolean anyOtherThreadActive(Crew crew, List<Progress.Waiter> waiters) {
        Set<Thread> others = crew.threads();
        others.removeIf(thread -> Pose.id(thread) < firstNewId && thread != crew.joiner);
        others.addAll(Crew.shared());
        waiters.forEach(waiter -> others.remove(waiter.thread));
        return others.stream().map(Pose::new).anyMatch(Pose::mayAct);
    }
}
