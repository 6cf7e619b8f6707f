package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Link;

/** Cuts a stream of bytes into frames. New bytes go into a chunk, behind the start of a frame that is incomplete. */
final class FrameReader {
    /** The {@link #room()} ends with a frame this long, since the start of the next would have to be moved. */
    private static final int LONG_FRAME_BYTES = 16 << 10;

    private final Chunk.Pool pool;
    private final TcpLink link;
    private final Link.Receiver receiver;
    private @Nullable Chunk chunk;
    private int filled;

    FrameReader(Chunk.Pool pool, TcpLink link, Link.Receiver receiver) {
        this.link = link;
        this.pool = pool;
        this.receiver = receiver;
    }

    /** Where the next bytes go. A call of {@link #received} follows. */
    ByteBuffer room() {
        if (chunk == null) {
            chunk = pool.take();
        }
        int length = filled < Chunk.LENGTH_BYTES ? 0 : chunk.bytes.getInt(0);
        return chunk.range(filled, length < LONG_FRAME_BYTES ? Chunk.CAPACITY : length + 2 * Chunk.LENGTH_BYTES);
    }

    /** Delivers the frames that these further bytes complete. */
    void received(int bytes) throws ProtocolException {
        Chunk current = requireNonNull(chunk);
        ByteBuffer in = current.bytes;
        filled += bytes;
        int at = 0;
        while (filled - at >= Chunk.LENGTH_BYTES) {
            int length = in.getInt(at);
            if (length <= 0 || length > Chunk.MAX_FRAME_BYTES) {
                link.takeMarker(length);
                at += Chunk.LENGTH_BYTES;
                continue;
            }
            if (filled - at - Chunk.LENGTH_BYTES < length) {
                break;
            }
            receiver.frame(in, at + Chunk.LENGTH_BYTES, length);
            at += Chunk.LENGTH_BYTES + length;
        }
        filled -= at;
        if (filled == 0) {
            pool.giveBack(current);
            chunk = null;
        } else if (at > 0) {
            in.put(0, in, at, filled);
        }
    }
}
