package org.mpj.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Handshake;
import org.slf4j.LoggerFactory;

/**
 * Accepts connections, and lets through those that prove the secret. It holds a bounded number of unproven ones for a
 * bounded time. Further callers wait in the kernel's queue, and a rank that is turned away for being slow dials again.
 */
final class Listener {
    static final int MAX_UNPROVEN = 128;

    private static final long LIMIT_NANOS = 10_000_000_000L;
    /** The limit while others are waiting for a place. */
    static final long LIMIT_WHEN_FULL_NANOS = 500_000_000;

    /** Takes a proven connection, which has yet to be sent its welcome. */
    interface Admission {
        void admit(UUID peer, Greeting greeting, Handshake handshake);
    }

    private final Endpoint endpoint;
    private final Runnable onCall;
    private final Admission admission;
    private final List<ServerSocketChannel> servers;
    private final Addresses addresses;
    private final List<SelectionKey> keys = new ArrayList<>();
    /** The oldest first. */
    private final Set<Greeting> unproven = new LinkedHashSet<>();

    Listener(Endpoint endpoint, Network network, boolean wide, Runnable onCall, Admission admission)
            throws IOException {
        this.onCall = onCall;
        this.endpoint = endpoint;
        this.admission = admission;
        Network.Listening listening = network.listen(wide);
        servers = listening.servers();
        addresses = listening.addresses();
        try {
            for (ServerSocketChannel server : servers) {
                server.configureBlocking(false);
                keys.add(endpoint.register(server, SelectionKey.OP_ACCEPT, readyOps -> accept(server)));
            }
        } catch (IOException e) {
            servers.forEach(Greeting::closeQuietly);
            throw e;
        }
    }

    Addresses addresses() {
        return addresses;
    }

    boolean isBusy() {
        return !unproven.isEmpty();
    }

    private void accept(ServerSocketChannel server) {
        try {
            for (SocketChannel socket; unproven.size() < MAX_UNPROVEN && (socket = server.accept()) != null; ) {
                socket.configureBlocking(false);
                challenge(new Greeting(endpoint::register, socket, this::turnAway));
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

    private void challenge(Greeting greeting) {
        Handshake handshake = new Handshake(endpoint.secret(), endpoint.id());
        unproven.add(greeting);
        onCall.run();
        greeting.expectOpening(Handshake.RESPONSE_BYTES, response -> {
            UUID peer = handshake.admit(response);
            forget(greeting);
            admission.admit(peer, greeting, handshake);
        });
        try {
            greeting.send(handshake.challenge());
        } catch (IOException e) {
            turnAway(greeting, e);
        }
    }

    /** Closes the connections that have had their time, and returns their number. */
    int expire() {
        int closed = 0;
        long limit = unproven.size() < MAX_UNPROVEN ? LIMIT_NANOS : LIMIT_WHEN_FULL_NANOS;
        for (; isBusy() && System.nanoTime() - oldest().startNanos > limit; closed++) {
            turnAway(oldest(), new ProtocolException("it did not prove the job's secret in time"));
        }
        return closed;
    }

    private Greeting oldest() {
        return unproven.iterator().next();
    }

    private void turnAway(Greeting greeting, IOException why) {
        // A rank hangs up without a word when it leaves, or when this one's call to it got through first.
        if (unproven.contains(greeting) && (greeting.heard() || why instanceof ProtocolException)) {
            SocketAddress caller = greeting.socket.socket().getRemoteSocketAddress();
            LoggerFactory.getLogger(Listener.class).warn("closed a connection from {}: {}", caller, why.getMessage());
        }
        forget(greeting);
        greeting.close();
    }

    private void forget(Greeting greeting) {
        unproven.remove(greeting);
        acceptWhileThereIsRoom();
    }

    void close() {
        servers.forEach(Greeting::closeQuietly);
        unproven.forEach(Greeting::close);
        unproven.clear();
    }
}
