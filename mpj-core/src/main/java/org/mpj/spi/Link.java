package org.mpj.spi;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An ordered, reliable stream of frames to and from one peer. The link lends its own memory in both directions, so
 * that data is packed straight into a frame and unpacked straight out of it. All buffers are little-endian.
 */
public interface Link {
    /** Every link carries frames of this length. */
    int MIN_FRAME_BYTES = 64;

    /** The length of the longest frame, and so of a large message's fragments. It never changes. */
    int maxFrameBytes();

    /**
     * Lends room for the next frame, from the buffer's position on. The caller writes at absolute indexes, and then calls
     * {@link #commit()}; if it fails in between, it closes the transport.
     *
     * @param bytes from 1 to {@link #maxFrameBytes()}
     * @return null if the link is full. A caller that then sleeps is woken when there may be room
     */
    @Nullable
    ByteBuffer claim(int bytes);

    /** Makes a frame of the last claim. It may wait for {@link #flush()}. */
    void commit();

    /** Whether a flush costs so much more than a small frame that a burst of frames should share one. */
    default boolean prefersBatches() {
        return false;
    }

    /** The peer's {@link Transport#sharedMemory()}, or null. If there is one, {@link #flush()} wakes the peer even with no frame. */
    default @Nullable ByteBuffer sharedMemory() {
        return null;
    }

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
