package org.mpj.runtime.relay;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.net.Addresses;
import org.mpj.net.Credentials;
import org.mpj.net.Dialer;
import org.mpj.net.Listener;
import org.mpj.net.Network;
import org.mpj.net.SelectorLoop;
import org.mpj.spi.Contact;

/**
 * Listens for ranks that others have no route to, on one port for each. It admits a caller with that rank's key, dials the rank
 * with the caller's hello, passes the rank's welcome back, and then splices the two connections. The hellos name the two ranks' own
 * certificates, so TLS runs from end to end.
 */
public final class Relay {
    private final Network network;
    private final SelectorLoop loop = new SelectorLoop();
    private final Queue<RankPort> added = new ConcurrentLinkedQueue<>();

    // Only the thread in run() has these.
    private final Map<Integer, RankPort> ports = new HashMap<>();
    private final Set<Forward> dialing = new HashSet<>();
    private final ByteBuffer copyBuffer = ByteBuffer.allocateDirect(Splice.MAX_HELD_BYTES);
    private Consumer<String> log = line -> {};

    /** Makes a relay that does nothing before {@link #run}. */
    public Relay(Network network) throws IOException {
        this.network = network;
    }

    /** Opens a port for a rank, in place of any that it had. Returns the contact that leads there. Safe from any thread. */
    public Contact open(int rank, Contact process) throws IOException {
        if (process.address(Addresses.TRANSPORT).isEmpty()) {
            throw new IOException("it does not use TCP");
        }
        Network.Listening listening = network.listen(true);
        added.add(new RankPort(rank, process, listening.servers()));
        loop.wakeUp();
        Addresses own = listening.addresses();
        return process.via(Addresses.TRANSPORT, new Addresses(own.sockets(), own.loopbackId(), true).toBytes());
    }

    /** Forwards until this process ends. Each stranger, and each rank that it cannot reach, costs a line of {@code log}. */
    public void run(Consumer<String> log) throws IOException {
        this.log = log;
        while (true) {
            loop.runOnce();
            while (!added.isEmpty()) {
                added.remove().listen();
            }
            ports.values().forEach(port -> requireNonNull(port.listener).expire());
            dialing.removeIf(Forward::advance);
        }
    }

    private final class RankPort {
        final int rank;
        final Contact process;
        final Credentials credentials;
        final List<ServerSocketChannel> servers;

        @Nullable
        Listener listener;

        /** The address that has worked. A rank's connection for frames must take the path that its keep-alive connection probes. */
        @Nullable
        InetSocketAddress address;

        RankPort(int rank, Contact process, List<ServerSocketChannel> servers) {
            this.rank = rank;
            this.process = process;
            this.credentials = new Credentials(process.id(), process.secret(), network.plaintext());
            this.servers = servers;
        }

        void listen() throws IOException {
            listener = new Listener(loop, servers, credentials, this::forward, log);
            RankPort earlier = ports.put(rank, this);
            if (earlier != null) {
                earlier.close();
            }
        }

        private void forward(Listener.Incoming caller) throws IOException {
            try {
                List<InetSocketAddress> candidates =
                        address != null ? List.of(address) : network.candidates(Addresses.of(process));
                dialing.add(
                        new Forward(this, caller, new Dialer(loop, network, credentials, candidates, caller.hello())));
            } catch (IOException e) {
                logUnreachable(e.getMessage());
                throw e;
            }
        }

        void logUnreachable(@Nullable String why) {
            log.accept("the relay cannot reach rank " + rank + " on " + process.host() + ": " + why);
        }

        void close() {
            requireNonNull(listener).close();
        }
    }

    /** A caller that waits while the relay dials its rank. */
    private final class Forward {
        private final RankPort port;
        private final Listener.Incoming caller;
        private final Dialer dialer;

        Forward(RankPort port, Listener.Incoming caller, Dialer dialer) {
            this.port = port;
            this.caller = caller;
            this.dialer = dialer;
        }

        /** Returns whether it is over. */
        boolean advance() {
            boolean forFrames = !caller.hello().isFirstConnection();
            if (forFrames
                    && !caller.socket().isOpen()) { // any other caller has only dialed again, and needs the outcome
                dialer.cancel();
                return true;
            }
            Dialer.Connected connected = dialer.advance();
            String failure = connected == null ? dialer.failure() : null;
            if (connected != null) {
                port.address = connected.address();
                Splice splice = new Splice(caller.socket(), connected.socket(), copyBuffer, !forFrames);
                try {
                    caller.welcome(connected.welcome());
                    splice.start(loop, network);
                } catch (IOException e) {
                    splice.abort();
                }
            } else if (failure != null) {
                if (!dialer.failedWith(Dialer.Failure.NO_LISTENER)) { // as it is when the rank has left
                    port.logUnreachable(failure);
                }
                caller.close();
                if (!forFrames
                        && (dialer.failedWith(Dialer.Failure.NO_ANSWER) || dialer.failedWith(Dialer.Failure.OTHER))) {
                    // Callers that are kept waiting dial again. They must all learn that the rank is out of reach.
                    port.close();
                    dialing.stream().filter(other -> other.port.equals(port)).forEach(other -> other.caller.close());
                }
            }
            return connected != null || failure != null;
        }
    }
}
