package org.mpj.internal.messaging;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.mpj.internal.datatype.WireBuffer;

/** The {@link WireBuffer}s of the buffers that links have lent lately. A link that takes its buffers from a pool so allocates nothing. */
final class WireBuffers {
    private static final int KEPT = 16;

    private final WireBuffer[] recent = new WireBuffer[KEPT];
    private int next;

    WireBuffers() {
        clear();
    }

    @SuppressWarnings("ReferenceEquality") // equals would compare the contents
    WireBuffer of(ByteBuffer bytes) {
        for (WireBuffer known : recent) {
            if (known.bytes == bytes) {
                return known;
            }
        }
        next = (next + 1) % KEPT;
        recent[next] = new WireBuffer(bytes);
        return recent[next];
    }

    /** Lets go of the links' memory. */
    void clear() {
        Arrays.fill(recent, WireBuffer.EMPTY);
    }
}
