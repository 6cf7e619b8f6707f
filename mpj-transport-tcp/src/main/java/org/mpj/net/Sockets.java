package org.mpj.net;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;

/** The ways in which a connection is ended. None of them fails. */
public final class Sockets {
    private Sockets() {}

    public static void close(Closeable channel) {
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing on it is wanted any more.
        }
    }

    /** A close with unread bytes is a reset, which the other end may take for a cut. So this sends the end of the stream first. */
    public static void hangUp(SocketChannel socket) {
        if (socket.isConnected()) {
            close(socket::shutdownOutput);
        }
        close(socket);
    }

    /** Makes the socket's close a reset, which is sent at once, and drops the bytes that are still to be sent. */
    public static SocketChannel resetOnClose(SocketChannel socket) {
        close(() -> socket.setOption(StandardSocketOptions.SO_LINGER, 0));
        return socket;
    }
}
