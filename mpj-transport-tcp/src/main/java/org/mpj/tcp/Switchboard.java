package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Handshake;

/**
 * Gets one proven connection for each peer's frames, and a {@link Sentinel} beside it. A dial is a {@link Search} for
 * an address that works, and then a call to that address.
 *
 * <p>When two processes call each other at once, the call of the one with the lower id stays. The other welcomes that
 * call and hangs up its own, which the lower has left unanswered meanwhile.
 */
final class Switchboard {
    private final Endpoint endpoint;
    private final Network network;
    private final Call.Caller caller;
    private final BiConsumer<UUID, SocketChannel> onProven;
    private final BiConsumer<UUID, String> onLoss;
    private final Map<UUID, Dial> dials = new HashMap<>();

    /** By whether they are wide. A process that first meets other machines when it has run for a while has both. */
    private final Map<Boolean, Listener> listeners = new HashMap<>();

    /** The peers that have been reported, and whether as linked or as unreachable. */
    private final Map<UUID, Boolean> linked = new HashMap<>();

    /** Sentinels, and calls that crossed one of this process's own. Each closes itself when the other side hangs up. */
    private final Set<SocketChannel> kept = new HashSet<>();

    private boolean busy;

    Switchboard(
            Endpoint endpoint,
            Network network,
            BiConsumer<UUID, SocketChannel> onProven,
            BiConsumer<UUID, String> onLoss) {
        this.endpoint = endpoint;
        this.network = network;
        this.caller = new Call.Caller(endpoint.id(), endpoint::register, network);
        this.onProven = onProven;
        this.onLoss = onLoss;
    }

    Addresses addresses(boolean wide) throws IOException {
        Listener listener = listeners.getOrDefault(true, listeners.get(wide));
        if (listener == null) {
            listener = new Listener(endpoint, network, wide, () -> busy = true, this::admit);
            listeners.put(wide, listener);
        }
        return listener.addresses();
    }

    void dial(Contact peer) {
        dials.put(peer.id(), new Dial(peer));
        busy = true;
    }

    private void admit(UUID peer, Greeting greeting, Handshake handshake) {
        Dial own = dials.get(peer);
        boolean ownStays = own != null && own.call != null && endpoint.id().compareTo(peer) < 0;
        try {
            if (handshake.purpose() == Call.WATCH) {
                greeting.send(handshake.welcome());
                watch(peer, greeting.socket);
            } else if (!linked.getOrDefault(peer, true)) {
                greeting.close();
            } else if (ownStays || linked.containsKey(peer)) {
                greeting.expect(1, unused -> greeting.close()); // until it hangs up
                keep(greeting.socket);
            } else {
                network.keepAlive(greeting.socket);
                greeting.send(handshake.welcome());
                if (own != null) {
                    own.hangUp();
                }
                proven(peer, greeting.socket);
            }
        } catch (IOException e) {
            greeting.close(); // it has gone, and whoever needs it will find that out by dialing
        }
    }

    private void watch(UUID peer, SocketChannel socket) throws IOException {
        keep(socket);
        Sentinel.post(caller.selection(), network, socket, why -> lose(peer, why));
    }

    private void lose(UUID peer, String why) {
        Dial dial = dials.get(peer);
        if (dial != null && dial.call != null) {
            dial.sever(why);
        } else {
            onLoss.accept(peer, why);
        }
    }

    private void keep(SocketChannel socket) {
        kept.removeIf(each -> !each.isOpen());
        kept.add(socket);
    }

    private void proven(UUID peer, SocketChannel socket) {
        dials.remove(peer);
        linked.put(peer, true);
        onProven.accept(peer, socket);
    }

    /** Whether any handshake may be under way. */
    boolean isBusy() {
        return busy;
    }

    boolean hasNews() {
        return busy && dials.values().stream().anyMatch(Dial::hasNews);
    }

    int poll() {
        if (!busy) {
            return 0;
        }
        int events = 0;
        for (Dial dial : List.copyOf(dials.values())) {
            events += dial.advance() ? 1 : 0;
        }
        busy = !dials.isEmpty();
        for (Listener listener : listeners.values()) {
            events += listener.expire();
            busy |= listener.isBusy();
        }
        return events;
    }

    void close() {
        listeners.values().forEach(Listener::close);
        dials.values().forEach(Dial::hangUp);
        dials.clear();
        kept.forEach(Greeting::closeQuietly);
    }

    /** This process's way to one peer. */
    private final class Dial {
        private final Contact peer;
        private final Search search;
        private @Nullable Call sentinel;
        private @Nullable Call call;

        Dial(Contact peer) {
            this.peer = peer;
            this.search = new Search(caller, peer);
        }

        boolean hasNews() {
            return call != null ? call.isOver() : search.hasNews();
        }

        /** Returns whether anything has come of it. */
        boolean advance() {
            if (call == null) {
                sentinel = search.advance();
                return sentinel != null ? callBeside(sentinel) : giveUp(search.failure());
            }
            call.checkDeadline();
            if (call.isProven()) {
                proven(peer.id(), call.socket());
                return true;
            }
            return call.wasUnanswered() ? sever(requireNonNull(call.failure())) : giveUp(call.failure());
        }

        /** The peer may have welcomed the call, and sent frames. */
        boolean sever(String why) {
            endpoint.severed(peer.id(), why);
            return giveUp(why);
        }

        private boolean callBeside(Call found) {
            try {
                watch(peer.id(), found.socket());
                call = new Call(caller, peer, found.address, Call.FRAMES);
                return true;
            } catch (IOException e) {
                return giveUp(e.toString());
            }
        }

        private boolean giveUp(@Nullable String why) {
            if (why != null) {
                hangUp();
                dials.remove(peer.id());
                linked.put(peer.id(), false);
                endpoint.unreachable(peer.id(), why);
            }
            return why != null;
        }

        void hangUp() {
            search.hangUp();
            Stream.of(sentinel, call).filter(Objects::nonNull).forEach(Call::hangUp);
        }
    }
}
