package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Handshake;

/** One outgoing connection to one address, until it is proved or has failed. Its owner looks at it in each poll. */
final class Call {
    /** The purpose of the connection that carries the frames. */
    static final byte FRAMES = 0;

    /** The purpose of a {@link Sentinel}. */
    static final byte WATCH = 1;

    private static final int MAX_ATTEMPTS = 8;

    /** A longer gap between two looks is a pause of this process, and no fault of the peer. */
    private static final long LONGEST_GAP_NANOS = 1_000_000_000;

    /** What all calls of one process share. */
    record Caller(UUID id, Selection selection, Network network) {}

    final InetSocketAddress address;
    private final Caller caller;
    private final Contact peer;
    private final byte purpose;
    private @Nullable SocketChannel socket;
    private int attempts;
    private long lastLookNanos = System.nanoTime();
    private long waitedNanos;
    private boolean awaitsWelcome;
    private long respondedAtNanos;
    private boolean proven;
    private boolean silent;
    private boolean refused;
    private @Nullable String failure;

    Call(Caller caller, Contact peer, InetSocketAddress address, byte purpose) {
        this.caller = caller;
        this.peer = peer;
        this.address = address;
        this.purpose = purpose;
        attempt();
    }

    private void attempt() {
        attempts++;
        waitedNanos = 0;
        awaitsWelcome = false;
        try {
            SocketChannel opened = SocketChannel.open();
            socket = opened;
            opened.configureBlocking(false);
            caller.network.keepAlive(opened);
            opened.connect(address);
            respond(new Greeting(caller.selection, opened, this::interrupted));
        } catch (IOException | UnsupportedAddressTypeException e) {
            fail(Objects.requireNonNullElse(e.getMessage(), "this host lacks that version of IP"));
        }
    }

    private void respond(Greeting greeting) {
        Handshake handshake = new Handshake(peer.secret(), peer.id());
        greeting.expectOpening(Handshake.CHALLENGE_BYTES, challenge -> {
            greeting.send(handshake.respond(challenge, caller.id, purpose));
            awaitsWelcome = true;
            respondedAtNanos = waitedNanos;
            greeting.expect(Handshake.WELCOME_BYTES, welcome -> {
                handshake.checkWelcome(welcome);
                greeting.pause();
                proven = true;
            });
        });
    }

    /** A listener hangs up on a caller that is slow, as one in a long collection pause is. That one calls again. */
    private void interrupted(Greeting greeting, IOException why) {
        refused = why instanceof ConnectException
                && String.valueOf(why.getMessage()).contains("refused");
        boolean wasHungUpOn = greeting.heard() && !(why instanceof ProtocolException);
        boolean wasSlow = System.nanoTime() - greeting.startNanos > Listener.LIMIT_WHEN_FULL_NANOS;
        if (wasHungUpOn && wasSlow && attempts < MAX_ATTEMPTS) {
            hangUp();
            attempt();
        } else {
            fail(wasHungUpOn ? "it turned this process away, as the listener of another job would" : why.getMessage());
        }
    }

    void checkDeadline() {
        long now = System.nanoTime();
        waitedNanos += Math.min(now - lastLookNanos, LONGEST_GAP_NANOS);
        lastLookNanos = now;
        if (!isOver() && isWorthRedialing()) {
            hangUp();
            attempt();
        } else if (!isOver()) {
            boolean taken = socket().isConnected();
            Duration limit = taken ? caller.network.answerLimit() : caller.network.connectLimit();
            if (waitedNanos > limit.toNanos()) {
                silent = true;
                fail("no answer in " + limit.toSeconds() + " s" + (taken ? " (mpj.connect.timeout)" : ""));
            }
        }
    }

    /**
     * The kernel does not probe a connection while the response awaits its receipt. A new one tells a process that is
     * paused from a machine that is cut off. A call for frames has a sentinel for that.
     */
    private boolean isWorthRedialing() {
        return purpose == WATCH
                && awaitsWelcome
                && attempts < MAX_ATTEMPTS
                && waitedNanos - respondedAtNanos > caller.network.silence().toNanos() / 3;
    }

    private void fail(@Nullable String why) {
        hangUp();
        failure = Addresses.show(address) + " (" + why + ")";
    }

    boolean isOver() {
        return proven || failure != null;
    }

    /** Whether the machine has said that nothing listens at the address. */
    boolean wasRefused() {
        return refused;
    }

    /** Whether it has failed for want of an answer. */
    boolean wasUnanswered() {
        return silent;
    }

    boolean isProven() {
        return proven;
    }

    /** The address, and what went wrong there; or null. */
    @Nullable
    String failure() {
        return failure;
    }

    SocketChannel socket() {
        return requireNonNull(socket);
    }

    /** A close with the welcome unread is a reset, which the listener would take for a cut. So the end of the stream goes first. */
    void hangUp() {
        if (socket != null) {
            if (socket.isConnected()) {
                Greeting.closeQuietly(socket::shutdownOutput);
            }
            Greeting.closeQuietly(socket);
        }
    }
}
