package org.mpj.shm;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The layout of one process's incoming frames. A frame takes the next slot, and lies in it if it fits; a longer one also
 * takes the next stretch of the bodies.
 *
 * <pre>
 * 0      tail        the next free slot and body position; bit 0: the owner sleeps. Senders advance it atomically
 * 128    head        likewise, what the owner has finished with. It lags by up to an eighth of the ring
 * 136    wanted      1 if a sender sleeps until the head moves
 * 256    senders     how many have numbered themselves
 * 264    closed      1 once the owner reads no more
 * 4096   slots       64 bytes each: a header word, then the frame if it is short
 * ...    bodies      a power of two of bytes. A body takes whole cache lines, and does not wrap round
 *
 * header word:   63 length 40 | 39 sender 16 | 15 kind 8 | 7 lap 0
 * </pre>
 *
 * A sender stores the header last, with release order, and the owner loads it with acquire order. The lap tells it from
 * the header of the slot's last use, so nothing needs clearing. Slot numbers and body positions are ints that wrap round.
 */
final class Ring {
    static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    static final int TAIL = 0;
    static final int HEAD = 128;
    static final int WANTED = 136;
    static final int SENDERS = 256;
    static final int CLOSED = 264;
    static final long ASLEEP = 1;

    /** One of the engine's frames. */
    static final int FRAME = 0;
    /** A sender's first: its id and address. */
    static final int HELLO = 1;
    /** A sender's last. */
    static final int END = 2;

    static final int SLOTS = 1024;
    private static final int LINE = 64;
    private static final int FIRST_SLOT = 4096;
    private static final int INLINE_BYTES = LINE - Long.BYTES;
    static final int FIRST_BODY = FIRST_SLOT + SLOTS * LINE;

    final ByteBuffer memory;
    final int bodyBytes;

    Ring(ByteBuffer memory) {
        this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
        this.bodyBytes = memory.capacity() - FIRST_BODY;
    }

    long get(int word) {
        return (long) WORD.getVolatile(memory, word);
    }

    void set(int word, long value) {
        WORD.setVolatile(memory, word, value);
    }

    boolean compareAndSet(int word, long expected, long value) {
        return WORD.compareAndSet(memory, word, expected, value);
    }

    /** Clears the sign that the owner sleeps, and says whether it was there. */
    boolean rouse() {
        return (get(TAIL) & ASLEEP) != 0 && ((long) WORD.getAndBitwiseAnd(memory, TAIL, ~ASLEEP) & ASLEEP) != 0;
    }

    /** A value of the tail or the head. */
    static long mark(int slot, int bodyPosition) {
        return (long) slot << Integer.SIZE | Integer.toUnsignedLong(bodyPosition);
    }

    static int slot(long mark) {
        return (int) (mark >>> Integer.SIZE);
    }

    static int bodyPosition(long mark) {
        return (int) (mark & ~ASLEEP);
    }

    static int headerIndex(int slot) {
        return FIRST_SLOT + (slot & (SLOTS - 1)) * LINE;
    }

    /** The body position after a frame of this length. */
    int advance(int bodyPosition, int length) {
        if (length <= INLINE_BYTES) {
            return bodyPosition;
        }
        int untilWrap = bodyBytes - (bodyPosition & (bodyBytes - 1));
        return bodyPosition + (length > untilWrap ? untilWrap : 0) + wholeLines(length);
    }

    /** Where a frame lies, given the body position after it. It ends with its last line, which aligns its data. */
    int frameIndex(int slot, int positionAfter, int length) {
        return length <= INLINE_BYTES
                ? headerIndex(slot) + Long.BYTES
                : FIRST_BODY + ((positionAfter - length) & (bodyBytes - 1) & -Long.BYTES);
    }

    private static int wholeLines(int length) {
        return (length + LINE - 1) & -LINE;
    }

    static long header(int slot, int kind, int sender, int length) {
        return (long) length << 40 | (long) sender << 16 | (long) kind << 8 | lap(slot);
    }

    static boolean isWritten(long header, int slot) {
        return (header & 0xFF) == lap(slot);
    }

    private static int lap(int slot) {
        return (Integer.divideUnsigned(slot, SLOTS) + 1) & 0xFF;
    }

    static int kind(long header) {
        return (int) (header >>> 8) & 0xFF;
    }

    static int sender(long header) {
        return (int) (header >>> 16) & 0xFFFFFF;
    }

    static int length(long header) {
        return (int) (header >>> 40);
    }
}
