package org.mpj.net;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.spi.Handshake;

/** A {@link Dialer}'s connection to one address, until its handshake has passed or failed. */
final class ConnectAttempt {
    private static final int MAX_CONNECTIONS = 8;

    /** A longer gap between two checks is a pause of this process, and no fault of the peer. */
    private static final long LONGEST_GAP_NANOS = 1_000_000_000;

    final InetSocketAddress address;

    /** The listener's hello, once it has proved the secret. */
    @Nullable
    Hello welcome;

    /** The address, and what went wrong there. */
    @Nullable
    String failure;

    Dialer.Failure kind = Dialer.Failure.OTHER;

    private final Dialer dialer;
    private final Network network;
    private @Nullable SocketChannel socket;
    private @Nullable HandshakeSocket connection;
    private int connections;
    private long lastCheckNanos = System.nanoTime();
    private long waitedNanos;

    /** The value of {@link #waitedNanos} when the response was sent, or -1 before that. */
    private long respondedAtNanos;

    ConnectAttempt(Dialer dialer, InetSocketAddress address) {
        this.dialer = dialer;
        this.network = dialer.network;
        this.address = address;
        connect();
    }

    private void connect() {
        hangUp();
        connections++;
        waitedNanos = 0;
        respondedAtNanos = -1;
        Handshake handshake = dialer.credentials.handshake();
        try {
            SocketChannel opened = SocketChannel.open();
            socket = opened;
            opened.configureBlocking(false);
            network.configure(opened);
            opened.connect(address);
            connection = new HandshakeSocket(
                    dialer.registry,
                    opened,
                    Handshake.CHALLENGE_BYTES,
                    challenge -> respond(handshake, challenge),
                    this::handshakeFailed);
        } catch (IOException | UnsupportedAddressTypeException e) {
            fail(Objects.requireNonNullElse(e.getMessage(), "this host lacks that version of IP"), kindOf(e));
        }
    }

    private void respond(Handshake handshake, byte[] challenge) throws IOException {
        HandshakeSocket current = requireNonNull(connection);
        current.send(handshake.respond(challenge, dialer.hello.toBytes()));
        respondedAtNanos = waitedNanos;
        current.expect(Handshake.WELCOME_BYTES, message -> {
            Hello theirs = Hello.parse(handshake.checkWelcome(message));
            theirs.checkPlaintext(dialer.credentials.plaintext());
            current.key.interestOps(0); // until its new owner registers it
            welcome = theirs;
        });
    }

    /** A listener hangs up on a caller that is slow, as one in a long collection pause is. That one calls again. */
    private void handshakeFailed(HandshakeSocket failed, IOException why) {
        if (why instanceof ProtocolException || !failed.hasReceived()) {
            fail(why.getMessage(), kindOf(why));
        } else if (System.nanoTime() - failed.startNanos > Listener.LIMIT_WHEN_FULL_NANOS
                && connections < MAX_CONNECTIONS) {
            connect();
        } else {
            fail("it refused the key, or is leaving", Dialer.Failure.REJECTED);
        }
    }

    private static Dialer.Failure kindOf(Exception why) {
        if (why instanceof ConnectException && String.valueOf(why.getMessage()).contains("refused")) {
            return Dialer.Failure.NO_LISTENER;
        }
        return why instanceof ProtocolException ? Dialer.Failure.REJECTED : Dialer.Failure.OTHER;
    }

    void checkDeadline() {
        long now = System.nanoTime();
        waitedNanos += Math.min(now - lastCheckNanos, LONGEST_GAP_NANOS);
        lastCheckNanos = now;
        if (isOver()) {
            return;
        }
        boolean connected = socket().isConnected();
        Duration limit = connected ? network.handshakeTimeout() : network.tcpConnectTimeout();
        if (isWorthRedialing()) {
            connect();
        } else if (waitedNanos > limit.toNanos()) {
            fail(
                    "no answer in " + limit.toSeconds() + " s" + (connected ? " (mpj.connect.timeout)" : ""),
                    Dialer.Failure.NO_ANSWER);
        }
    }

    /**
     * The kernel does not probe a connection while the response is unacknowledged. A new connection tells a process that is
     * paused from a machine that is cut off. For a second connection, the probes of the first do that.
     */
    private boolean isWorthRedialing() {
        return dialer.hello.isFirstConnection()
                && respondedAtNanos >= 0
                && connections < MAX_CONNECTIONS
                && waitedNanos - respondedAtNanos > network.silence().toNanos() / 3;
    }

    void fail(@Nullable String why, Dialer.Failure how) {
        hangUp();
        kind = how;
        failure = Addresses.show(address) + " (" + why + ")";
        DebugLog.log(Dialer.class, "no connection to {}", failure);
    }

    boolean isOver() {
        return welcome != null || failure != null;
    }

    SocketChannel socket() {
        return requireNonNull(socket);
    }

    void hangUp() {
        if (socket != null) {
            Sockets.hangUp(socket);
        }
    }
}
