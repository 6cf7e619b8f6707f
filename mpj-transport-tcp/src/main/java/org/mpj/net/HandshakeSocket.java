package org.mpj.net;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.BiConsumer;
import org.mpj.spi.Handshake;

/** A connection while its handshake runs. It reads exactly the bytes that the next message has, and nothing after. */
final class HandshakeSocket {
    /** What to do with a whole message. */
    interface Step {
        void take(byte[] message) throws IOException;
    }

    final SocketChannel socket;
    final SelectionKey key;
    final long startNanos = System.nanoTime();

    private final BiConsumer<HandshakeSocket, IOException> onFailure;
    private ByteBuffer message;
    private Step next;
    private boolean isFirstMessage = true;

    /**
     * Waits for the other side's first message, and fails as soon as its start shows a stranger.
     *
     * @param socket connected, or connecting
     */
    HandshakeSocket(
            ChannelRegistry registry,
            SocketChannel socket,
            int firstBytes,
            Step first,
            BiConsumer<HandshakeSocket, IOException> onFailure)
            throws IOException {
        this.socket = socket;
        this.message = ByteBuffer.allocate(firstBytes);
        this.next = first;
        this.onFailure = onFailure;
        int wanted = socket.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT;
        this.key = registry.register(socket, wanted, readyOps -> proceed());
    }

    void expect(int bytes, Step step) {
        message = ByteBuffer.allocate(bytes);
        next = step;
        isFirstMessage = false;
    }

    void send(byte[] bytes) throws IOException {
        if (socket.write(ByteBuffer.wrap(bytes)) < bytes.length) {
            throw new IOException("a new connection took less than " + bytes.length + " bytes");
        }
    }

    /** Whether the other side has sent anything. */
    boolean hasReceived() {
        return !isFirstMessage || message.position() > 0;
    }

    private void proceed() {
        try {
            if (socket.isConnectionPending()) {
                key.interestOps(socket.finishConnect() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT);
                return;
            }
            if (socket.read(message) < 0) {
                throw new EOFException("it closed the connection during the handshake");
            }
            if (isFirstMessage && message.position() >= Handshake.PREAMBLE_BYTES) {
                Handshake.checkPreamble(message.array());
            }
            if (!message.hasRemaining()) {
                next.take(message.array());
            }
        } catch (IOException e) {
            onFailure.accept(this, e);
        }
    }
}
