package org.mpj.spi;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An ordered, reliable stream of frames to and from one peer. The link lends its own memory in both directions, so
 * that data is packed straight into a frame and unpacked straight out of it. All buffers are little-endian.
 */
public interface Link {
    /** The largest {@code minBytes} that {@link #claim} is asked for. */
    int MIN_FRAME_BYTES = 64;

    /**
     * Lends room for the next frame, from the buffer's position to its limit. The link picks the size, and so the size
     * of a large message's fragments. The caller writes at absolute indexes, and then calls {@link #commit};
     * a claim that is not committed is void.
     *
     * @return null if the link is full; a sleeping caller is then woken when there is room
     */
    @Nullable
    ByteBuffer claim(int minBytes, int maxBytes);

    /** Makes a frame of the first {@code bytes} (at least 1) of the last claim. It may wait for {@link #flush()}. */
    void commit(int bytes);

    /** Sends the committed frames on their way. What cannot go at once goes in later polls. */
    void flush();

    /**
     * Ends the link in good order. The peer gets every committed frame, and then the link ends on both sides. Frames
     * that the peer sends meanwhile may be lost.
     */
    void shutdown();

    /** Where a link's incoming frames go. */
    interface Receiver {
        /**
         * Takes one frame. The memory is valid during the call only.
         *
         * @throws ProtocolException if the frame makes no sense; the transport then drops the link
         */
        void frame(ByteBuffer buffer, int index, int bytes) throws ProtocolException;

        /** Called once, after the last frame. {@code how} completes a message such as "lost rank 3: ...". */
        void ended(String how);
    }
}
