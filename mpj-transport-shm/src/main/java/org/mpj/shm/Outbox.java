package org.mpj.shm;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** One sender's end of another process's {@link Ring}. */
final class Outbox {
    private static final int FRAGMENTS_IN_FLIGHT = 8;
    private static final int MAX_FRAGMENT_BYTES = 128 << 10;

    private final Ring ring;
    private final Bell bell;
    private final int bellPort;
    private final int sender;

    /** The head when it was last loaded. The true one is no further back. */
    private long head;

    private long ownLastTail;
    private boolean refused;

    private int slot;
    private int length;
    private boolean claimed;
    private boolean ownerSlept;

    Outbox(Ring ring, Bell bell, int bellPort) {
        this.ring = ring;
        this.bell = bell;
        this.bellPort = bellPort;
        this.sender = (int) (long) Ring.WORD.getAndAdd(ring.memory, Ring.SENDERS, 1L);
        this.head = ring.get(Ring.HEAD);
    }

    /** The longest frame. It leaves room for the next to be written while the owner reads this one. */
    int maxFrameBytes() {
        return Math.min(ring.bodyBytes / FRAGMENTS_IN_FLIGHT, MAX_FRAGMENT_BYTES) + Link.MIN_FRAME_BYTES;
    }

    /** Returns the memory, positioned at the frame, or null if there is no room. */
    @Nullable
    ByteBuffer claim(int bytes) {
        while (true) {
            long tail = ring.get(Ring.TAIL);
            int end = ring.advance(Ring.bodyPosition(tail), bytes);
            long next = Ring.mark(Ring.slot(tail) + 1, end);
            // After other senders' frames the head that is kept here may be so old that it has wrapped round.
            if (tail != ownLastTail || !hasRoom(tail)) {
                head = ring.get(Ring.HEAD);
                if (!hasRoom(tail)) {
                    refused = true;
                    return null;
                }
            }
            if (ring.compareAndSet(Ring.TAIL, tail, next)) {
                ownLastTail = next;
                slot = Ring.slot(tail);
                length = bytes;
                claimed = true;
                ownerSlept = (tail & Ring.ASLEEP) != 0;
                return ring.memory.position(ring.frameIndex(slot, end, bytes));
            }
        }
    }

    /** Every frame asks for the room of the longest, so that a flood of short ones cannot keep a long one out. */
    private boolean hasRoom(long tail) {
        return Ring.slot(tail) - Ring.slot(head) < Ring.SLOTS
                && Ring.bodyPosition(tail) - Ring.bodyPosition(head) <= ring.bodyBytes - 2 * maxFrameBytes();
    }

    void commit(int kind) {
        Ring.WORD.setRelease(ring.memory, Ring.headerIndex(slot), Ring.header(slot, kind, sender, length));
        claimed = false;
        if (ownerSlept) {
            bell.ring(bellPort);
        }
    }

    /** Ends a claim that a failure has left open, since the owner can read nothing that lies behind it. */
    void abandonClaim() {
        if (claimed) {
            commit(Ring.END);
        }
    }

    /** Whether a claim has found no room since the last call. */
    boolean takeRefusal() {
        boolean was = refused;
        refused = false;
        return was;
    }

    /** Asks to be woken when there is more room. Returns false if there is already. */
    boolean awaitRoom() {
        ring.set(Ring.WANTED, 1);
        return ring.get(Ring.HEAD) == head;
    }

    void wakeOwner() {
        if (ring.rouse()) {
            bell.ring(bellPort);
        }
    }

    boolean ownerHasClosed() {
        return ring.get(Ring.CLOSED) != 0;
    }
}
