package org.mpj.io;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * The direct buffers that data passes through on its way to or from a file. Only a garbage collection frees one, and a
 * program may need none for hours; so no file owns a buffer, and each call borrows one. A collection frees the spare ones.
 */
final class Buffers {
    static final int BYTES = 1 << 20;

    private static final Deque<WeakReference<ByteBuffer>> SPARES = new ConcurrentLinkedDeque<>();

    private Buffers() {}

    static ByteBuffer take() {
        for (WeakReference<ByteBuffer> spare = SPARES.poll(); spare != null; spare = SPARES.poll()) {
            ByteBuffer buffer = spare.get();
            if (buffer != null) {
                return buffer;
            }
        }
        return ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    static void giveBack(ByteBuffer buffer) {
        SPARES.push(new WeakReference<>(buffer));
    }
}
