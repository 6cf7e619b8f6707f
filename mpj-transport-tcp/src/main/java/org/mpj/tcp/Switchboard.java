package org.mpj.tcp;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Handshake;

/**
 * Gets one proven connection for each peer.
 *
 * <p>When two processes dial each other at once, the call of the one with the lower id stays. The other welcomes that
 * call and hangs up its own, which the lower has left unanswered meanwhile.
 */
final class Switchboard {
    private static final int MAX_ATTEMPTS = 8;

    private final Endpoint endpoint;
    private final BiConsumer<UUID, SocketChannel> onProven;
    private final long limitSeconds;
    private final Listener listener;
    private final Map<UUID, Dial> dials = new HashMap<>();
    /** The peers that have been reported as linked or unreachable. */
    private final Set<UUID> settled = new HashSet<>();
    /** Calls that crossed one of this process's own. Their callers will hang up. */
    private final List<Greeting> unanswered = new ArrayList<>();
    /** Failures that arose where they could not be reported. */
    private final ArrayDeque<Runnable> news = new ArrayDeque<>();

    Switchboard(Endpoint endpoint, BiConsumer<UUID, SocketChannel> onProven) throws IOException {
        this.endpoint = endpoint;
        this.onProven = onProven;
        this.limitSeconds = endpoint.settings().number("mpj.connect.timeout", 120, Integer.MAX_VALUE);
        this.listener = new Listener(endpoint, this::admit);
    }

    /** The port in two bytes, and then the IP address. */
    byte[] address() {
        byte[] ip = listener.address().getAddress().getAddress();
        return ByteBuffer.allocate(Short.BYTES + ip.length)
                .putShort((short) listener.address().getPort())
                .put(ip)
                .array();
    }

    private static InetSocketAddress parse(byte[] address) throws IOException {
        InetAddress ip = InetAddress.getByAddress(Arrays.copyOfRange(address, Short.BYTES, address.length));
        return new InetSocketAddress(ip, ByteBuffer.wrap(address).getChar());
    }

    void dial(Contact peer) {
        Dial dial = new Dial(peer);
        dials.put(peer.id(), dial);
        dial.attempt();
    }

    private void admit(UUID peer, Greeting greeting, byte[] welcome) {
        if (settled.contains(peer) || (dials.containsKey(peer) && endpoint.id().compareTo(peer) < 0)) {
            greeting.expect(1, unused -> greeting.close()); // until it hangs up
            unanswered.removeIf(held -> !held.socket.isOpen());
            unanswered.add(greeting);
            return;
        }
        try {
            greeting.send(welcome);
        } catch (IOException e) {
            greeting.close(); // it has gone, and whoever needs it will find that out by dialing
            return;
        }
        Dial own = dials.remove(peer);
        if (own != null) {
            own.hangUp();
        }
        proven(peer, greeting);
    }

    private void proven(UUID peer, Greeting greeting) {
        settled.add(peer);
        onProven.accept(peer, greeting.socket);
    }

    /** Whether any handshake is under way. */
    boolean isBusy() {
        return !dials.isEmpty() || listener.isBusy();
    }

    boolean hasNews() {
        return !news.isEmpty();
    }

    int poll() {
        if (!isBusy()) {
            news.clear(); // of calls that no longer matter
            return 0;
        }
        int events = listener.expire();
        long now = System.nanoTime();
        for (Dial dial : dials.values()) {
            if (now - dial.startNanos > TimeUnit.SECONDS.toNanos(limitSeconds)) {
                news.add(() -> dial.giveUp("no answer in " + limitSeconds + " s (mpj.connect.timeout)"));
            }
        }
        for (Runnable item; (item = news.poll()) != null; events++) {
            item.run();
        }
        return events;
    }

    void close() {
        listener.close();
        dials.values().forEach(Dial::hangUp);
        dials.clear();
        unanswered.forEach(Greeting::close);
    }

    /** This process's call to one peer. */
    private final class Dial {
        final long startNanos = System.nanoTime();

        private final Contact peer;
        private String target = "its address";
        private @Nullable SocketChannel socket;
        private int attempts;

        Dial(Contact peer) {
            this.peer = peer;
        }

        void attempt() {
            attempts++;
            try {
                InetSocketAddress address =
                        parse(peer.address(TcpTransport.NAME).orElseThrow());
                target = address.getHostString() + ":" + address.getPort();
                SocketChannel opened = SocketChannel.open();
                socket = opened;
                opened.configureBlocking(false);
                opened.connect(address);
                respond(new Greeting(endpoint, opened, this::failed));
            } catch (IOException e) {
                news.add(() -> giveUp(e.getMessage()));
            }
        }

        private void respond(Greeting greeting) {
            Handshake handshake = new Handshake(peer.secret(), peer.id());
            greeting.expectOpening(Handshake.CHALLENGE_BYTES, challenge -> {
                greeting.send(handshake.respond(challenge, endpoint.id()));
                greeting.expect(Handshake.WELCOME_BYTES, welcome -> {
                    handshake.checkWelcome(welcome);
                    dials.remove(peer.id());
                    proven(peer.id(), greeting);
                });
            });
        }

        /** A listener hangs up on a caller that is slow, as one in a long collection pause is. That one calls again. */
        private void failed(Greeting greeting, IOException why) {
            boolean wasHungUpOn = greeting.heard() && !(why instanceof ProtocolException);
            if (wasHungUpOn && attempts < MAX_ATTEMPTS) {
                hangUp();
                attempt();
            } else {
                giveUp(why.getMessage());
            }
        }

        void giveUp(@Nullable String why) {
            if (dials.remove(peer.id(), this)) {
                hangUp();
                settled.add(peer.id());
                endpoint.unreachable(peer.id(), target + ": " + why);
            }
        }

        void hangUp() {
            if (socket != null) {
                Greeting.closeQuietly(socket);
            }
        }
    }
}
