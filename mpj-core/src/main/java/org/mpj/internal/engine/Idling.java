package org.mpj.internal.engine;

/**
 * What a poller does while it finds no work: spin, then yield, then sleep.
 *
 * <p>A yield hands the core to a waiting rank for less than a sleep and a wake-up cost. But a thread that computes, such as
 * a JIT compiler, keeps the core for a whole time slice, whereas a sleeper that is woken gets it back at once. So after a
 * slow yield the poller does without yields for a while.
 *
 * <p>Such a thread may also push two ranks onto one core, where a spin only holds up the answer. The signs are a yield that lets
 * another run briefly, and a sleep that ends at once. After either, the poller yields without spinning first.
 */
@SuppressWarnings("ThreadPriorityCheck") // a yield only saves time; nothing depends on it
final class Idling {
    private static final long SLOW_YIELD_NANOS = 1_000_000;
    private static final long EMPTY_YIELD_NANOS = 2_000;
    private static final long SHORT_SLEEP_NANOS = 100_000;
    private static final long ABSTINENCE_NANOS = 50_000_000;

    /** Whether the ranks on this machine outnumber its cores. */
    final boolean crowded;

    private final long spinNanos;
    private final long spinWithoutYieldsNanos;
    private final long yieldNanos;
    private long yieldAgainAt = System.nanoTime();
    private long spinFailedAt = yieldAgainAt - SHORT_SLEEP_NANOS;
    private boolean sharesCore;

    Idling(boolean crowded) {
        this.crowded = crowded;
        this.spinNanos = crowded ? 0 : 10_000;
        this.spinWithoutYieldsNanos = crowded ? 0 : 200_000;
        this.yieldNanos = crowded ? 200_000 : 2_000_000;
    }

    /** May yield. Returns false if it is time to sleep instead. */
    boolean staysAwake(long now, long idleNanos) {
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
        if ((sharesCore || idleNanos >= spinNanos) && idleNanos < yieldNanos) {
            Thread.yield();
            long after = System.nanoTime();
            boolean slow = after - now > SLOW_YIELD_NANOS;
            sharesCore = !slow && after - now > EMPTY_YIELD_NANOS;
            if (slow) {
                yieldAgainAt = after + ABSTINENCE_NANOS;
            }
        }
        return idleNanos < yieldNanos;
    }

    /** Whether polling on would only keep another rank from the core. */
    boolean spinsInVain() {
        return crowded || sharesCore;
    }

    /** For a caller that cannot sleep, and has nothing to do. */
    static void giveWay() {
        Thread.yield();
    }
}
