package org.mpj.resilience;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.mpj.Codec;

/**
 * The tasks that wait for a worker, and the size of their batches. It reads the program's tasks a bounded way ahead. A batch is to take
 * {@link #BATCH_NANOS}, so a long task goes alone. Batches shrink as the tasks run out, so that all workers finish together (guided
 * self-scheduling).
 */
final class PendingTasks<T> {
    static final long BATCH_NANOS = 200_000_000;
    static final int BATCH_BYTES = 1 << 20;

    private static final int MOST_PER_BATCH = 4096;
    private static final int MOST_GROWTH = 8;
    private static final int MOST_AHEAD = 1 << 16;
    private static final int MOST_BYTES_AHEAD = 16 << 20;

    /** A task, and its place among those of the call. */
    static final class Entry<T> {
        final long index;
        final T task;
        final byte[] encoded;

        /** How many workers have died with it. */
        int deaths;

        Entry(long index, T task, byte[] encoded) {
            this.index = index;
            this.task = task;
            this.encoded = encoded;
        }
    }

    private final Iterator<? extends T> source;
    private final Codec<T> codec;
    private final ArrayDeque<Entry<T>> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private long nextIndex;
    private int batchSize = 1;

    PendingTasks(Iterator<? extends T> source, Codec<T> codec) {
        this.source = source;
        this.codec = codec;
    }

    /** The next batch, which is empty if no task waits now. */
    List<Entry<T>> take(int threads) throws IOException {
        int shares = 2 * threads;
        readAhead(Math.min((long) shares * batchSize, MOST_AHEAD));
        int size = Math.min(batchSize, (waiting.size() + shares - 1) / shares);
        List<Entry<T>> batch = new ArrayList<>(size);
        long before = waitingBytes;
        while (batch.size() < size && before - waitingBytes < BATCH_BYTES) {
            Entry<T> entry = waiting.remove();
            waitingBytes -= entry.encoded.length;
            batch.add(entry);
        }
        return batch;
    }

    /** Reading stops after the time of a batch, so that a slow source does not leave the workers idle. */
    private void readAhead(long wanted) throws IOException {
        long start = System.nanoTime();
        while (waiting.size() < wanted && waitingBytes < MOST_BYTES_AHEAD && source.hasNext()) {
            T task = source.next();
            Entry<T> entry = new Entry<>(nextIndex++, task, codec.encode(task));
            waiting.add(entry);
            waitingBytes += entry.encoded.length;
            if (System.nanoTime() - start > BATCH_NANOS) {
                break;
            }
        }
    }

    /** Takes back tasks that have not run. They go first. */
    void giveBack(List<Entry<T>> entries) {
        for (int i = entries.size() - 1; i >= 0; i--) {
            waiting.addFirst(entries.get(i));
            waitingBytes += entries.get(i).encoded.length;
        }
    }

    /** Notes how long some tasks have taken. The size grows in steps, since a few quick tasks say little about the rest. */
    void measured(int tasks, long nanos) {
        long fitting = BATCH_NANOS * tasks / Math.max(1, nanos);
        batchSize = (int) Math.max(1, Math.min(fitting, Math.min((long) MOST_GROWTH * batchSize, MOST_PER_BATCH)));
    }
}
