package org.mpj.shm;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** The receiving end of a {@link Ring}. */
final class RingReader extends Ring {
    /** The head is published when it has moved by this part of the ring, so that a short message costs no fence. */
    private static final int PARTS = 8;

    /** Its place in the {@link Segment}. */
    final int number;

    private int publishedSlot;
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
        long word = words.get(slotWord());
        VarHandle.acquireFence();
        return (int) (word >> Integer.SIZE) == slot + 1 ? (int) word : 0;
    }

    /** Moves past the next frame, and returns its index. It stays valid until {@link #release()}. */
    int take(int length) {
        bodyPosition = bodyEnd(length);
        int index = frameIndex(bodyPosition, length);
        slot++;
        return index;
    }

    /** Frees the frames that have been taken. Returns whether the writer must be woken for that. */
    boolean release() {
        if (slot - publishedSlot < slots / PARTS && bodyPosition - publishedBody < bodyBytes / PARTS) {
            return false;
        }
        publishedSlot = slot;
        publishedBody = bodyPosition;
        VarHandle.releaseFence();
        words.put(HEAD, pair(slot, bodyPosition));
        VarHandle.fullFence();
        if (words.get(WANTED) == 0) {
            return false;
        }
        words.put(WANTED, 0);
        return true;
    }

    /** Whether the writer has begun no frame that is still to be taken. */
    boolean isEmpty() {
        return (int) words.get(CLAIMED) == slot;
    }

    boolean writerHasEnded() {
        long ended = words.get(ENDED);
        VarHandle.acquireFence();
        return ended != 0;
    }
}
