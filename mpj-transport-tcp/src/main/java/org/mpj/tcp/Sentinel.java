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
        network.watch(socket);
        selection.register(socket, SelectionKey.OP_READ, readyOps -> {
            try {
                if (socket.read(ByteBuffer.allocate(1)) != 0) {
                    Greeting.closeQuietly(socket);
                }
            } catch (IOException e) {
                Greeting.closeQuietly(socket);
                if (isSilence(e)) {
                    onLoss.accept("its host does not answer (" + e.getMessage() + "; the limit is "
                            + network.silence().toSeconds() + " s)");
                }
            }
        });
    }

    /**
     * Whether a read has failed for want of an answer. A reset is an answer: a caller that found another way hangs up
     * without reading its welcome. The JDK words that one itself.
     */
    static boolean isSilence(IOException failure) {
        return !String.valueOf(failure.getMessage()).startsWith("Connection reset");
    }
}
