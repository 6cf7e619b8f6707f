package org.mpj.internal.progress;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's progress lock, and the work that its holder does: polling the transports, and running the tasks that frames set off.
 * The calling thread does that work itself, since handing a message to another thread costs more than the message.
 */
public final class Progress {
    /** The limit of a wait that has none. */
    public static final long FOREVER = Long.MAX_VALUE;

    static final long LONGEST_SLEEP_NANOS = 250_000_000;

    private static final long REVIEW_NANOS = LONGEST_SLEEP_NANOS / 2;
    private static final long BREAKDOWN_LOCK_NANOS = 500_000_000;
    private static final int IDLE_POLLS_PER_LOOK_AT_CLOCK = 32;
    private static final int MOST_WORK_PER_CALL = 64;

    /** What is polled. */
    public interface Source {
        /** Does a bounded amount of work, and returns how much that was. */
        int poll();

        /** As {@link #poll()}, with the transports that have been quiet and with every channel. */
        int pollAll();

        /** As {@link org.mpj.spi.Transport#readyToSleep()}. */
        boolean readyToSleep();

        /** Ends all communication, since a throw has left the state unknown. */
        void breakDown(Throwable cause);
    }

    /** Looks for waits that cannot end, about eight times a second. It must not write to a link. */
    public interface Reviewer {
        /** {@code idle} says whether the calling thread is about to sleep. */
        void review(boolean idle);
    }

    /**
     * An {@link Error} that has left the state half changed. Whoever holds the lock sets it before letting go, and with no call,
     * since the stack or the heap may be used up. From then on {@link #lock()} throws, and the progress thread ends the links.
     */
    public volatile @Nullable Error fatalError;

    /** Null unless something watches this rank. */
    public @Nullable Observer observer;

    /** Counts completions, unexpected messages and the like. Without the lock it may be stale. */
    public long events;

    /** While there are any, the progress thread does not wait for its next tick. */
    public int pendingOperations;

    public final Sleeper sleeper = new Sleeper();
    public final Waiters waiters = new Waiters(this);

    final ProgressLock lock = new ProgressLock(sleeper);
    final IdleStrategy idleStrategy;

    /** Set by the progress thread's clock, so that no poll needs one of its own. */
    volatile boolean fullPollIsDue;

    /** Set by {@link #noteRequest()}, and cleared by the progress thread. */
    volatile boolean servedRequest;

    /** Counts what polls and sleeps have found to do. */
    long work;

    private final Source source;
    private final Function<Error, RuntimeException> brokenRankException;
    private final TaskQueue deferred = new TaskQueue();
    private final TaskQueue atNextPoll = new TaskQueue();
    private final Queue<Task> posted = new ConcurrentLinkedQueue<>();
    private final ProgressThread thread = new ProgressThread(this);
    private Reviewer reviewer = idle -> {};
    private long lastReview = System.nanoTime();
    private long lastIdleReview = lastReview - REVIEW_NANOS;
    private int polls;

    /**
     * @param crowded whether the ranks on this machine outnumber its cores, so that waiting must not spin
     * @param brokenRankException makes what calls throw after a {@link #fatalError}
     */
    public Progress(Source source, boolean crowded, Function<Error, RuntimeException> brokenRankException) {
        this.source = source;
        this.idleStrategy = new IdleStrategy(crowded);
        this.brokenRankException = brokenRankException;
    }

    /** Starts the progress thread. */
    public void start(int rank) {
        thread.setName("mpj-progress-" + rank);
        thread.start();
    }

    /** Ends the progress thread, and closes the selector. */
    public void close() {
        thread.dismiss();
        sleeper.close();
    }

    public void observe(Observer added) {
        observer = observer == null ? added : new Observer.Both(observer, added);
    }

    public void setReviewer(Reviewer reviewer) {
        this.reviewer = reviewer;
    }

    /** Called without the lock. */
    public void lock() {
        if (fatalError != null || !lock.tryLock()) {
            awaitLock();
        }
        Error error = fatalError;
        if (error != null) {
            lock.unlockIfHeld();
            throw brokenRankException.apply(error);
        }
    }

    private void awaitLock() {
        if (fatalError != null) {
            return;
        }
        if (lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("a reduction operation must not communicate");
        }
        try {
            lock.lock(FOREVER, () -> fatalError != null);
        } catch (Error e) {
            fatalError = e; // this thread may hold the lock, or be in its queue
            throw e;
        }
    }

