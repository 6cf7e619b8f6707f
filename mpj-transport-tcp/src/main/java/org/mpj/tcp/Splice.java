package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Handshake;

/**
 * Two connections joined end to end. It holds bytes only while their receiver takes no more, and then stops reading
 * from their sender. The end of a stream is passed on as such, after all its bytes.
 */
final class Splice {
    /** The most that one direction holds. */
    static final int MAX_HELD_BYTES = 256 << 10;

    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final InetSocketAddress target;
    private final ByteBuffer transit;
    private final Consumer<Splice> onEnd;
    private final Consumer<InetAddress> onSilence;
    private final End near;
    private final End far;

    private static final class End {
        final SocketChannel socket;
        final InetAddress machine;

        @Nullable
        SelectionKey key;

        /** What has been read from the other end, and is yet to be written to this one. */
        ByteBuffer held = NOTHING;

        long bytesRead;
        boolean exhausted;

        /** It takes no more. What it has sent is still passed on. */
        boolean deaf;

        End(SocketChannel socket, InetAddress machine) {
            this.socket = socket;
            this.machine = machine;
        }
    }

    /**
     * @param transit memory that all splices of a thread share
     * @param onSilence hears of a machine that has stopped answering
     */
    Splice(
            SocketChannel accepted,
            InetSocketAddress target,
            ByteBuffer transit,
            Consumer<Splice> onEnd,
            Consumer<InetAddress> onSilence)
            throws IOException {
        this.target = target;
        this.transit = transit;
        this.onEnd = onEnd;
        this.onSilence = onSilence;
        this.near = new End(accepted, accepted.socket().getInetAddress());
        this.far = new End(SocketChannel.open(), target.getAddress());
    }

    void start(Selection selection, Network network) {
        try {
            for (End end : List.of(near, far)) {
                end.socket.configureBlocking(false);
                end.socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
                network.keepAlive(end.socket);
                end.key = selection.register(end.socket, 0, readyOps -> proceed(end));
            }
            far.socket.connect(target);
            watch();
        } catch (IOException e) {
            abort();
        }
    }

    /** A listener sends nothing after its challenge to a caller that has not proved the secret. */
    boolean isProven() {
        return far.bytesRead > Handshake.CHALLENGE_BYTES;
    }

    boolean isOpen() {
        return near.socket.isOpen();
    }

    boolean leadsTo(InetAddress machine) {
        return near.machine.equals(machine) || far.machine.equals(machine);
    }

    private void proceed(End end) {
        End other = end == near ? far : near;
        try {
            if (far.socket.finishConnect()) {
                write(end, end.held);
                read(end, other);
            }
            if (near.exhausted && far.exhausted) {
                close();
            } else if (isOpen()) {
                watch();
            }
        } catch (IOException e) {
            abort();
        }
    }

    private void read(End from, End to) {
        if (from.exhausted || to.held.hasRemaining()) {
            return;
        }
        try {
            from.exhausted = from.socket.read(transit.clear()) < 0;
        } catch (IOException e) {
            from.exhausted = true;
            if (Sentinel.isSilence(e)) {
                onSilence.accept(from.machine);
            }
        }
        from.bytesRead += transit.position();
        write(to, transit.flip());
        to.held = transit.hasRemaining()
                ? ByteBuffer.allocate(transit.remaining()).put(transit).flip()
                : NOTHING;
        if (from.exhausted) {
            try {
                to.socket.shutdownOutput();
            } catch (IOException e) {
                to.deaf = true;
            }
        }
    }

    private static void write(End to, ByteBuffer bytes) {
        try {
            if (bytes.hasRemaining() && !to.deaf) {
                to.socket.write(bytes);
            }
        } catch (IOException e) {
            to.deaf = true;
        }
        if (to.deaf) {
            bytes.position(bytes.limit());
        }
    }

    private void watch() {
        boolean connected = far.socket.isConnected();
        requireNonNull(near.key).interestOps(connected ? wanted(near, far) : 0);
        requireNonNull(far.key).interestOps(connected ? wanted(far, near) : SelectionKey.OP_CONNECT);
    }

    private static int wanted(End end, End other) {
        return (end.exhausted || other.held.hasRemaining() ? 0 : SelectionKey.OP_READ)
                | (end.held.hasRemaining() ? SelectionKey.OP_WRITE : 0);
    }

    /** Resets both connections, so that neither end takes this for an orderly end. */
    void abort() {
        Greeting.resetOnClose(near.socket);
        Greeting.resetOnClose(far.socket);
        close();
    }

    private void close() {
        Greeting.closeQuietly(near.socket);
        Greeting.closeQuietly(far.socket);
        onEnd.accept(this);
    }
}
