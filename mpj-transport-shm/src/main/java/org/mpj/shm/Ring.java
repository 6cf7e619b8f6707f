package org.mpj.shm;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * The frames that one process sends to one other. A frame takes the next cell, and lies in it if it fits. A longer one
 * also takes the next part of the bodies.
 *
 * <pre>
 *    0  claimed  how many cells the writer has begun to fill
 *    8  ended    1 once the writer has let go of the ring
 *  128  head     the cell and the body position that the reader has finished with; it lags by up to an eighth
 *  136  waits    1 if the writer sleeps until the head moves
 *  256  hello    its length, and then the writer's {@link Hello}
 * 4096  cells    64 bytes each: a word of the cell's number and the frame's length, then the frame if it is short
 *  ...  bodies   a power of two of bytes. A body takes whole cache lines, and does not wrap round
 * </pre>
 *
 * The writer stores a cell's word last, so a frame that it was killed in the middle of is never read. Cell numbers and
 * body positions are ints that wrap round. Words are accessed plainly between explicit fences, since a {@code VarHandle}
 * on a buffer costs the JIT compiler several times as much.
 */
abstract class Ring {
    // The indexes of words.
    static final int CLAIMED = 0;
    static final int ENDED = 1;
    static final int HEAD = 16;
    static final int WRITER_WAITS = 17;

    static final int HELLO_AT = 256;

    private static final int PAGE = 4096;
    private static final int LINE = 64;
    private static final int INLINE_BYTES = LINE - Long.BYTES;
    private static final int MAX_CELLS = 1024;

    final ByteBuffer memory;
    final LongBuffer words;
    final int cells;
    final int bodyBytes;
    private final int firstBody;

    /** The number of the next frame's cell. */
    int cell;

    /** Where the last frame's body ends. */
    int bodyPosition;

    Ring(ByteBuffer memory, int bodyBytes) {
        this.memory = memory.order(ByteOrder.LITTLE_ENDIAN);
        this.words = memory.asLongBuffer();
        this.cells = cells(bodyBytes);
        this.bodyBytes = bodyBytes;
        this.firstBody = PAGE + cells * LINE;
    }

    /** The length of a whole ring, which is a number of pages. */
    static int bytes(int bodyBytes) {
        return PAGE + cells(bodyBytes) * LINE + bodyBytes;
    }

    private static int cells(int bodyBytes) {
        return Math.min(MAX_CELLS, bodyBytes / 4 / LINE);
    }

    /** The index of the next cell's word. */
    final int cellWord() {
        return (PAGE + (cell & (cells - 1)) * LINE) >> 3;
    }

    /** Two ints as one word: a cell's number, and a body position or a length. */
    static long pair(int cell, int low) {
        return (long) cell << Integer.SIZE | (low & 0xFFFFFFFFL);
    }

    /** Where the next frame's body would end. */
    final int bodyEnd(int length) {
        if (length <= INLINE_BYTES) {
            return bodyPosition;
        }
        int untilWrap = bodyBytes - (bodyPosition & (bodyBytes - 1));
        return bodyPosition + (length > untilWrap ? untilWrap : 0) + ((length + LINE - 1) & -LINE);
    }

    /** Where the next frame lies. A long frame lies at the end of its last cache line, so that a full fragment's data is aligned. */
    final int frameIndex(int bodyEnd, int length) {
        return length <= INLINE_BYTES
                ? (cellWord() + 1) << 3
                : firstBody + ((bodyEnd - length) & (bodyBytes - 1) & -Long.BYTES);
    }
}
