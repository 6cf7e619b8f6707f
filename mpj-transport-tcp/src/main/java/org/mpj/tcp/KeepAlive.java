package org.mpj.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.net.ChannelRegistry;
import org.mpj.net.Network;
import org.mpj.net.Sockets;

/**
 * A second connection to a peer, which carries nothing, so that the kernels probe it. They answer for a process that
 * computes or is paused, and fall silent only with the machine or the network. The connection of the frames cannot
 * serve: it is not probed while sent bytes are unacknowledged, and Java cannot limit that wait.
 *
 * <p>A probe and its answer cross the network in both directions, so both kernels notice a cut in either. The one that gives up
 * first sends a reset, which may get through. So a reset means a cut too.
 */
final class KeepAlive {
    private final SocketChannel socket;

    /** Null while the connection may still be one that its dialer has abandoned. */
    private @Nullable Consumer<String> onCut;

    /** Watches a connection until either side closes it, or until it breaks. */
    KeepAlive(ChannelRegistry registry, Network network, SocketChannel socket) throws IOException {
        this.socket = socket;
        registry.register(socket, SelectionKey.OP_READ, readyOps -> {
            try {
                int bytes = socket.read(ByteBuffer.allocate(1));
                if (bytes > 0) {
                    report("something has written into its keep-alive connection");
                } else if (bytes < 0) {
                    close();
                }
            } catch (IOException e) {
                report(network.explain(e));
            }
        });
    }

    private void report(String why) {
        close();
        if (onCut != null) {
            onCut.accept(why);
        }
    }

    /** From now on, a break of the connection is reported with its reason. */
    void reportTo(Consumer<String> listener) {
        onCut = listener;
    }

    boolean isOpen() {
        return socket.isOpen();
    }

    void close() {
        Sockets.hangUp(socket);
    }
}
