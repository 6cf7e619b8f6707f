package org.mpj.shm;

import java.nio.ByteBuffer;

/** The owner's end of a {@link Ring}. */
final class Inbox {
    /** The head is published when it has moved by this part of the ring, so that a short message costs no fence. */
    private static final int PARTS = 8;

    interface Reader {
        void read(int kind, int sender, ByteBuffer memory, int index, int length);

        /** A sender sleeps until there is room, and now there is. */
        void roomMade();
    }

    private final Ring ring;
    private int slot;
    private int bodyPosition;
    private long published;

    Inbox(Ring ring) {
        this.ring = ring;
    }

    /**
     * Reads one frame, if there is one. Reading on would take messages that no receive waits for yet, and each of those
     * would be copied twice.
     */
    int poll(Reader reader) {
        long header = (long) Ring.WORD.getAcquire(ring.memory, Ring.headerIndex(slot));
        if (!Ring.isWritten(header, slot)) {
            return 0;
        }
        int length = Ring.length(header);
        bodyPosition = ring.advance(bodyPosition, length);
        int index = ring.frameIndex(slot++, bodyPosition, length);
        reader.read(Ring.kind(header), Ring.sender(header), ring.memory, index, length);
        if (slot - Ring.slot(published) >= Ring.SLOTS / PARTS
                || bodyPosition - Ring.bodyPosition(published) >= ring.bodyBytes / PARTS) {
            publish(reader);
        }
        return 1;
    }

    /** A sender sets its wish and then loads the head. All four accesses are volatile, so one side sees the other. */
    private void publish(Reader reader) {
        published = Ring.mark(slot, bodyPosition);
        ring.set(Ring.HEAD, published);
        if (ring.get(Ring.WANTED) != 0) {
            ring.set(Ring.WANTED, 0);
            reader.roomMade();
        }
    }

    /**
     * Asks the next sender to ring the bell, unless a frame has been claimed already. The sign is part of the tail, which
     * every sender swaps, so no wake-up can be missed.
     */
    boolean tryToSleep() {
        long empty = Ring.mark(slot, bodyPosition);
        return ring.compareAndSet(Ring.TAIL, empty, empty | Ring.ASLEEP)
                || ring.get(Ring.TAIL) == (empty | Ring.ASLEEP);
    }

    void wake() {
        ring.rouse();
    }

    /** The slot after all that senders have claimed so far. */
    int claimed() {
        return Ring.slot(ring.get(Ring.TAIL));
    }

    int nextSlot() {
        return slot;
    }

    /** Whether this slot is the next, and has not been written. */
    boolean isWaitingAt(int someSlot) {
        return slot == someSlot && !Ring.isWritten(ring.get(Ring.headerIndex(slot)), slot);
    }

    boolean hasReached(int someSlot) {
        return slot - someSlot >= 0;
    }

    void close() {
        ring.set(Ring.CLOSED, 1);
    }
}
