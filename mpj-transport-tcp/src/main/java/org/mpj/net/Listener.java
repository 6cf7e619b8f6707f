package org.mpj.net;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Handshake;

/**
 * Accepts connections, and admits those that prove a secret. It holds a limited number of unproven ones for a limited time.
 * Further callers wait in the kernel's queue, and one that is turned away for being slow dials again.
 */
public final class Listener {
    static final int MAX_UNPROVEN = 128;

    /** The time to prove the secret while others wait for a place. */
    static final long LIMIT_WHEN_FULL_NANOS = 500_000_000;

    private static final long LIMIT_NANOS = 10_000_000_000L;

    /** Takes a caller that has proved the secret. If it throws, the connection is closed. */
    public interface Admission {
        void admit(Incoming caller) throws IOException;
    }

    private final ChannelRegistry registry;
    private final List<ServerSocketChannel> servers;
    private final Credentials credentials;
    private final Admission admission;
    private final Consumer<String> log;
    private final List<SelectionKey> keys = new ArrayList<>();

    /** The oldest first. */
    private final Set<Incoming> unproven = new LinkedHashSet<>();

    /**
     * Takes over sockets that are bound. If accepting fails, the registry's thread gets an {@link UncheckedIOException}.
     *
     * @param log takes a line for each caller that is turned away
     */
    public Listener(
            ChannelRegistry registry,
            List<ServerSocketChannel> servers,
            Credentials credentials,
            Admission admission,
            Consumer<String> log)
            throws IOException {
        this.registry = registry;
        this.servers = servers;
        this.credentials = credentials;
        this.admission = admission;
        this.log = log;
        try {
            for (ServerSocketChannel server : servers) {
                server.configureBlocking(false);
                keys.add(registry.register(server, SelectionKey.OP_ACCEPT, readyOps -> accept(server)));
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Whether any handshake is under way. */
    public boolean isBusy() {
        return !unproven.isEmpty();
    }

    /** Closes the connections that have had their time, and returns their number. */
    public int expire() {
        int closed = 0;
        long limit = unproven.size() < MAX_UNPROVEN ? LIMIT_NANOS : LIMIT_WHEN_FULL_NANOS;
        for (; isBusy() && System.nanoTime() - oldest().connection.startNanos > limit; closed++) {
            oldest().fail(new ProtocolException("it did not prove the job's secret in time"));
        }
        return closed;
    }

    public void close() {
        servers.forEach(Sockets::close);
        unproven.forEach(Incoming::close);
        unproven.clear();
    }

    private Incoming oldest() {
        return unproven.iterator().next();
    }

    private void accept(ServerSocketChannel server) {
        try {
            for (SocketChannel socket; unproven.size() < MAX_UNPROVEN && (socket = server.accept()) != null; ) {
                socket.configureBlocking(false);
                new Incoming(socket).challenge();
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot accept a connection: " + e.getMessage(), e);
        }
        acceptWhileThereIsRoom();
    }

    private void acceptWhileThereIsRoom() {
        for (SelectionKey key : keys) {
            key.interestOps(unproven.size() < MAX_UNPROVEN ? SelectionKey.OP_ACCEPT : 0);
        }
    }

    /** An accepted connection. Once it is admitted, it waits for its {@link #welcome}, and closes itself if the dialer hangs up. */
    public final class Incoming {
        private final Handshake handshake = credentials.handshake();
        private final HandshakeSocket connection;
        private @Nullable Hello hello;

        private Incoming(SocketChannel socket) throws IOException {
            connection = new HandshakeSocket(
                    registry, socket, Handshake.RESPONSE_BYTES, this::check, (same, why) -> fail(why));
        }

        private void challenge() {
            unproven.add(this);
            try {
                connection.send(handshake.challenge());
            } catch (IOException e) {
                fail(e);
            }
        }

        private void check(byte[] response) throws IOException {
            Hello theirs = Hello.parse(handshake.checkResponse(response));
            if (theirs.plaintext() != credentials.plaintext()) { // the dialer learns why it is turned away
                welcome(Hello.of(theirs.id(), 0, credentials.plaintext(), false));
            }
            theirs.checkPlaintext(credentials.plaintext());
            hello = theirs;
            leaveUnproven();
            connection.expect(1, unexpected -> close());
            admission.admit(this);
        }

        /** A dialer hangs up without a word when it leaves, or when another of its attempts has won. That is not logged. */
        private void fail(IOException why) {
            if (leaveUnproven() && (connection.hasReceived() || why instanceof ProtocolException)) {
                log.accept("closed a connection from "
                        + connection.socket.socket().getRemoteSocketAddress() + ": " + why.getMessage());
            }
            close();
        }

        private boolean leaveUnproven() {
            boolean was = unproven.remove(this);
            if (was) {
                acceptWhileThereIsRoom();
            }
            return was;
        }

        public Hello hello() {
            return requireNonNull(hello);
        }

        public SocketChannel socket() {
            return connection.socket;
        }

        /** Ends the handshake. The new owner of the socket must register it again, or {@link #unregister} it. */
        public void welcome(Hello own) throws IOException {
            connection.send(handshake.welcome(own.toBytes()));
        }

        /** Takes the socket from the selector, so that it can be made to block. */
        public void unregister() {
            connection.key.cancel();
        }

        public void close() {
            Sockets.close(connection.socket);
        }
    }
}
