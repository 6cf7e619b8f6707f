package org.mpj.internal.rma;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The requests for one part's lock, in the order in which they came. The first holds the lock; if it is shared, so do the
 * shared ones right behind it. The queue lies in the part's header, as a length and then the entries.
 *
 * <pre>
 * bit 63      32   31     30    1       0
 *    | serial  | taken |  rank  | exclusive |
 * </pre>
 *
 * <p>The bit <em>taken</em> is set only in the queue, once the rank may know that it holds the lock. A dead rank whose entry
 * lacks it has written nothing under the lock, so the entry can be removed. A process that is killed in the middle of a change
 * leaves at worst an entry twice, which does no harm.
 */
final class LockQueue {
    /** The most entries of one rank. Its further threads wait until it has fewer. */
    static final int ENTRIES_PER_RANK = 16;

    private static final long TAKEN = 1L << 31;
    private static final long[] NONE = {};

    /** The queue at one moment. The first entries hold the lock. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    record Contents(long[] entries, int holders) {}

    private final LongBuffer words;
    private final AtomicityLock guard;

    LockQueue(ByteBuffer memory, AtomicityLock guard) {
        this.words = memory.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        this.guard = guard;
    }

    static int bytes(int ranks) {
        return Long.BYTES * (1 + (ENTRIES_PER_RANK + 1) * ranks);
    }

    static long entry(int serial, int rank, boolean exclusive) {
        return (long) serial << Integer.SIZE | (long) rank << 1 | (exclusive ? 1 : 0);
    }

    static int rank(long entry) {
        return (int) entry >>> 1;
    }

    static boolean isExclusive(long entry) {
        return (entry & 1) != 0;
    }

    /** Returns whether the entry holds the lock at once. */
    boolean add(long entry) {
        guard.lock();
        try {
            int length = length();
            words.put(1 + length, entry);
            setLength(length + 1);
            boolean holds = holders() > length;
            words.put(1 + length, holds ? entry | TAKEN : entry);
            return holds;
        } finally {
            guard.unlock();
        }
    }

    /** From now on, the entry counts as holding the lock whenever it is among the first. */
    void markTaken(long entry) {
        guard.lock();
        try {
            for (int i = length() - 1; i >= 0; i--) {
                if (get(i) == entry) {
                    words.put(1 + i, entry | TAKEN);
                }
            }
        } finally {
            guard.unlock();
        }
    }

    /**
     * Removes an entry, and returns the entries that get the lock as a result.
     *
     * @param onlyIfWaiting whether to keep the entry if it holds the lock and is marked as taken
     */
    long[] remove(long entry, boolean onlyIfWaiting) {
        guard.lock();
        try {
            int length = length();
            int holdersBefore = holders();
            int kept = 0;
            int keptHolders = 0;
            for (int i = 0; i < length; i++) {
                long next = get(i);
                if ((next & ~TAKEN) != entry || (onlyIfWaiting && i < holdersBefore && next != entry)) {
                    words.put(1 + kept++, next);
                    VarHandle.storeStoreFence();
                    keptHolders += i < holdersBefore ? 1 : 0;
                }
            }
            setLength(kept);
            return copy(keptHolders, holders());
        } finally {
            guard.unlock();
        }
    }

    Contents contents() {
        guard.lock();
        try {
            return new Contents(copy(0, length()), holders());
        } finally {
            guard.unlock();
        }
    }

    private int holders() {
        int length = length();
        int shared = 0;
        while (shared < length && !isExclusive(get(shared))) {
            shared++;
        }
        return Math.max(shared, Math.min(1, length));
    }

    private long[] copy(int from, int to) {
        long[] entries = from >= to ? NONE : new long[to - from];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = get(from + i) & ~TAKEN;
        }
        return entries;
    }

    private long get(int index) {
        return words.get(1 + index);
    }

    private int length() {
        return (int) words.get(0);
    }

    private void setLength(int length) {
        VarHandle.storeStoreFence();
        words.put(0, length);
    }
}
