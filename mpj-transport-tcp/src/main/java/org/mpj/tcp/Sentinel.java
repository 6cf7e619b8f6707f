package org.mpj.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/**
 * A second connection to a peer, which carries nothing, so that the kernels probe it. They answer for a process that
 * computes or is paused, and fall silent only with the machine or the network. The connection of the frames cannot
 * serve: it is not probed while sent bytes await their receipt, and Java cannot limit that wait.
 */
final class Sentinel {
    private Sentinel() {}

    /** Watches a proven connection until either side closes it, or until it breaks and {@code onLoss} gets the reason. */
    static void post(Selection selection, Network network, SocketChannel socket, Consumer<String> onLoss)
            throws IOException {
        network.keepAlive(socket);
        selection.register(socket, SelectionKey.OP_READ, readyOps -> {
            try {
                if (socket.read(ByteBuffer.allocate(1)) != 0) {
                    Greeting.closeQuietly(socket);
                }
            } catch (IOException e) {
                Greeting.closeQuietly(socket);
                if (isSilence(e)) {
                    onLoss.accept(explain(e, network));
                }
            }
        });
    }

    /** Words a failed read. An idle connection of frames is probed too, and may be the first to fail. */
    static String explain(IOException failure, Network network) {
        return isSilence(failure)
                ? "its host does not answer (" + failure.getMessage() + "; the limit is "
                        + network.silence().toSeconds() + " s)"
                : String.valueOf(failure.getMessage());
    }

    /**
     * Whether a read has failed for want of an answer. A reset, which the JDK words itself, is an answer. It comes from
     * a caller that found another way and hangs up without reading its welcome, or from a kernel whose own probes went
     * unanswered, and then {@link TcpLink#cut} follows on that side.
     */
    static boolean isSilence(IOException failure) {
        return !String.valueOf(failure.getMessage()).startsWith("Connection reset");
    }
}
