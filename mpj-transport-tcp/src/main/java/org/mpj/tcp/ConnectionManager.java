package org.mpj.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.net.Addresses;
import org.mpj.net.ChannelRegistry;
import org.mpj.net.Credentials;
import org.mpj.net.Dialer;
import org.mpj.net.Hello;
import org.mpj.net.Listener;
import org.mpj.net.Network;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.slf4j.LoggerFactory;

/**
 * Gets two connections for each peer. The dialer races the peer's addresses, and keeps the winner idle as the {@link KeepAlive}.
 * The listener gives that connection a number. The dialer then calls the same address for the frames, and repeats the number.
 *
 * <p>When two processes call each other at once, the call of the one with the lower id stays. The other welcomes that
 * call and hangs up its own, which the lower has left unanswered meanwhile.
 */
final class ConnectionManager {

    private final TcpTransport transport;
    private final Endpoint endpoint;
    private final Network network;
    private final ChannelRegistry registry;
    private final Map<UUID, PendingConnection> dials = new HashMap<>();

    /** A process that first meets other machines when it has run for a while has two. */
    private final List<Listener> listeners = new ArrayList<>();

    private @Nullable Addresses addresses;
    private boolean multiHost;

    private final Set<UUID> linked = new HashSet<>();
    private final Set<UUID> unreachable = new HashSet<>();

    private final Map<Long, KeepAlive> keepAlives = new HashMap<>();
    private long lastNumber;

    /** Calls that crossed one of this process's own. */
    private final List<Listener.Incoming> crossedConnections = new ArrayList<>();

    ConnectionManager(TcpTransport transport) {
        this.transport = transport;
        this.endpoint = transport.endpoint;
        this.network = transport.network;
        this.registry = endpoint::register;
    }

    Addresses addresses(boolean forOtherHosts) throws IOException {
        if (addresses == null || (forOtherHosts && !multiHost)) {
            Network.Listening listening = network.listen(forOtherHosts);
            listeners.add(new Listener(
                    registry,
                    listening.servers(),
                    new Credentials(endpoint.id(), endpoint.secret(), network.plaintext()),
                    this::admit,
                    line -> LoggerFactory.getLogger(Listener.class).warn("{}", line)));
            addresses = listening.addresses();
            multiHost = forOtherHosts;
            DebugLog.log(TcpTransport.class, "listening at {}", addresses);
        }
        return addresses;
    }

    void dial(Contact peer) {
        dials.put(peer.id(), new PendingConnection(peer));
    }

    private void admit(Listener.Incoming caller) throws IOException {
        Hello hello = caller.hello();
        UUID peer = hello.id();
        PendingConnection own = dials.get(peer);
        KeepAlive keepAlive = keepAlives.get(hello.number());
        network.configure(caller.socket());
        if (hello.isFirstConnection()) {
            addKeepAlive(caller.socket());
            caller.welcome(hello.reply(lastNumber));
        } else if (unreachable.contains(peer) || keepAlive == null || !keepAlive.isOpen()) {
            caller.close();
        } else if (linked.contains(peer)
                || (own != null && own.keepAlive != null && endpoint.id().compareTo(peer) < 0)) {
            crossedConnections.removeIf(each -> !each.socket().isOpen());
            crossedConnections.add(caller);
        } else {
            caller.welcome(hello.reply(0));
            keepAlive.reportTo(why -> transport.cut(peer, why));
            if (own != null) {
                own.cancel();
            }
            link(peer, caller.socket(), hello, false);
        }
    }

    /** Registers the connection under the next number. */
    private KeepAlive addKeepAlive(SocketChannel socket) throws IOException {
        KeepAlive keepAlive = new KeepAlive(registry, network, socket);
        keepAlives.values().removeIf(each -> !each.isOpen());
        keepAlives.put(++lastNumber, keepAlive);
        return keepAlive;
    }

    private void link(UUID peer, SocketChannel socket, Hello theirs, boolean dialed) {
        dials.remove(peer);
        linked.add(peer);
        transport.add(peer, socket, theirs, dialed);
    }

    /** Whether any handshake is under way. */
    boolean isBusy() {
        for (int i = 0; i < listeners.size(); i++) {
            if (listeners.get(i).isBusy()) {
                return true;
            }
        }
        return !dials.isEmpty();
    }

    /** Whether {@link #poll()} has something to report. */
    boolean hasResult() {
        return !dials.isEmpty() && dials.values().stream().anyMatch(PendingConnection::hasResult);
    }

    int poll() {
        int events = 0;
        for (PendingConnection dial : List.copyOf(dials.values())) {
            events += dial.advance() ? 1 : 0;
        }
        for (Listener listener : listeners) {
            events += listener.expire();
        }
        return events;
    }

    void close() {
        listeners.forEach(Listener::close);
        dials.values().forEach(PendingConnection::cancel);
        dials.clear();
        keepAlives.values().forEach(KeepAlive::close);
        crossedConnections.forEach(Listener.Incoming::close);
    }

    /** This process's calls to one peer. */
    private final class PendingConnection {
        private final Contact peer;

        /** Null before the first poll. */
        private @Nullable Dialer dialer;

        /** Null while the dialer is calling for it. */
        private @Nullable KeepAlive keepAlive;

        PendingConnection(Contact peer) {
            this.peer = peer;
        }

        boolean hasResult() {
            return dialer == null || dialer.hasResult();
        }

        /** Returns whether anything has come of it. */
        boolean advance() {
            try {
                if (dialer == null) {
                    startDialer(
                            network.candidates(Addresses.of(peer)),
                            Hello.of(endpoint.id(), 0, network.plaintext(), false));
                    return true;
                }
                Dialer.Connected connected = dialer.advance();
                String failure = connected == null ? dialer.failure() : null;
                if (failure != null) {
                    fail(failure, keepAlive != null && dialer.failedWith(Dialer.Failure.NO_ANSWER));
                } else if (connected != null && keepAlive == null) {
                    keepAlive = addKeepAlive(connected.socket());
                    keepAlive.reportTo(this::cut);
                    startDialer(
                            List.of(connected.address()),
                            network.hello(endpoint.id(), connected.welcome().number(), Addresses.of(peer)));
                } else if (connected != null) {
                    link(peer.id(), connected.socket(), connected.welcome(), true);
                }
                return connected != null || failure != null;
            } catch (IOException e) {
                fail(String.valueOf(e.getMessage()), false);
                return true;
            }
        }

        private void startDialer(List<InetSocketAddress> at, Hello hello) {
            dialer = new Dialer(
                    registry, network, new Credentials(peer.id(), peer.secret(), network.plaintext()), at, hello);
        }

        private void cut(String why) {
            if (dials.containsKey(peer.id())) {
                fail(why, true);
            } else {
                transport.cut(peer.id(), why);
            }
        }

        /** @param severed whether the peer may have welcomed the call, and sent frames */
        private void fail(String why, boolean severed) {
            cancel();
            dials.remove(peer.id());
            unreachable.add(peer.id());
            if (severed) {
                endpoint.severed(peer.id(), why);
            }
            endpoint.unreachable(peer.id(), why);
        }

        void cancel() {
            if (dialer != null) {
                dialer.cancel();
            }
            if (keepAlive != null) {
                keepAlive.close();
            }
        }
    }
}
