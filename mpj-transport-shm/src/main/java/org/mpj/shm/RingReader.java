package org.mpj.shm;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The receiving end of a {@link Ring}. */
final class RingReader extends Ring {
    /** The head is published when it has moved by this part of the ring, so that a short message costs no fence. */
    private static final int PARTS = 8;

    /** Far longer than a processor takes to show its stores to the others. */
    private static final long COMMIT_VISIBLE_NANOS = 50_000;

    /** Its place in the {@link Segment}. */
    final int number;

    private int publishedCell;
    private int publishedBody;

    RingReader(ByteBuffer memory, int bodyBytes, int number) {
        super(memory, bodyBytes);
        this.number = number;
    }

    ByteBuffer hello() {
        return memory.slice(HELLO_AT + Integer.BYTES, memory.getInt(HELLO_AT));
    }

    /** The length of the next frame, or 0 if none has come. */
    int peek() {
        long word = words.get(cellWord());
        VarHandle.acquireFence();
        return (int) (word >> Integer.SIZE) == cell + 1 ? (int) word : 0;
    }

    /** Moves past the next frame, and returns its index. It stays valid until {@link #release()}. */
    int take(int length) {
        bodyPosition = bodyEnd(length);
        int index = frameIndex(bodyPosition, length);
        cell++;
        return index;
    }

    /** Frees the frames that have been taken. Returns whether the writer must be woken for that. */
    boolean release() {
        if (cell - publishedCell < cells / PARTS && bodyPosition - publishedBody < bodyBytes / PARTS) {
            return false;
        }
        publishedCell = cell;
        publishedBody = bodyPosition;
        VarHandle.releaseFence();
        words.put(HEAD, pair(cell, bodyPosition));
        VarHandle.fullFence();
        if (words.get(WRITER_WAITS) == 0) {
            return false;
        }
        words.put(WRITER_WAITS, 0);
        return true;
    }

    /**
     * Whether the writer will wake the reader for the next frame. Call it after {@link Segment#announceSleep()}.
     *
     * <p>A writer that has claimed a cell may have missed the announcement, since no fence follows its commit. But then
     * it has committed already, and the frame shows in a moment. If none does, the writer is slow, stopped or dead, and
     * has yet to look for the announcement.
     */
    boolean readyToSleep() {
        if ((int) words.get(CLAIMED) == cell) {
            return true;
        }
        long start = System.nanoTime();
        while (peek() == 0 && System.nanoTime() - start < COMMIT_VISIBLE_NANOS) {
            Thread.onSpinWait();
        }
        return peek() == 0;
    }

    boolean writerHasEnded() {
        long ended = words.get(ENDED);
        VarHandle.acquireFence();
        return ended != 0;
    }
}
