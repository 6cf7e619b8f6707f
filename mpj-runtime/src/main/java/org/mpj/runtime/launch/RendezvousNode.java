package org.mpj.runtime.launch;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ProtocolException;
import java.security.Security;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.Durations;
import org.mpj.net.Addresses;
import org.mpj.net.Network;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.PortConnector;
import org.mpj.runtime.control.PortListener;
import org.mpj.spi.Secret;

/**
 * One of the launchers of {@code mpjrun --nodes}. All are clients of one {@link RendezvousServer}, which runs inside node 0. They
 * know its address and its key beforehand.
 *
 * @param server a name that may not resolve yet, and a port
 * @param joinLimit how long this node waits for the server, and then for the other nodes
 */
public record RendezvousNode(int number, int nodes, InetSocketAddress server, Secret key, Duration joinLimit) {
    private static final int RETRY_MILLIS = 250;

    /** Starts the server if this is node 0. The client connects once it joins. */
    public RendezvousClient start(Network network, Consumer<String> log) throws IOException {
        // A name may appear, or move to another host, at any time.
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        Security.setProperty("networkaddress.cache.ttl", "0");
        CompletableFuture<Outcome> ownServer = number == 0 ? serve(network, log) : null;
        return new RendezvousClient(
                new JobMessage.Register(number, nodes, joinLimit.toSeconds(), List.of()),
                onDelay -> connect(network, ownServer, onDelay),
                key,
                network,
                false,
                ownServer);
    }

    /** Node 0 calls the server by its name too, and so meets any second node 0. */
    private ControlConnection connect(
            Network network, @Nullable CompletableFuture<Outcome> ownServer, Consumer<String> onDelay)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        String target = "node 0 at " + server.getHostString() + ":" + server.getPort();
        while (true) {
            Duration left = joinLimit.minusNanos(System.nanoTime() - start);
            try {
                return PortConnector.connect(
                        resolve(network), key, network, Collections.min(List.of(left, network.silence())));
            } catch (IOException e) {
                String cause = e.getMessage()
                        + (number == 0 ? "; this is node 0, so that address must lead to this host" : "");
                if (ownServer != null && ownServer.isDone()) {
                    throw new IOException(ownServer.join().message() + "; cannot reach " + target + ": " + cause, e);
                } else if (e instanceof ProtocolException) {
                    throw new IOException(
                            "cannot join " + target + "; the nodes need the same secret, version and --plaintext: "
                                    + e.getMessage(),
                            e);
                } else if (left.isNegative()) {
                    throw new IOException(
                            target + " did not answer within " + Durations.show(joinLimit) + " (--join-timeout): "
                                    + cause,
                            e);
                }
                onDelay.accept(target + ": " + cause);
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private CompletableFuture<Outcome> serve(Network network, Consumer<String> log) throws IOException {
        Network.Listening listening;
        try {
            listening = network.listen(true, server.getPort());
        } catch (BindException e) {
            throw new IOException(
                    "node 0 cannot listen on port " + server.getPort() + ": " + e.getMessage()
                            + "; another node 0, or another program, may have it",
                    e);
        }
        RendezvousServer started =
                new RendezvousServer(nodes, true, new PortListener(network, listening, key, log), network, log);
        CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        Daemons.start("mpj-server", () -> {
            try {
                outcome.complete(started.run(joinLimit));
            } finally {
                outcome.complete(new Outcome(1, "the server of node 0 has failed"));
            }
        });
        return outcome;
    }

    /** On the server's own host it is called on loopback, where traffic is plain. A name may also have an address that every host has. */
    private Addresses resolve(Network network) throws IOException {
        InetAddress[] all = InetAddress.getAllByName(server.getHostString());
        List<InetSocketAddress> remote = new ArrayList<>();
        for (InetAddress address : all) {
            if (!address.isLoopbackAddress()
                    && !address.isAnyLocalAddress()
                    && NetworkInterface.getByInetAddress(address) == null) {
                remote.add(new InetSocketAddress(address, server.getPort()));
            }
        }
        return remote.isEmpty() || (number == 0 && remote.size() < all.length)
                ? new Addresses(
                        List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.getPort())),
                        network.loopbackId(),
                        false)
                : new Addresses(remote, "unknown", false);
    }
}
