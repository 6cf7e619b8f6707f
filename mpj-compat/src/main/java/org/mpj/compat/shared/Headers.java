package org.mpj.compat.shared;

import java.nio.ByteBuffer;
import java.util.List;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.datatype.WireBuffer;

/**
 * One header for each block of a collective. All have one size, so that an exact collective can carry them.
 *
 * <pre>
 * 0        8           16       17             81
 * | length | signature | inline | data, if inline |
 * </pre>
 *
 * A sender puts all its blocks inline, or none. A header that nobody has sent stands for an empty block.
 */
final class Headers {
    static final int MAX_INLINE_BYTES = 64;

    private static final int SIGNATURE = 8;
    private static final int INLINE = 16;
    private static final int DATA = 17;
    private static final int BYTES = DATA + MAX_INLINE_BYTES;

    private final WireBuffer wire;
    private final ByteBuffer memory;

    Headers(int blocks) {
        this.wire = WireBuffer.allocate(blocks * BYTES);
        this.memory = wire.bytes;
    }

    static Headers of(List<? extends Buf<?>> blocks) {
        boolean inline = true;
        for (Buf<?> block : blocks) {
            inline &= block.sizeBytes() <= MAX_INLINE_BYTES;
        }
        Headers headers = new Headers(blocks.size());
        for (int i = 0; i < blocks.size(); i++) {
            Data data = Handles.data(blocks.get(i));
            headers.memory.putLong(i * BYTES, data.bytes()).put(i * BYTES + INLINE, (byte) (inline ? 1 : 0));
            if (data.bytes() > 0) {
                headers.memory.putLong(i * BYTES + SIGNATURE, data.signature(0, data.bytes()));
                data.pack(0, headers.wire, i * BYTES + DATA, inline ? (int) data.bytes() : 0);
            }
        }
        return headers;
    }

    @SuppressWarnings("ByteBufferBackingArray") // it is a whole heap buffer
    UserData data() {
        return Data.of(memory.array());
    }

    int size() {
        return memory.capacity() / BYTES;
    }

    long lengthBytes(int block) {
        return memory.getLong(block * BYTES);
    }

    long signature(int block) {
        return memory.getLong(block * BYTES + SIGNATURE);
    }

    boolean isInline(int block) {
        return memory.get(block * BYTES + INLINE) != 0;
    }

    boolean allInline() {
        for (int block = 0; block < size(); block++) {
            if (!isInline(block)) {
                return false;
            }
        }
        return true;
    }

    /** Unpacks an inline block into the start of {@code target}. */
    void copy(int block, Data target) {
        target.unpack(0, wire, block * BYTES + DATA, (int) lengthBytes(block));
    }
}
