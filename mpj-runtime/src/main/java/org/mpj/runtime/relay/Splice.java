package org.mpj.runtime.relay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.net.ChannelRegistry;
import org.mpj.net.Network;
import org.mpj.net.Sockets;

/**
 * Two connections joined end to end. It holds bytes only while their receiver takes no more, and then stops reading
 * from their sender. The end of a stream is passed on as such, after all its bytes.
 */
final class Splice {
    /** The most that one direction holds. */
    static final int MAX_HELD_BYTES = 256 << 10;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final End accepted;
    private final End dialed;
    private final ByteBuffer copyBuffer;
    private final boolean passesResets;

    private static final class End {
        final SocketChannel socket;

        @Nullable
        SelectionKey key;

        /** What has been read from the other end, and is yet to be written to this one. */
        ByteBuffer pending = NOTHING;

        boolean inputEnded;

        /** It takes no more. What it has sent is still passed on. */
        boolean outputFailed;

        End(SocketChannel socket) {
            this.socket = socket;
        }
    }

    /**
     * @param copyBuffer memory that all splices of a thread share
     * @param passesResets whether a reset of one connection resets the other at once, as silence always does. That is how the ranks'
     *     keep-alive connections learn of a cut; it would lose the last bytes of a rank that has left
     */
    Splice(SocketChannel acceptedSocket, SocketChannel dialedSocket, ByteBuffer copyBuffer, boolean passesResets) {
        this.accepted = new End(acceptedSocket);
        this.dialed = new End(dialedSocket);
        this.copyBuffer = copyBuffer;
        this.passesResets = passesResets;
    }

    void start(ChannelRegistry registry, Network network) throws IOException {
        for (End end : List.of(accepted, dialed)) {
            network.configure(end.socket);
            end.key = registry.register(end.socket, SelectionKey.OP_READ, readyOps -> proceed(end));
        }
    }

    private void proceed(End end) {
        write(end, end.pending);
        if (!read(end, end == accepted ? dialed : accepted)) {
            abort();
        } else if (accepted.inputEnded && dialed.inputEnded) {
            Sockets.close(accepted.socket);
            Sockets.close(dialed.socket);
        } else {
            requireNonNull(accepted.key).interestOps(wanted(accepted, dialed));
            requireNonNull(dialed.key).interestOps(wanted(dialed, accepted));
        }
    }

    /** Returns false if both connections are to be reset. */
    private boolean read(End from, End to) {
        if (from.inputEnded || to.pending.hasRemaining()) {
            return true;
        }
        try {
            from.inputEnded = from.socket.read(copyBuffer.clear()) < 0;
        } catch (IOException e) {
            from.inputEnded = true;
            if (passesResets || Network.isSilence(e)) {
                return false;
            }
        }
        write(to, copyBuffer.flip());
        to.pending = copyBuffer.hasRemaining()
                ? ByteBuffer.allocate(copyBuffer.remaining()).put(copyBuffer).flip()
                : NOTHING;
        if (from.inputEnded) {
            Sockets.close(to.socket::shutdownOutput);
        }
        return true;
    }

    private static void write(End to, ByteBuffer bytes) {
        try {
            if (bytes.hasRemaining() && !to.outputFailed) {
                to.socket.write(bytes);
            }
        } catch (IOException e) {
            to.outputFailed = true;
        }
        if (to.outputFailed) {
            bytes.position(bytes.limit());
        }
    }

    private static int wanted(End end, End other) {
        return (end.inputEnded || other.pending.hasRemaining() ? 0 : SelectionKey.OP_READ)
                | (end.pending.hasRemaining() ? SelectionKey.OP_WRITE : 0);
    }

    /** Resets both connections, so that neither end takes this for an orderly end. */
    void abort() {
        Sockets.close(Sockets.resetOnClose(accepted.socket));
        Sockets.close(Sockets.resetOnClose(dialed.socket));
    }
}
