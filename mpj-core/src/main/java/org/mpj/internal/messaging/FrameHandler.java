package org.mpj.internal.messaging;

import java.net.ProtocolException;
import org.mpj.internal.datatype.WireBuffer;

/** Takes the frames of one kind. It runs within a transport's poll, so it must not write to a link; it may queue or defer. */
public interface FrameHandler {
    /**
     * Takes one frame.
     *
     * @param word the frame's first 8 bytes
     * @param buffer holds the frame at {@code index}, during the call only
     * @throws ProtocolException if the frame makes no sense; the link then ends
     */
    void handle(Connection from, long word, WireBuffer buffer, int index, int bytes) throws ProtocolException;
}
