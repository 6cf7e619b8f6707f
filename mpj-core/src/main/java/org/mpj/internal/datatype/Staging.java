package org.mpj.internal.datatype;

/** The memory that a copy passes through where neither side is packed. It serves one copy at a time. */
public final class Staging {
    /** A buffer of this size stays in the processor's level 1 cache. */
    private static final int MAX_BYTES = 8 << 10;

    private WireBuffer buffer = WireBuffer.EMPTY;

    void copy(Data source, long sourceAt, Data target, long targetAt, long bytes) {
        int room = (int) Math.min(bytes, MAX_BYTES);
        if (buffer.bytes.capacity() < room) {
            buffer = WireBuffer.allocate(Math.max(room, Math.min(2 * buffer.bytes.capacity(), MAX_BYTES)));
        }
        for (long done = 0; done < bytes; done += room) {
            int step = (int) Math.min(room, bytes - done);
            source.pack(sourceAt + done, buffer, 0, step);
            target.unpack(targetAt + done, buffer, 0, step);
        }
    }
}
