package org.mpj.shm;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** The sending end of a {@link Ring}, which lies in the reader's {@link Segment}. */
final class RingWriter extends Ring {
    private static final int FRAGMENTS_IN_FLIGHT = 8;
    private static final int MIN_FRAGMENT_BYTES = 4 << 10;
    private static final int MAX_FRAGMENT_BYTES = 128 << 10;

    /** Whether a claim has found no room since the last {@link #readyToSleep()}. */
    private boolean wasFull;

    /** The head when it was last loaded. */
    private long head;

    private int length;

    RingWriter(ByteBuffer memory, int bodyBytes, byte[] hello) {
        super(memory, bodyBytes);
        memory.putInt(HELLO_AT, hello.length).put(HELLO_AT + Integer.BYTES, hello);
    }

    /** The longest frame. It leaves room for the next to be written while this one is read. */
    int maxFrameBytes() {
        return Math.max(MIN_FRAGMENT_BYTES, Math.min(bodyBytes / FRAGMENTS_IN_FLIGHT, MAX_FRAGMENT_BYTES))
                + Link.MIN_FRAME_BYTES;
    }

    /**
     * Returns the memory, positioned at the frame, or null if there is no room. After the commit, either the reader does
     * not go to sleep, or {@link Segment#sleepNumber()} shows that it has: see {@link RingReader#readyToSleep()}.
     */
    @Nullable
    ByteBuffer claim(int bytes) {
        int end = bodyEnd(bytes);
        if (!hasRoom(end)) {
            head = words.get(HEAD);
            VarHandle.acquireFence();
            if (!hasRoom(end)) {
                wasFull = true;
                return null;
            }
        }
        // The claim must be visible before the writer looks whether the reader sleeps.
        // A fence after the commit would stall on the cache line that the reader polls.
        words.put(CLAIMED, cell + 1);
        VarHandle.fullFence();
        length = bytes;
        bodyPosition = end;
        return memory.position(frameIndex(end, bytes));
    }

    private boolean hasRoom(int bodyEnd) {
        return cell - (int) (head >> Integer.SIZE) < cells && bodyEnd - (int) head <= bodyBytes;
    }

    void commit() {
        VarHandle.releaseFence();
        words.put(cellWord(), pair(cell + 1, length));
        cell++;
    }

    /** If it waits for room, it asks to be woken for that. Returns false if there is more room already. */
    boolean readyToSleep() {
        if (!wasFull) {
            return true;
        }
        wasFull = false;
        words.put(WRITER_WAITS, 1);
        VarHandle.fullFence();
        return words.get(HEAD) == head;
    }

    /** The last access to the ring, which may then pass to another writer. */
    void end() {
        VarHandle.releaseFence();
        words.put(ENDED, 1);
    }
}
