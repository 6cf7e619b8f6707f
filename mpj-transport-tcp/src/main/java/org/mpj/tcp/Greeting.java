package org.mpj.tcp;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.BiConsumer;
import org.mpj.spi.Handshake;

/** A connection while its handshake runs. It reads exactly the bytes that the next message has, and nothing after. */
final class Greeting {
    /** What to do with a whole message. */
    interface Step {
        void take(byte[] message) throws IOException;
    }

    final SocketChannel socket;
    final long startNanos = System.nanoTime();

    private final SelectionKey key;
    private final BiConsumer<Greeting, IOException> onFailure;
    private ByteBuffer message = ByteBuffer.allocate(0);
    private Step next = unused -> {};
    private boolean hasPreamble;
    private boolean heard;

    /** @param socket connected, or connecting */
    Greeting(Selection selection, SocketChannel socket, BiConsumer<Greeting, IOException> onFailure)
            throws IOException {
        this.socket = socket;
        this.onFailure = onFailure;
        int wanted = socket.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT;
        this.key = selection.register(socket, wanted, readyOps -> proceed());
    }

    /** Waits for the other side's first message, and fails as soon as its start shows a stranger. */
    void expectOpening(int bytes, Step step) {
        expect(bytes, step);
        hasPreamble = true;
    }

    void expect(int bytes, Step step) {
        message = ByteBuffer.allocate(bytes);
        next = step;
        hasPreamble = false;
    }

    void send(byte[] bytes) throws IOException {
        if (socket.write(ByteBuffer.wrap(bytes)) < bytes.length) {
            throw new IOException("a new connection took less than " + bytes.length + " bytes");
        }
    }

    /** Stops reading, until somebody else registers the socket. */
    void pause() {
        key.interestOps(0);
    }

    /** Whether the other side has sent anything. */
    boolean heard() {
        return heard;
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
            heard |= message.position() > 0;
            if (hasPreamble && message.position() >= Handshake.PREAMBLE_BYTES) {
                Handshake.checkPreamble(message.array());
            }
            if (!message.hasRemaining()) {
                next.take(message.array());
            }
        } catch (IOException e) {
            onFailure.accept(this, e);
        }
    }

    void close() {
        closeQuietly(socket);
    }

    /** Makes the socket's close a reset, which is sent at once, and drops the bytes that are still to be sent. */
    static void resetOnClose(SocketChannel socket) {
        try {
            socket.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException e) {
            // It has ended already.
        }
    }

    static void closeQuietly(Closeable channel) {
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing on it is wanted any more.
        }
    }
}
