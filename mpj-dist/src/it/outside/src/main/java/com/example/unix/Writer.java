package com.example.unix;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;

/** Writes frames to a socket, each after its length. */
final class Writer implements Link {
    static final int MAX_FRAME_BYTES = 32 << 10;

    private final ByteBuffer unsent = ByteBuffer.allocate(4 * MAX_FRAME_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final SocketChannel socket;
    private final SelectionKey key;
    private int claimed;
    private boolean ending;

    Writer(SocketChannel socket, Endpoint endpoint, byte[] firstFrame) throws IOException {
        this.socket = socket;
        this.key = endpoint.register(socket.configureBlocking(false), SelectionKey.OP_WRITE, ready -> flush());
        unsent.putInt(firstFrame.length).put(firstFrame);
    }

    @Override
    public int maxFrameBytes() {
        return MAX_FRAME_BYTES;
    }

    @Override
    public ByteBuffer claim(int bytes) {
        if (unsent.remaining() < Integer.BYTES + bytes) {
            return null;
        }
        claimed = bytes;
        return unsent.putInt(bytes);
    }

    @Override
    public void commit() {
        unsent.position(unsent.position() + claimed);
    }

    @Override
    public void flush() {
        try {
            int written = socket.write(unsent.flip());
            unsent.compact();
            // After a write too, since a sender that found no room must hear that there is some.
            key.interestOps(written > 0 || unsent.position() > 0 ? SelectionKey.OP_WRITE : 0);
            if (ending && unsent.position() == 0) {
                socket.close();
            }
        } catch (IOException e) {
            key.cancel(); // the peer is gone, which the reader will report
            unsent.clear();
        }
    }

    @Override
    public void shutdown() {
        ending = true;
        flush();
    }
}
