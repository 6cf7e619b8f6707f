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

    private final End near;
    private final End far;
    private final ByteBuffer transit;
    private final boolean passesResets;

    private static final class End {
        final SocketChannel socket;

        @Nullable
        SelectionKey key;

        /** What has been read from the other end, and is yet to be written to this one. */
        ByteBuffer held = NOTHING;

        boolean inputEnded;

        /** It takes no more. What it has sent is still passed on. */
        boolean outputFailed;

        End(SocketChannel socket) {
            this.socket = socket;
        }
    }

    /**
     * @param transit memory that all splices of a thread share
     * @param passesResets whether a failure of one connection resets the other at once. That is how the ranks' keep-alive
     *     connections learn of a cut; it would lose the last bytes of any other
     */
    Splice(SocketChannel accepted, SocketChannel dialed, ByteBuffer transit, boolean passesResets) {
        this.near = new End(accepted);
        this.far = new End(dialed);
        this.transit = transit;
        this.passesResets = passesResets;
    }

    void start(ChannelRegistry registry, Network network) throws IOException {
        for (End end : List.of(near, far)) {
            network.configure(end.socket);
            end.key = registry.register(end.socket, SelectionKey.OP_READ, readyOps -> proceed(end));
        }
    }

    private void proceed(End end) {
        write(end, end.held);
        if (!read(end, end == near ? far : near) && passesResets) {
            abort();
        } else if (near.inputEnded && far.inputEnded) {
            Sockets.close(near.socket);
            Sockets.close(far.socket);
        } else {
            requireNonNull(near.key).interestOps(wanted(near, far));
            requireNonNull(far.key).interestOps(wanted(far, near));
        }
    }

    /** Returns false if the connection has failed. */
    private boolean read(End from, End to) {
        if (from.inputEnded || to.held.hasRemaining()) {
            return true;
        }
        try {
            from.inputEnded = from.socket.read(transit.clear()) < 0;
        } catch (IOException e) {
            from.inputEnded = true;
            if (passesResets) {
                return false;
            }
        }
        write(to, transit.flip());
        to.held = transit.hasRemaining()
                ? ByteBuffer.allocate(transit.remaining()).put(transit).flip()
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
        return (end.inputEnded || other.held.hasRemaining() ? 0 : SelectionKey.OP_READ)
                | (end.held.hasRemaining() ? SelectionKey.OP_WRITE : 0);
    }

    /** Resets both connections, so that neither end takes this for an orderly end. */
    void abort() {
        Sockets.close(Sockets.resetOnClose(near.socket));
        Sockets.close(Sockets.resetOnClose(far.socket));
    }
}
