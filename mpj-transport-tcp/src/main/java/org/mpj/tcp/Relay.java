package org.mpj.tcp;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;

/**
 * Stands in for processes that others have no route to. Each gets a port here, and a connection to that port is
 * spliced to the process's own listener. The handshake runs from end to end, so the process itself turns strangers away.
 */
public final class Relay {
    private static final int TICK_MILLIS = 100;

    private final Network network;
    private final Selector selector = Selector.open();
    private final Call.Caller caller;
    private final Queue<Front> arrivals = new ConcurrentLinkedQueue<>();

    // Only the thread in run() has these.
    private final Map<Integer, Front> fronts = new HashMap<>();
    private final Set<Front> searching = new HashSet<>();
    private final Set<Splice> splices = new HashSet<>();

    /** The oldest first. */
    private final Set<Splice> unproven = new LinkedHashSet<>();

    private final ByteBuffer transit = ByteBuffer.allocateDirect(Splice.MAX_HELD_BYTES);
    private Consumer<String> log = line -> {};

    /** Makes a relay that does nothing before {@link #run}. */
    public Relay(Network network) throws IOException {
        this.network = network;
        this.caller = new Call.Caller(UUID.randomUUID(), this::register, network);
    }

    /** Opens a port for a rank, in place of any that it had. Returns the contact that leads there. Safe from any thread. */
    public Contact front(int rank, Contact process) throws IOException {
        if (process.address(TcpTransport.NAME).isEmpty()) {
            throw new IOException("it does not use TCP");
        }
        Network.Listening listening = network.listen(true);
        arrivals.add(new Front(rank, process, listening.servers()));
        selector.wakeup();
        return process.via(TcpTransport.NAME, listening.addresses().toBytes());
    }

    /** Forwards until this process ends. Each rank that it cannot reach costs a line of {@code log}. */
    public void run(Consumer<String> log) throws IOException {
        this.log = log;
        while (true) {
            selector.select(Relay::dispatch, TICK_MILLIS);
            while (!arrivals.isEmpty()) {
                arrivals.remove().open();
            }
            for (Front front : List.copyOf(searching)) {
                front.advance();
            }
            unproven.removeIf(splice -> splice.isProven() || !splice.isOpen());
            int excess = unproven.size() - Listener.MAX_UNPROVEN * fronts.size();
            unproven.stream().limit(Math.max(0, excess)).forEach(Splice::abort);
        }
    }

    private static void dispatch(SelectionKey key) {
        if (key.isValid()) { // an earlier handler may have closed its channel
            ((IntConsumer) key.attachment()).accept(key.readyOps());
        }
    }

    private SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return channel.register(selector, interestOps, handler);
    }

    /** A machine has stopped answering. Connections to it that hold unreceipted bytes would not notice for minutes. */
    private void abortAll(InetAddress silent) {
        List.copyOf(splices).stream().filter(splice -> splice.leadsTo(silent)).forEach(Splice::abort);
    }

    /** The port of one rank. Callers wait in the kernel's queue until a way to the rank has been found. */
    private final class Front {
        private final int rank;
        private final Contact process;
        private final List<ServerSocketChannel> servers;
        private @Nullable Search search;
        private @Nullable InetSocketAddress way;

        Front(int rank, Contact process, List<ServerSocketChannel> servers) {
            this.rank = rank;
            this.process = process;
            this.servers = servers;
        }

        void open() throws IOException {
            Front earlier = fronts.put(rank, this);
            if (earlier != null) {
                earlier.close();
            }
            for (ServerSocketChannel server : servers) {
                register(server.configureBlocking(false), SelectionKey.OP_ACCEPT, readyOps -> called(server));
            }
        }

        private void called(ServerSocketChannel server) {
            if (way == null) {
                server.keyFor(selector).interestOps(0);
                if (searching.add(this)) {
                    search = new Search(caller, process);
                }
                return;
            }
            try {
                SocketChannel socket = server.accept();
                if (socket != null) {
                    splice(socket, way);
                }
            } catch (IOException e) {
                throw new UncheckedIOException("cannot forward a connection: " + e.getMessage(), e);
            }
        }

        private void splice(SocketChannel socket, InetSocketAddress target) throws IOException {
            Splice splice = new Splice(socket, target, transit, splices::remove, Relay.this::abortAll);
            splices.add(splice);
            unproven.add(splice);
            splice.start(caller.selection(), network);
        }

        void advance() {
            Call found = requireNonNull(search).advance();
            if (found != null) {
                found.hangUp();
                way = found.address;
                searching.remove(this);
                servers.forEach(server -> server.keyFor(selector).interestOps(SelectionKey.OP_ACCEPT));
            } else if (search.failure() != null) {
                if (!search.wasRefused()) { // as it is when the rank has left
                    log.accept(
                            "the relay cannot reach rank " + rank + " on " + process.host() + ": " + search.failure());
                }
                close();
            }
        }

        private void close() {
            searching.remove(this);
            if (search != null) {
                search.hangUp();
            }
            servers.forEach(Greeting::closeQuietly);
        }
    }
}
