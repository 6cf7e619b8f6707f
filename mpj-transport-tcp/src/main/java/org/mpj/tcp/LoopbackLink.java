package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.net.Sockets;

/** A link within a host. It needs no handlers, so it uses its socket directly, and a job on one host never starts Netty. */
final class LoopbackLink extends TcpLink {
    private @Nullable SelectionKey key;

    /** What the socket has yet to take. */
    private @Nullable ByteBuffer unwritten;

    LoopbackLink(TcpTransport transport, UUID peer, SocketChannel socket) {
        super(transport, peer, socket);
    }

    @Override
    protected void register() throws IOException {
        key = transport.endpoint.register(socket, SelectionKey.OP_READ, this::ready);
    }

    private void ready(int readyOps) {
        if ((readyOps & SelectionKey.OP_WRITE) != 0 && unwritten != null) {
            write(unwritten);
        }
        if ((readyOps & SelectionKey.OP_READ) != 0) {
            read();
        }
    }

    @Override
    protected void write(ByteBuffer bytes) {
        try {
            socket.write(bytes);
        } catch (IOException e) {
            recordEndReason(e.getMessage());
            bytes.position(bytes.limit());
        }
        boolean stalled = bytes.hasRemaining();
        if (stalled != (unwritten != null)) {
            unwritten = stalled ? bytes : null;
            requireNonNull(key).interestOps(SelectionKey.OP_READ | (stalled ? SelectionKey.OP_WRITE : 0));
        }
        if (!stalled) {
            written();
        }
    }

    @Override
    int read() {
        try {
            int bytes = socket.read(reader().room());
            if (bytes >= 0) {
                reader().received(bytes);
                return Math.min(bytes, 1);
            }
        } catch (ProtocolException e) {
            closeForViolation(e);
            return 1;
        } catch (IOException e) {
            if (!socket.isOpen()) {
                return 0;
            }
            recordNetworkFailure(transport.network.explain(e));
        }
        close();
        return 1;
    }

    @Override
    protected void shutdownOutput() {
        Sockets.close(socket::shutdownOutput);
    }

    @Override
    protected void close() {
        if (socket.isOpen()) {
            Sockets.close(socket);
            unwritten = null;
            ended();
        }
    }
}
