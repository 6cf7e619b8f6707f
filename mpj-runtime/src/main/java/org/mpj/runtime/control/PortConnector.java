package org.mpj.runtime.control;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import javax.net.ssl.SSLException;
import org.mpj.internal.report.Durations;
import org.mpj.net.Addresses;
import org.mpj.net.Credentials;
import org.mpj.net.Dialer;
import org.mpj.net.Network;
import org.mpj.net.SelectorLoop;
import org.mpj.spi.Secret;

/** Connects to a {@link PortListener}. */
public final class PortConnector {
    /** So that a short limit still leaves time for the handshake, and the error names the true cause. */
    private static final Duration SHORTEST_LIMIT = Duration.ofSeconds(1);

    private PortConnector() {}

    /** Returns once the port of this name has accepted, or throws after {@code limit}. */
    public static ControlConnection connect(String name, Network network, Duration limit) throws IOException {
        Matcher parts = PortListener.NAME.matcher(name.strip());
        if (!parts.matches()) {
            // The text is not repeated, since a name that is merely cut still holds most of its key.
            throw new IOException(
                    "the name is damaged: it should be mpj:, addresses, a slash and 64 hexadecimal digits");
        }
        return connect(Addresses.parse(parts.group(1)), Secret.parse(parts.group(2)), network, limit);
    }

    /**
     * As above, by the port's addresses and key.
     *
     * @throws ProtocolException if a process has answered and does not agree with this one, so that no later call can succeed
     */
    public static ControlConnection connect(Addresses port, Secret key, Network network, Duration limit)
            throws IOException {
        long start = System.nanoTime();
        Dialer.Connected connected = dial(port, key, network, Collections.max(List.of(limit, SHORTEST_LIMIT)));
        connected.socket().configureBlocking(true);
        ControlConnection connection =
                new ControlConnection(connected.socket().socket(), key, connected.welcome(), true);
        try {
            connection.limitReads(Collections.min(
                    List.of(network.handshakeTimeout(), Collections.max(List.of(limit, network.tcpConnectTimeout())))));
            connection.compareVersions();
            connection.limitReads(limit.minusNanos(System.nanoTime() - start));
            connection.receive(String.class);
            connection.send(String.class, PortListener.ACCEPTED);
            connection.limitReads(network.handshakeTimeout());
            return connection;
        } catch (IOException e) {
            connection.close();
            if (e instanceof ProtocolException || e instanceof ClosedByInterruptException) {
                throw e;
            } else if (e instanceof SocketTimeoutException) {
                throw new IOException("the port is open, but nobody accepted within " + Durations.show(limit), e);
            }
            throw new IOException(
                    e instanceof SSLException
                            ? ControlConnection.explain(e, "")
                            : "the port was closed before anybody accepted",
                    e);
        }
    }

    private static Dialer.Connected dial(Addresses port, Secret key, Network network, Duration limit)
            throws IOException {
        try (SelectorLoop loop = new SelectorLoop()) {
            Credentials credentials = ControlConnection.credentials(key, network.plaintext());
            Dialer dialer = new Dialer(
                    loop,
                    network,
                    credentials,
                    network.candidates(port),
                    network.hello(credentials.listener(), 0, port));
            long start = System.nanoTime();
            while (dialer.failure() == null) {
                loop.runOnce();
                Dialer.Connected connected = dialer.advance();
                if (connected != null) {
                    return connected;
                } else if (Thread.currentThread().isInterrupted()) {
                    dialer.cancel();
                    throw new InterruptedIOException("interrupted while connecting");
                } else if (System.nanoTime() - start > TimeUnit.NANOSECONDS.convert(limit)) {
                    dialer.timeOut("no answer");
                }
            }
            String problem = "no connection; " + dialer.failure();
            throw dialer.failedWith(Dialer.Failure.REJECTED)
                    ? new ProtocolException(problem)
                    : new ConnectException(problem);
        }
    }
}
