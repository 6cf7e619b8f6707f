package org.mpj.internal.rma;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/**
 * Keeps the accumulates on one part atomic, among all the threads and processes that reach its memory. It lies in the part's
 * header.
 *
 * <p>An accumulate on one value is an atomic instruction, and such instructions may run side by side. Any other accumulate
 * takes the lock, and then runs plain loops. An instruction raises its process's count and then reads the lock; a holder takes
 * the lock and then reads the counts. So at least one of the two sees the other, and waits. A dead process's lock or count is
 * cleared: each value that it was changing is either old or new.
 *
 * <pre>
 *   0           the holder: 1 + the index of its process among those of the host, or 0
 *  64 + 64 * i  the number of atomic instructions that process i is in
 * </pre>
 */
final class AtomicityLock {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int HOLDER_AT = 0;
    private static final int LINE_BYTES = 64;
    private static final int SPINS = 1_000;

    /** After this many tries, the other process has been stopped or has died. */
    private static final int YIELDS = 10_000;

    private static final long PARK_NANOS = 100_000;

    private final ByteBuffer header;
    private final int processes;
    private final int own;
    private final int ownCountAt;
    private final IntPredicate isAlive;

    /** {@code own} is the index of this process, and {@code isAlive} takes one too. */
    AtomicityLock(ByteBuffer header, int processes, int own, IntPredicate isAlive) {
        this.header = header;
        this.processes = processes;
        this.own = own;
        this.ownCountAt = countAt(own);
        this.isAlive = isAlive;
    }

    static int bytes(int processes) {
        return countAt(processes);
    }

    private static int countAt(int process) {
        return LINE_BYTES * (1 + process);
    }

    void beginInstruction() {
        int unused = (int) INT.getAndAdd(header, ownCountAt, 1);
        if ((int) INT.getVolatile(header, HOLDER_AT) != 0) {
            beginAfterHolder();
        }
    }

    /** The instruction takes the lock in its turn, so that a stream of holders cannot starve it. */
    private void beginAfterHolder() {
        endInstruction();
        acquire();
        int unused = (int) INT.getAndAdd(header, ownCountAt, 1);
        unlock();
    }

    void endInstruction() {
        int unused = (int) INT.getAndAdd(header, ownCountAt, -1);
    }

    void lock() {
        acquire();
        for (int process = 0; process < processes; process++) {
            for (long tries = 0; (int) INT.getVolatile(header, countAt(process)) != 0; tries++) {
                if (!pause(tries, process)) {
                    INT.setVolatile(header, countAt(process), 0);
                }
            }
        }
    }

    private void acquire() {
        for (long tries = 0; ; tries++) {
            int holder = (int) INT.getVolatile(header, HOLDER_AT);
            if ((holder == 0 || !pause(tries, holder - 1)) && INT.compareAndSet(header, HOLDER_AT, holder, own + 1)) {
                return;
            }
        }
    }

    void unlock() {
        INT.setVolatile(header, HOLDER_AT, 0);
    }

    /** Waits a little for a process. Returns false if it has died. */
    @SuppressWarnings("ThreadPriorityCheck") // a yield only saves time
    private boolean pause(long tries, int process) {
        if (tries < SPINS) {
            Thread.onSpinWait();
        } else if (tries < YIELDS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(this, PARK_NANOS);
            return process == own || isAlive.test(process);
        }
        return true;
    }
}
