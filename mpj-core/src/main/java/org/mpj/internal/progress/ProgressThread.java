package org.mpj.internal.progress;

import java.util.concurrent.locks.LockSupport;

/**
 * Polls when no caller has for a while, so that transfers, handshakes and futures go on while the program computes. Callers that wait need not signal it: it watches their count of polls.
 */
final class ProgressThread extends Thread {
    private static final long TICK_NANOS = 4_000_000;
    private static final long BUSY_TICK_NANOS = 500_000;
    private static final int IDLE_FACTOR = 4;

    /** The tick of a rank that has served a peer's request within {@link #SERVING_NANOS}. Linux adds 50 microseconds to it. */
    private static final long SERVING_TICK_NANOS = 50_000;

    private static final long SERVING_NANOS = 500_000_000;
    private static final long STEADY_TICK_NANOS = 1_000_000;
    private static final int STEADY_TICKS = 50;

    /** On a crowded host the ticks of all ranks would add up to a good part of the cores. */
    private static final int CROWDED_FACTOR = 4;

    private final Progress progress;
    private volatile boolean dismissed;
    private volatile boolean wanted;
    private long servingUntil = System.nanoTime();

    /** In how many ticks in a row a caller has polled. */
    private long attendedTicks;

    ProgressThread(Progress progress) {
        this.progress = progress;
        setDaemon(true);
    }

    /** Safe from any thread. */
    void dismiss() {
        dismissed = true;
        LockSupport.unpark(this);
    }

    /** Safe from any thread. */
    void wakeUp() {
        wanted = true;
        LockSupport.unpark(this);
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (Error e) {
            progress.fatalError = e;
        } catch (RuntimeException e) {
            if (progress.fatalError == null) {
                throw e;
            }
        }
        Error error = progress.fatalError;
        while (error != null && !brokeDown(error)) {
            LockSupport.parkNanos(this, Progress.LONGEST_SLEEP_NANOS);
        }
    }

    /** Returns false while the heap is too full even for that. */
    private boolean brokeDown(Error error) {
        try {
            progress.breakDownAfter(error);
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    private void serve() {
        long usual = factor() * TICK_NANOS;
        long tick = usual;
        while (!dismissed && progress.fatalError == null) {
            int polls = progress.polls();
            LockSupport.parkNanos(this, isServing() ? servingTick() : tick);
            Thread.interrupted(); // a program may interrupt its whole thread group
            if (polls != progress.polls() && !wanted) {
                progress.fullPollIsDue = true;
                tick = usual;
                attendedTicks++;
            } else {
                wanted = false;
                attendedTicks = 0;
                tick = pollIfUnattended() ? BUSY_TICK_NANOS : Math.min(2 * tick, IDLE_FACTOR * usual);
            }
        }
    }

    private int factor() {
        return progress.isCrowded() ? CROWDED_FACTOR : 1;
    }

    private boolean isServing() {
        long now = System.nanoTime();
        if (progress.servedRequest) {
            progress.servedRequest = false;
            servingUntil = now + SERVING_NANOS;
        }
        return now - servingUntil < 0;
    }

    /** Each tick takes the core from a caller that polls. So while callers keep polling, every other tick is a long one. */
    private long servingTick() {
        return factor()
                * (attendedTicks > STEADY_TICKS && attendedTicks % 2 == 0 ? STEADY_TICK_NANOS : SERVING_TICK_NANOS);
    }

    /** Works until a caller wants the lock, or nothing is pending. Returns whether there was work. */
    private boolean pollIfUnattended() {
        if (!progress.lock.tryLock()) {
            return false;
        }
        try {
            long before = progress.work;
            while (mayGoOn()) {
                progress.fullPollIsDue = true;
                if (progress.poll() == 0) {
                    if (progress.pendingOperations == 0) {
                        break;
                    }
                    progress.sleep(Progress.LONGEST_SLEEP_NANOS);
                }
            }
            return progress.work != before;
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.unlock();
        }
    }

    private boolean mayGoOn() {
        return !dismissed
                && progress.fatalError == null
                && progress.waiters.isEmpty()
                && !progress.lock.isContended()
                && !isInterrupted();
    }
}
