package org.mpj.internal.engine;

import java.util.concurrent.locks.LockSupport;

/**
 * Polls when no caller has for a while, so that transfers, handshakes and futures go on while the program computes.
 * Callers never signal it: it watches their count of polls.
 */
final class Helper extends Thread {
    private static final long TICK_NANOS = 4_000_000;
    private static final long BUSY_TICK_NANOS = 500_000;
    private static final int IDLE_FACTOR = 4;
    /** On a crowded host the helpers' ticks would add up to a good part of the cores. */
    private static final int CROWDED_FACTOR = 4;

    private final Engine engine;
    private final Progress progress;
    private volatile boolean dismissed;
    private volatile boolean summoned;

    Helper(Engine engine, int rank) {
        super("mpj-helper-" + rank);
        this.engine = engine;
        this.progress = engine.progress;
        setDaemon(true);
    }

    /** Safe from any thread. */
    void dismiss() {
        dismissed = true;
        LockSupport.unpark(this);
    }

    /** Asks it to take over now, since no caller is going to wait. Safe from any thread. */
    void summon() {
        summoned = true;
        LockSupport.unpark(this);
    }

    @Override
    public void run() {
        try {
            serve();
        } catch (Error e) {
            progress.fatalError = e;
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
        long usual = progress.idling.crowded ? CROWDED_FACTOR * TICK_NANOS : TICK_NANOS;
        long tick = usual;
        while (!dismissed && progress.fatalError == null) {
            int polls = progress.polls();
            LockSupport.parkNanos(this, tick);
            Thread.interrupted(); // a program may interrupt its whole thread group
            if (polls != progress.polls() && !summoned) {
                progress.requestSelect();
                tick = usual;
            } else {
                summoned = false;
                tick = standIn() ? BUSY_TICK_NANOS : Math.min(2 * tick, IDLE_FACTOR * usual);
            }
        }
    }

    /** Works until a caller wants the lock, or nothing is pending. Returns whether there was work. */
    private boolean standIn() {
        if (!progress.lockIfUnattended()) {
            return false;
        }
        try {
            long before = engine.loop.work();
            while (!dismissed && progress.fatalError == null && !progress.contended() && !isInterrupted()) {
                if (engine.loop.poll(true) == 0) {
                    if (engine.pendingOperations == 0) {
                        break;
                    }
                    progress.desertion.watch(engine);
                    engine.loop.sleep(Progress.LONGEST_SLEEP_NANOS);
                }
            }
            return engine.loop.work() != before;
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.unlock();
        }
    }
}
