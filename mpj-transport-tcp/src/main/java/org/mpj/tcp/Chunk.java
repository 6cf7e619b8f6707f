package org.mpj.tcp;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;

/**
 * Direct memory for frames on their way to or from a socket. On the wire each frame follows its length, which is a
 * little-endian int. A link holds a chunk only while it has bytes in it.
 */
final class Chunk {
    static final int LENGTH_BYTES = Integer.BYTES;

    /**
     * Large enough to spread a system call, and small enough that the chunk and the kernel's copy of it share a cache of 512 KiB. It
     * stays just under two of the kernel's 64 KiB packets: a few bytes more would cost a third one.
     */
    static final int MAX_FRAME_BYTES = 127 << 10;

    /** The longest frame, with its length and that of the next. */
    static final int CAPACITY = MAX_FRAME_BYTES + 2 * LENGTH_BYTES;

    /** The memory as the engine sees it. */
    final ByteBuffer bytes = ByteBuffer.allocateDirect(CAPACITY).order(ByteOrder.LITTLE_ENDIAN);

    private final ByteBuffer socketsView = bytes.duplicate();

    /** A part of the memory, for one read or write of a socket. */
    ByteBuffer range(int from, int to) {
        return socketsView.limit(to).position(from);
    }

    /** The spare chunks of one process. */
    static final class Pool {
        private static final int MAX_SPARES = 32;

        private final ArrayDeque<Chunk> spares = new ArrayDeque<>();

        Chunk take() {
            Chunk spare = spares.pollLast();
            return spare != null ? spare : new Chunk();
        }

        void giveBack(Chunk chunk) {
            if (spares.size() < MAX_SPARES) {
                spares.addLast(chunk);
            }
        }
    }
}