    /** For an outsider, who must not be held up by a rank that computes under the lock. Called without the lock. */
    public boolean tryLock(Duration limit) {
        if (fatalError != null || !lock.lock(limit.toNanos(), () -> fatalError != null)) {
            return false;
        }
        if (fatalError != null) {
            lock.unlock();
            return false;
        }
        return true;
    }

    /** Runs the deferred tasks, and lets go of the lock. */
    public void unlock() {
        try {
            if (fatalError == null) {
                runDeferred();
                lock.unlock();
                return;
            }
        } catch (Error e) {
            fatalError = e;
            lock.unlockIfHeld();
            throw e;
        }
        lock.unlockIfHeld();
    }

    /** As {@link #lock()}, for a call of the program's, which the observer is told of. */
    public void enter(String call, Supplier<String> communicator) {
        lock();
        if (observer != null) {
            try {
                observer.entered(call, communicator.get());
            } catch (Error e) {
                fatalError = e;
                lock.unlockIfHeld();
                throw e;
            }
        }
    }

    /** Ends what {@link #enter} has begun. */
    public void exit() {
        if (observer != null && fatalError == null) {
            try {
                runDeferred();
                observer.exited();
            } catch (Error e) {
                fatalError = e;
                lock.unlockIfHeld();
                throw e;
            }
        }
        unlock();
    }

    /** Safe from any thread. */
    public boolean isHeldByCurrentThread() {
        return lock.isHeldByCurrentThread();
    }

    public boolean isProgressThread() {
        return Thread.currentThread() == thread;
    }

    /** Whether the ranks on this machine outnumber its cores. Safe from any thread. */
    public boolean isCrowded() {
        return idleStrategy.crowded;
    }

    /** Begins or ends a time in which the program's threads compute on every core, so that a thread that waits sleeps at once. */
    public void setComputing(boolean begins) {
        idleStrategy.computing += begins ? 1 : -1;
    }

    /** Lets the progress thread take over at once, since no caller is going to wait. Safe from any thread. */
    public void wakeProgressThread() {
        thread.wakeUp();
    }

    /** Notes that a peer waits for this rank's engine, with no call of the program's. For a while, the progress thread takes over sooner. */
    public void noteRequest() {
        if (!servedRequest) {
            servedRequest = true;
        }
    }

    /** Runs a task where it may write to a link: after the present frame or call, and before the lock is released. */
    public void defer(Task task) {
        deferred.add(task);
    }

    /** Runs a task soon, after those that were posted before it. Safe from any thread, and it never waits for the lock. */
    public void post(Task task) {
        posted.add(task);
        fullPollIsDue = true;
        sleeper.wakeUp();
        thread.wakeUp();
    }

    private int deferPosted() {
        int count = 0;
        for (Task task; (task = posted.poll()) != null; count++) {
            deferred.add(task);
        }
        return count;
    }

    public void deferToNextPoll(Task task) {
        atNextPoll.add(task);
    }

    public boolean hasDeferredTasks() {
        return !deferred.isEmpty();
    }

    private int runDeferred() {
        int done = 0;
        while (!deferred.isEmpty()) {
            try {
                done += deferred.run();
            } catch (RuntimeException e) {
                source.breakDown(e);
            }
        }
        return done;
    }

    /** Changes while any thread polls. Without the lock it may be stale. */
    public int polls() {
        return polls;
    }

    /** Polls once, and returns how much work that was. */
    public int poll() {
        return poll(null, 0);
    }

