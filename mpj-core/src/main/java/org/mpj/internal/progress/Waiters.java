package org.mpj.internal.progress;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a rank that are in a long wait. One of them is the <em>poller</em>. It spins, then yields, then sleeps, all
 * while it holds the lock, and lets go only when another thread asks for that. The others park until their condition is signalled
 * or it is their turn to poll.
 */
public final class Waiters {
    /** The method by which a stack shows that its thread waits here. */
    public static final String LONG_WAIT = "awaitLonger";

    /** A thread and what it waits for. */
    public static final class Waiter {
        public final Thread thread;
        public final WaitCondition condition;
        public final boolean limited;

        private Waiter(Thread thread, WaitCondition condition, long limitNanos) {
            this.thread = thread;
            this.condition = condition;
            this.limited = limitNanos != Progress.FOREVER;
        }
    }

    private final Progress progress;
    private final Set<Waiter> parked = new LinkedHashSet<>();

    /** Those of the parked whose condition has no signal. */
    private final Set<Waiter> unsignalled = new LinkedHashSet<>();

    // The poller's wait. It is no Waiter, so that a rank with one thread allocates nothing.
    private @Nullable Thread poller;
    private @Nullable WaitCondition pollersCondition;
    private long pollersLimit;
    private long pollersLastWork;

    Waiters(Progress progress) {
        this.progress = progress;
    }

    boolean awaitLonger(WaitCondition condition, long limitNanos, boolean interruptible) {
        long start = System.nanoTime();
        long now = start;
        long lastWork = start;
        long workSeen = progress.work;
        boolean polling = false;
        boolean interrupted = false;
        try {
            for (; !condition.isMet(); now = System.nanoTime()) {
                long left = limitNanos - (now - start);
                interrupted |= Thread.interrupted(); // while it is set, nothing sleeps
                if (left <= 0 || (interrupted && interruptible)) {
                    return false;
                }
                progress.noteIdle();
                if (poller == null) {
                    polling = true;
                    poller = Thread.currentThread();
                    pollersCondition = condition;
                    pollersLimit = limitNanos;
                } else if (!polling) {
                    park(new Waiter(Thread.currentThread(), condition, limitNanos), left);
                    progress.noteIdle();
                    continue;
                }
                if (workSeen != progress.work) {
                    workSeen = progress.work;
                    lastWork = now;
                }
                pollersLastWork = lastWork;
                if (!unsignalled.isEmpty()) {
                    wakeUnsignalled();
                }
                if (progress.lock.isContended()) {
                    progress.unlock();
                    progress.lock();
                } else if (!progress.idleStrategy.staysAwake(now, now - lastWork)) {
                    progress.sleep(left);
                }
                progress.noteIdle();
                if (!condition.isMet()) {
                    progress.poll(condition, progress.idleStrategy.spinNanos());
                }
            }
            return true;
        } finally {
            if (polling) {
                poller = null;
                pollersCondition = null;
            }
            if (poller == null && !parked.isEmpty()) {
                LockSupport.unpark(parked.iterator().next().thread);
            }
            ProgressLock.restoreInterrupt(interrupted);
        }
    }

    private void park(Waiter waiter, long nanos) {
        List<? extends WaitCondition> signals = waiter.condition.signals();
        for (WaitCondition signal : signals) {
            signal.parked = signal.parked != null ? signal.parked : new ArrayList<>(1);
            signal.parked.add(waiter.thread);
        }
        if (signals.isEmpty()) {
            unsignalled.add(waiter);
        }
        parked.add(waiter);
        progress.unlock();
        if (waiter.limited) {
            LockSupport.parkNanos(this, nanos);
        } else {
            LockSupport.park(this);
        }
        progress.lock();
        parked.remove(waiter);
        unsignalled.remove(waiter);
        for (WaitCondition signal : signals) {
            List<Thread> threads = requireNonNull(signal.parked);
            threads.remove(waiter.thread);
            signal.parked = threads.isEmpty() ? null : threads;
        }
    }

    private void wakeUnsignalled() {
        for (Waiter waiter : unsignalled) {
            if (waiter.condition.isMet()) {
                LockSupport.unpark(waiter.thread);
            }
        }
    }

    void wakeAll() {
        List.copyOf(parked).forEach(waiter -> LockSupport.unpark(waiter.thread));
    }

    boolean isEmpty() {
        return poller == null && parked.isEmpty();
    }

    public List<Waiter> all() {
        List<Waiter> all = new ArrayList<>(parked);
        if (poller != null) {
            all.add(new Waiter(poller, requireNonNull(pollersCondition), pollersLimit));
        }
        return all;
    }

    /** Whether a poller has found work lately. */
    public boolean wasBusyWithin(Duration time) {
        return poller != null && System.nanoTime() - pollersLastWork < time.toNanos();
    }
}
