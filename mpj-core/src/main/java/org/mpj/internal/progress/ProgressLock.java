package org.mpj.internal.progress;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A fair lock whose holder can see that others want it. Without contention it costs one compare-and-set, and no fence to release.
 * All methods are safe from any thread.
 *
 * <p>Contenders line up at an ordinary lock, and only the first of them competes for this one. Since a release has no fence, it may
 * miss a contender that has only just come; so the first contender parks only briefly.
 */
final class ProgressLock {
    private static final long FREE = 0;
    private static final long SPIN_NANOS = 2_000;
    private static final long FIRST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 100_000_000;

    /** The id of the holder's thread. */
    private final AtomicLong holder = new AtomicLong(FREE);

    private final AtomicInteger contenders = new AtomicInteger();
    private final ReentrantLock queue = new ReentrantLock(true);
    private final Sleeper sleeper;
    private volatile @Nullable Thread firstContender;

    ProgressLock(Sleeper sleeper) {
        this.sleeper = sleeper;
    }

    /** Takes the lock if nobody holds it or wants it. */
    boolean tryLock() {
        return contenders.get() == 0 && holder.compareAndSet(FREE, threadId());
    }

    /** Returns false if the time runs out or {@code givesUp} says so. The interrupt flag is kept. */
    boolean lock(long limitNanos, BooleanSupplier givesUp) {
        long start = System.nanoTime();
        contenders.incrementAndGet();
        try {
            if (!enterQueue(limitNanos)) {
                return false;
            }
            try {
                firstContender = Thread.currentThread();
                sleeper.wakeUp();
                return compete(start, limitNanos, givesUp);
            } finally {
                firstContender = null;
                queue.unlock();
            }
        } finally {
            contenders.decrementAndGet();
        }
    }

    private boolean enterQueue(long limitNanos) {
        if (limitNanos == Progress.FOREVER) {
            queue.lock();
            return true;
        }
        long deadline = System.nanoTime() + limitNanos;
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return queue.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    private boolean compete(long start, long limitNanos, BooleanSupplier givesUp) {
        boolean interrupted = false;
        long pause = FIRST_PARK_NANOS;
        try {
            while (holder.get() != FREE || !holder.compareAndSet(FREE, threadId())) {
                long waited = System.nanoTime() - start;
                if (waited >= limitNanos || givesUp.getAsBoolean()) {
                    return false;
                }
                if (waited > SPIN_NANOS) {
                    interrupted |= Thread.interrupted(); // while it is set, nothing parks
                    LockSupport.parkNanos(this, Math.min(pause, limitNanos - waited));
                    pause = Math.min(2 * pause, LONGEST_PARK_NANOS);
                }
            }
            return true;
        } finally {
            restoreInterrupt(interrupted);
        }
    }

    static void restoreInterrupt(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void unlock() {
        holder.lazySet(FREE);
        if (firstContender != null) {
            LockSupport.unpark(firstContender);
        }
    }

    /** After a fatal error, a call may come to its end without the lock. */
    void unlockIfHeld() {
        if (isHeldByCurrentThread()) {
            unlock();
        }
    }

    boolean isHeldByCurrentThread() {
        return holder.get() == threadId();
    }

    boolean isContended() {
        return contenders.get() != 0;
    }

    @SuppressWarnings("deprecation") // its successor, threadId, came with Java 19
    private static long threadId() {
        return Thread.currentThread().getId();
    }
}
