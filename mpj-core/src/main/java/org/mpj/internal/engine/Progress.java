package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The progress lock, and how threads wait under it. The caller does the work: a thread that waits polls the transports
 * itself, since handing a message from one thread to another costs more than the message.
 *
 * <p>Of several waiting threads one is the <em>poller</em>. It spins, then yields, then sleeps, all while it holds the
 * lock, and lets go only when another thread asks for it. The others park until their goal is reached or the poller's
 * job falls to them.
 */
public final class Progress {
    /** The limit of a wait that has none. */
    public static final long FOREVER = Long.MAX_VALUE;

    static final long LONGEST_SLEEP_NANOS = 250_000_000;

    /** The method by which a stack shows that its thread waits here. */
    static final String LONG_WAIT = "awaitLonger";

    private static final int POLLS_PER_LOOK_AT_CLOCK = 64;
    private static final int POLLS_PER_TEST = 64;

    /** How long a thread waits for the lock before it looks whether an Error has kept the holder from letting go. */
    private static final Duration LOCK_CHECK = Duration.ofMillis(500);

    /** A thread in a long wait. */
    static final class Waiter {
        final Thread thread;
        final Goal goal;
        final boolean limited;

        Waiter(Thread thread, Goal goal, long limitNanos) {
            this.thread = thread;
            this.goal = goal;
            this.limited = limitNanos != FOREVER;
        }
    }

    /**
     * An {@link Error} that has left the engine's state half changed. Whoever holds the lock sets it before letting go, and with no
     * call, since the stack or the heap may be used up. From then on {@link #lock()} throws, and the helper ends the links.
     */
    public volatile @Nullable Error fatalError;

    final Sleeper sleeper = new Sleeper();
    final Desertion desertion = new Desertion();
    final Idling idling;

    private final Engine engine;

    private final ReentrantLock lock = new ReentrantLock(true);
    /** The threads that want the lock. The poller watches this. */
    private final AtomicInteger contenders = new AtomicInteger();

    private final AtomicInteger polls = new AtomicInteger();
    private final Set<Waiter> parked = new LinkedHashSet<>();
    /** Set by the helper's clock, so that no poll needs one of its own. */
    private volatile boolean selectIsDue;

    // The poller's wait. It is no Waiter, so that waiting allocates nothing.
    private @Nullable Thread poller;
    private @Nullable Goal pollersGoal;
    private long pollersLimit;
    private long pollersLastWork;

    private Function<Error, RuntimeException> brokenRankError = IllegalStateException::new;
    private long changes;
    private long changesSeenByParked;

    Progress(Engine engine, boolean crowded) {
        this.engine = engine;
        this.idling = new Idling(crowded);
    }

    /** Says what {@link #lock()} throws after a {@link #fatalError}. */
    public void onFatalError(Function<Error, RuntimeException> exception) {
        brokenRankError = exception;
    }

    /** Safe from any thread. */
    public void lock() {
        if (lock.isHeldByCurrentThread() && fatalError == null) {
            throw new IllegalStateException("a reduction operation must not communicate");
        }
        try {
            boolean locked = contenders.get() == 0 && lock.tryLock();
            while (!locked && fatalError == null) {
                locked = awaitLock(LOCK_CHECK);
            }
        } catch (Error e) {
            fatalError = e; // this thread may hold the lock, or be in its queue
            throw e;
        }
        Error error = fatalError;
        if (error != null) {
            releaseIfHeld();
            throw brokenRankError.apply(error);
        }
    }

    /** As {@link #lock()}, for a call of the program's. */
    public void enter(String call, Context context) {
        lock();
        if (engine.observer != null) {
            try {
                engine.observer.entered(call, context);
            } catch (Error e) {
                fatalError = e;
                releaseIfHeld();
                throw e;
            }
        }
    }

    /** Ends what {@link #enter} has begun. */
    public void exit() {
        try {
            if (engine.observer != null && fatalError == null) {
                engine.loop.settle();
                engine.observer.exited();
            }
        } catch (Error e) {
            fatalError = e;
            throw e;
        } finally {
            unlock();
        }
    }

    /** For an outsider, who must not be held up by a rank that computes under the lock. Safe from any thread. */
    public boolean tryLock(Duration limit) {
        boolean locked = fatalError == null && awaitLock(limit);
        if (locked && fatalError != null) {
            lock.unlock();
            return false;
        }
        return locked;
    }