    /**
     * Polls until a condition is met, or with none just once. It stops early after a bounded amount of work, when it has spun this
     * long without any, and when another thread wants the lock. Returns how much work it has done.
     *
     * <p>It does not call {@link Thread#onSpinWait()}, whose pause can take longer than the rest of a poll.
     */
    public int poll(@Nullable WaitCondition until, long spinNanos) {
        assert isHeldByCurrentThread();
        long workBefore = work;
        long spinEnd = 0;
        for (int idlePolls = 0; ; ) {
            int done = 1;
            polls++;
            try {
                done = atNextPoll.isEmpty() ? 0 : atNextPoll.run();
                if (!fullPollIsDue) {
                    done += source.poll();
                } else {
                    fullPollIsDue = false;
                    long now = System.nanoTime();
                    if (now - lastReview >= REVIEW_NANOS) {
                        lastReview = now;
                        reviewer.review(false);
                    }
                    done += source.pollAll() + deferPosted();
                }
            } catch (RuntimeException e) {
                source.breakDown(e);
            }
            Error error = fatalError;
            if (error != null) {
                throw brokenRankException.apply(error); // a transport has caught it
            }
            if (!deferred.isEmpty()) {
                done += runDeferred();
            }
            if (observer != null && until != null) {
                notePoll(observer, done);
            }
            if (done > 0) {
                work += done;
                if (until == null || until.isMet() || work - workBefore >= MOST_WORK_PER_CALL) {
                    break;
                }
            } else if (until == null || spinNanos == 0) {
                break;
            } else if (++idlePolls % IDLE_POLLS_PER_LOOK_AT_CLOCK == 0) {
                long now = System.nanoTime();
                spinEnd = idlePolls == IDLE_POLLS_PER_LOOK_AT_CLOCK ? now + spinNanos : spinEnd;
                if (now - spinEnd >= 0 || lock.isContended() || until.isMet()) {
                    break;
                }
            }
        }
        return (int) (work - workBefore);
    }

    private static void notePoll(Observer observer, int done) {
        if (done > 0) {
            observer.busy();
        } else {
            observer.idle();
        }
    }

    void noteIdle() {
        if (observer != null) {
            observer.idle();
        }
    }

    /** Reads the frames that have come, within a bound. A task may call it. */
    public void readFrames() {
        int polls = 0;
        while (polls < MOST_WORK_PER_CALL && source.poll() > 0) {
            polls++;
        }
    }

    /** Polls for as long as that finds work, within a bound, and says whether the condition is met. */
    public boolean test(WaitCondition condition) {
        noteWaiting(true);
        runDeferred();
        if (!condition.isMet()) {
            poll(condition, 0);
        }
        noteWaiting(false);
        return condition.isMet();
    }

    /** For a caller whose test has failed, and who may well repeat it in a loop. Called without the lock. */
    public void yieldIfOthersNeedTheCore() {
        idleStrategy.yieldIfOthersNeedTheCore();
    }

    /**
     * Waits until a condition is met. The lock is held before and after, but not throughout. The interrupt flag is kept.
     *
     * @return false if the time ran out, or if the wait is {@code interruptible} and was interrupted
     */
    public boolean await(WaitCondition condition, long limitNanos, boolean interruptible) {
        runDeferred();
        if (condition.isMet()) {
            return true;
        }
        noteWaiting(true);
        // Most waits end in this spin, which needs no bookkeeping, since no other thread gets the lock meanwhile.
        poll(condition, Math.min(limitNanos, idleStrategy.spinNanos()));
        boolean met = condition.isMet() || waiters.awaitLonger(condition, limitNanos, interruptible);
        if (observer != null) {
            observer.busy();
        }
        noteWaiting(false);
        return met;
    }

    private void noteWaiting(boolean begins) {
        if (observer != null) {
            observer.waiting(begins);
        }
    }

    /** Sleeps until there is work or another thread wants the lock, but no longer than this. */
    void sleep(long nanos) {
        try {
            long now = System.nanoTime();
            long eventsBefore = events;
            if (now - lastIdleReview >= REVIEW_NANOS) {
                lastIdleReview = now;
                reviewer.review(true);
            }
            sleeper.announce();
            int done = atNextPoll.run() + deferPosted() + runDeferred();
            if (done == 0
                    && events == eventsBefore
                    && !lock.isContended()
                    && source.readyToSleep()
                    && (done = atNextPoll.run()) == 0) { // a task may watch shared memory

                done = sleeper.sleep(Math.min(nanos, LONGEST_SLEEP_NANOS));
                done += runDeferred();
            } else {
                IdleStrategy.giveWay(); // the work may be a frame that a peer without a core has half written
            }
            work += done;
        } catch (RuntimeException e) {
            source.breakDown(e);
        } finally {
            sleeper.retract();
        }
    }

    /** Ends the links and wakes the waiting threads, with the lock if its holder lets go. The caller has a whole stack. */
    void breakDownAfter(Error error) {
        lock.lock(BREAKDOWN_LOCK_NANOS, () -> false);
        try {
            waiters.wakeAll();
            source.breakDown(error);
        } finally {
            lock.unlockIfHeld();
        }
    }
}
