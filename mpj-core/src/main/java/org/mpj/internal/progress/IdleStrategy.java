package org.mpj.internal.progress;

import java.util.concurrent.locks.LockSupport;

/**
 * What a poller does while it finds no work: spin, then yield, then sleep.
 *
 * <p>A yield hands the core to a waiting rank for less than a sleep and a wake-up cost. But a thread that computes
 * keeps the core for a whole time slice, whereas a sleeper that is woken gets it back at once. So after a slow yield the poller does
 * without yields for a while. The first seconds of slow yields are exempt: they go to the JIT compiler, which had best finish soon.
 *
 * <p>Such a thread may also push two ranks onto one core, where a spin only holds up the answer. The signs are a yield that lets
 * another run briefly, and a sleep that ends at once. After either, the poller yields without spinning first.
 */
@SuppressWarnings("ThreadPriorityCheck") // a yield only saves time; nothing depends on it
final class IdleStrategy {
    private static final long SPIN_NANOS = 10_000;
    private static final long SLOW_YIELD_NANOS = 1_000_000;
    private static final long EMPTY_YIELD_NANOS = 2_000;
    private static final long SHORT_SLEEP_NANOS = 100_000;
    private static final long NO_YIELD_NANOS = 50_000_000;
    private static final long EXEMPT_NANOS = 2_000_000_000;
    private static final long VIRTUAL_PERIOD_NANOS = 1_000_000;
    private static final long VIRTUAL_PARK_NANOS = 100_000;

    /** Whether the ranks on this machine outnumber its cores. */
    final boolean crowded;

    private final long spinWithoutYieldsNanos;
    private final long yieldNanos;
    private long yieldAgainAt = System.nanoTime();
    private long spinFailedAt = yieldAgainAt - SHORT_SLEEP_NANOS;
    private long slowYieldNanos;
    private boolean sharesCore;

    /** How many callers have said that other threads need every core. Guarded by the progress lock. */
    int computing;

    IdleStrategy(boolean crowded) {
        this.crowded = crowded;

        this.spinWithoutYieldsNanos = crowded ? 0 : 200_000;
        this.yieldNanos = crowded ? 200_000 : 2_000_000;
    }

    /** May yield. Returns false if it is time to sleep instead. */
    boolean staysAwake(long now, long idleNanos) {
        if (computing > 0) {
            return false;
        }
        if (now - yieldAgainAt < 0) {
            if (idleNanos >= spinWithoutYieldsNanos) {
                spinFailedAt = now;
                return false;
            }
            if (now - spinFailedAt >= SHORT_SLEEP_NANOS) {
                return true;
            }
            yieldAgainAt = now;
            sharesCore = true;
        }
        if (idleNanos < yieldNanos) {
            Thread.yield();
            long after = System.nanoTime();
            boolean slow = after - now > SLOW_YIELD_NANOS;
            sharesCore = !slow && after - now > EMPTY_YIELD_NANOS;
            slowYieldNanos += slow ? after - now : 0;
            if (slow && slowYieldNanos > EXEMPT_NANOS) {
                yieldAgainAt = after + NO_YIELD_NANOS;
            }
        }
        return idleNanos < yieldNanos;
    }

    /** How long to poll without a yield: not at all, if that would only keep another rank from the core. */
    long spinNanos() {
        return crowded || sharesCore ? 0 : SPIN_NANOS;
    }

    /** For a caller that cannot sleep, and has nothing to do. */
    static void giveWay() {
        Thread.yield();
    }

    /**
     * A virtual thread that never blocks keeps its carrier from all others. A yield is not enough, since the scheduler stays with
     * one of its queues until that is empty. So for a small part of the time, all virtual threads that poll park together.
     */
    void yieldIfOthersNeedTheCore() {
        if (Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread")) {
            long parkNanos = VIRTUAL_PARK_NANOS - Math.floorMod(System.nanoTime(), VIRTUAL_PERIOD_NANOS);
            if (parkNanos > 0) {
                LockSupport.parkNanos(parkNanos);
            }
            Thread.yield();
        } else if (crowded) {
            Thread.yield();
        }
    }
}