    private boolean awaitLock(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        boolean interrupted = false;
        contenders.incrementAndGet();
        sleeper.wakeUp();
        try {
            while (true) {
                try {
                    return lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            contenders.decrementAndGet();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Finishes what the caller has set off, wakes whoever that concerns, and lets go of the lock. */
    public void unlock() {
        try {
            if (fatalError == null) {
                engine.loop.settle();
                wakeSatisfied();
                lock.unlock();
                return;
            }
        } catch (Error e) {
            fatalError = e;
            releaseIfHeld();
            throw e;
        }
        releaseIfHeld();
    }

    /** After a fatal error, a call may come to its end without the lock. */
    private void releaseIfHeld() {
        while (lock.isHeldByCurrentThread()) {
            lock.unlock();
        }
    }

    /** Ends the links and wakes the waiting threads, with the lock if its holder lets go. Called by the helper, which has a whole stack. */
    void breakDownAfter(Error error) {
        awaitLock(LOCK_CHECK);
        try {
            for (Waiter waiter : List.copyOf(parked)) {
                LockSupport.unpark(waiter.thread);
            }
            engine.breakDown(error);
            engine.transports.close(); // a full heap may have cut an earlier attempt short
        } finally {
            releaseIfHeld();
        }
    }

    boolean isHeldByCurrentThread() {
        return lock.isHeldByCurrentThread();
    }

    /** Notes that some goal may have been reached. */
    void changed() {
        changes++;
    }

    /** Grows whenever a goal may have been reached. Without the lock it may be stale. */
    public long changes() {
        return changes;
    }

    /** Changes while any thread polls. Safe from any thread. */
    int polls() {
        return polls.getOpaque();
    }

    /** Does a bounded amount of work, and returns how much that was. */
    public int poll() {
        polls.setOpaque(polls.getPlain() + 1);
        boolean select = selectIsDue;
        if (select) {
            selectIsDue = false;
            desertion.watch(engine);
        }
        int work = engine.loop.poll(select);
        Error error = fatalError;
        if (error != null) {
            throw brokenRankError.apply(error);
        }
        wakeSatisfied();
        return work;
    }

    /** Makes the next poll look at every channel. Safe from any thread. */
    void requestSelect() {
        selectIsDue = true;
    }

    /** For a caller that does not wait, but may well be in a loop: on a crowded host, others need the core. */
    public void pollPolitely(Goal goal) {
        noteWaiting(true);
        int rounds = 0;
        while (poll() > 0 && !goal.reached() && rounds < POLLS_PER_TEST) {
            rounds++;
        }
        if (rounds == 0 && idling.crowded && !goal.reached()) {
            Idling.giveWay();
        }
        noteWaiting(false);
    }

    private void noteWaiting(boolean begins) {
        if (engine.observer != null) {
            engine.observer.waiting(begins);
        }
    }

    /**
     * Waits for a goal. The lock is held before and after, but not throughout. The interrupt flag is kept either way.
     *
     * @return false if the time ran out, or if the wait is {@code interruptible} and was interrupted
     */
    public boolean await(Goal goal, long limitNanos, boolean interruptible) {
        engine.loop.settle();
        if (goal.reached()) {
            return true;
        }
        noteWaiting(true);
        // Most waits end in the first half, with no bookkeeping, since nobody else gets the lock meanwhile.
        boolean reached = pollBriefly(goal) || awaitLonger(goal, limitNanos, interruptible);
        noteWaiting(false);
        return reached;
    }

    /** Every thread that waits, as one that has got the lock meanwhile sees them; or as the poller does. */
    List<Waiter> waiters() {
        List<Waiter> all = new ArrayList<>(parked);
        if (poller != null) {
            all.add(new Waiter(poller, requireNonNull(pollersGoal), pollersLimit));
        }
        return all;
    }

    /** It does not call {@link Thread#onSpinWait()}, whose pause can take longer than the rest of a poll. */
    private boolean pollBriefly(Goal goal) {
        for (int i = 0; i < POLLS_PER_LOOK_AT_CLOCK; i++) {
            int work = poll();
            if (goal.reached()) {
                return true;
            }
            if (contenders.get() != 0 || (work == 0 && idling.spinsInVain())) {
                break;
            }
        }
        return false;
    }

    private boolean awaitLonger(Goal goal, long limitNanos, boolean interruptible) {
        long start = System.nanoTime();
        long lastWork = start;
        long workSeen = engine.loop.work();
        boolean polling = false;
        boolean interrupted = false;
        try {
            while (!goal.reached()) {
                long now = System.nanoTime();
                long left = limitNanos - (now - start);
                interrupted |= Thread.interrupted(); // while it is set, nothing sleeps
                if (left <= 0 || (interrupted && interruptible)) {
                    return false;
                }
                if (poller == null) {
                    polling = true;
                    poller = Thread.currentThread();
                    pollersGoal = goal;
                    pollersLimit = limitNanos;
                } else if (!polling) {
                    park(new Waiter(Thread.currentThread(), goal, limitNanos), left);
                    continue;
                }
                if (workSeen != engine.loop.work()) {
                    workSeen = engine.loop.work();
                    lastWork = now;
                }
                pollersLastWork = lastWork;
                idle(goal, now, now - lastWork, left);
                if (!goal.reached()) {
                    pollBriefly(goal);
                }
            }
            return true;
        } finally {
            if (polling) {
                poller = null;
                pollersGoal = null;
            }
            if (poller == null && !parked.isEmpty()) {
                LockSupport.unpark(parked.iterator().next().thread);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** What the poller does between polls, having found no work for {@code idleNanos}. */
    private void idle(Goal goal, long now, long idleNanos, long leftNanos) {
        if (contenders.get() != 0) {
            unlock();
            lock();
        } else if (!idling.staysAwake(now, idleNanos)) {
            desertion.check(engine);
            if (!goal.reached()) {
                engine.loop.sleep(Math.min(leftNanos, LONGEST_SLEEP_NANOS));
            }
        }
    }

    private void park(Waiter waiter, long nanos) {
        parked.add(waiter);
        unlock();
        LockSupport.parkNanos(this, nanos);
        lock();
        parked.remove(waiter);
    }

    private void wakeSatisfied() {
        if (!parked.isEmpty() && changes != changesSeenByParked) {
            changesSeenByParked = changes;
            for (Waiter waiter : parked) {
                if (waiter.goal.reached()) {
                    LockSupport.unpark(waiter.thread);
                }
            }
        }
    }

    /** Whether a poller has found work lately. */
    boolean wasBusyWithin(Duration time) {
        return poller != null && System.nanoTime() - pollersLastWork < time.toNanos();
    }

    boolean contended() {
        return contenders.get() != 0;
    }

    /** Takes the lock for the helper thread, if no caller holds it, wants it or waits. Safe from any thread. */
    boolean lockIfUnattended() {
        if (contended() || !lock.tryLock()) {
            return false;
        }
        if (poller != null || !parked.isEmpty() || fatalError != null) {
            lock.unlock();
            return false;
        }
        return true;
    }
}
