package org.mpj.net;

import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a listener by racing its addresses. The first has a head start, and then all are called at once. The first
 * connection whose handshake passes wins. The owner calls {@link #advance()} after each turn of its selector.
 */
public final class Dialer {
    private static final long HEAD_START_NANOS = 250_000_000;

    /** How an address has failed. */
    public enum Failure {
        /** The machine says that nothing listens there. */
        NO_LISTENER,
        NO_ANSWER,
        /** A process has answered, and the handshake with it has failed. */
        REJECTED,
        OTHER
    }

    /** A connection whose handshake has passed. Its owner must register the socket again. */
    public record Connected(SocketChannel socket, InetSocketAddress address, Hello welcome) {}

    final ChannelRegistry registry;
    final Network network;
    final Credentials credentials;
    final Hello hello;

    private final long startNanos = System.nanoTime();
    private final List<ConnectAttempt> attempts = new ArrayList<>();
    private final ArrayDeque<InetSocketAddress> untried;

    /** @param addresses at least one, the most promising first */
    public Dialer(
            ChannelRegistry registry,
            Network network,
            Credentials credentials,
            List<InetSocketAddress> addresses,
            Hello hello) {
        this.registry = registry;
        this.network = network;
        this.credentials = credentials;
        this.hello = hello;
        this.untried = new ArrayDeque<>(addresses);
        attempts.add(new ConnectAttempt(this, untried.remove()));
    }

    /** Whether {@link #advance()} or {@link #failure()} has something new. */
    public boolean hasResult() {
        return attempts.stream().anyMatch(attempt -> attempt.welcome != null)
                || attempts.stream().allMatch(ConnectAttempt::isOver);
    }

    /** Returns the winner, if there is one. The race is then over. */
    public @Nullable Connected advance() {
        for (ConnectAttempt attempt : attempts) {
            attempt.checkDeadline();
            Hello welcome = attempt.welcome;
            if (welcome != null) {
                attempts.remove(attempt);
                cancel();
                return new Connected(attempt.socket(), attempt.address, welcome);
            }
        }
        while (!untried.isEmpty() && (attempts.get(0).isOver() || System.nanoTime() - startNanos > HEAD_START_NANOS)) {
            attempts.add(new ConnectAttempt(this, untried.remove()));
        }
        return null;
    }

    /** What was tried, once every address has failed; or null. */
    public @Nullable String failure() {
        if (!untried.isEmpty() || attempts.stream().anyMatch(attempt -> attempt.failure == null)) {
            return null;
        }
        return "tried " + attempts.stream().map(attempt -> attempt.failure).collect(Collectors.joining(", "));
    }

    /** Whether any address has failed in this way. */
    public boolean failedWith(Failure kind) {
        return attempts.stream().anyMatch(attempt -> attempt.kind == kind);
    }

    /** Fails the attempts that are still under way, since the owner's own time is up. */
    public void timeOut(String why) {
        untried.clear();
        attempts.stream()
                .filter(attempt -> attempt.failure == null)
                .forEach(attempt -> attempt.fail(why, Failure.NO_ANSWER));
    }

    public void cancel() {
        attempts.forEach(ConnectAttempt::hangUp);
    }
}
