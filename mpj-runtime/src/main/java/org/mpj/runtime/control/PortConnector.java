package org.mpj.runtime.control;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import org.mpj.internal.report.Durations;
import org.mpj.spi.Secret;
import org.mpj.tcp.Addresses;
import org.mpj.tcp.Network;

/** A call at a {@link PortListener}. The most promising address has a head start, and then all are called at once. */
public final class PortConnector {
    private static final int HEAD_START_MILLIS = 250;

    /** So that a short limit still leaves time for the handshake, and the error names the true cause. */
    private static final Duration SHORTEST_STEP = Duration.ofSeconds(1);

    private final Secret key;
    private final List<InetSocketAddress> addresses;
    private final Duration stepLimit;
    private final CompletableFuture<ControlConnection> winner = new CompletableFuture<>();
    private final List<String> failures = new ArrayList<>();

    private PortConnector(Network network, String name, Duration limit) throws IOException {
        Matcher parts = PortListener.NAME.matcher(name.strip());
        if (!parts.matches()) {
            // The text is not repeated, since a name that is merely cut still holds most of its key.
            throw new IOException(
                    "the name is damaged: it should be mpj:, addresses, a slash and 64 hexadecimal digits");
        }
        key = Secret.parse(parts.group(2));
        addresses = network.candidates(Addresses.parse(parts.group(1)));
        stepLimit = Collections.min(List.of(network.connectLimit(), Collections.max(List.of(limit, SHORTEST_STEP))));
    }

    /** Returns once the other side has accepted, or throws after {@code limit}. */
    public static ControlConnection at(String name, Network network, Duration limit) throws IOException {
        long start = System.nanoTime();
        ControlConnection connection = new PortConnector(network, name, limit).reach();
        try {
            connection.compareVersions();
            connection.limitReads(limit.minusNanos(System.nanoTime() - start));
            connection.receive(String.class);
            connection.send(String.class, PortListener.TURN);
            connection.limitReads(network.answerLimit());
            return connection;
        } catch (IOException e) {
            connection.close();
            throw e instanceof ProtocolException || e instanceof ClosedByInterruptException
                    ? e
                    : new IOException(
                            e instanceof SocketTimeoutException
                                    ? "the port is open, but nobody accepted within " + Durations.show(limit)
                                    : "the port was closed before anybody accepted",
                            e);
        }
    }

    private ControlConnection reach() throws IOException {
        for (InetSocketAddress address : addresses) {
            Daemons.start("mpj-knock", () -> call(address));
        }
        try {
            return winner.join();
        } catch (CompletionException e) {
            throw new IOException("nothing there lets this process in; tried " + String.join(", ", failures), e);
        }
    }

    private void call(InetSocketAddress address) throws InterruptedException {
        Thread.sleep(address.equals(addresses.get(0)) ? 0 : HEAD_START_MILLIS);
        if (winner.isDone()) {
            return;
        }
        try {
            ControlConnection connection = ControlConnection.dial(address, key, 0, stepLimit);
            if (!winner.complete(connection)) {
                connection.close();
            }
        } catch (IOException e) {
            fail(address, e);
        }
    }

    private synchronized void fail(InetSocketAddress address, IOException why) {
        failures.add(Addresses.show(address) + " ("
                + (why instanceof EOFException ? "it refused the key" : why.getMessage()) + ")");
        if (failures.size() == addresses.size()) {
            winner.completeExceptionally(why);
        }
    }
}
