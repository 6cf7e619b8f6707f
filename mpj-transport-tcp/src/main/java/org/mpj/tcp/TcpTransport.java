package org.mpj.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.net.Hello;
import org.mpj.net.Network;
import org.mpj.net.Sockets;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;

/** One process's links, and what they share. */
final class TcpTransport implements Transport {
    private static final long DEADLINE_CHECK_NANOS = 1_000_000_000;

    final Endpoint endpoint;
    final Network network;
    final Chunk.Pool chunks = new Chunk.Pool();

    private final ConnectionManager connections;
    private final List<TcpLink> links = new ArrayList<>();

    /** Null until a link leaves the host. */
    private @Nullable ThreadlessEventLoop loop;

    private long lastCheckNanos = System.nanoTime();

    TcpTransport(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.network = new Network(endpoint.settings());
        this.connections = new ConnectionManager(this);
    }

    /** Makes a link of a connection whose handshake has passed. */
    void add(UUID peer, SocketChannel socket, Hello theirs, boolean dialed) {
        boolean local = !theirs.withTls() && socket.socket().getInetAddress().isLoopbackAddress();
        DebugLog.log(
                TcpTransport.class,
                "{} link with {}",
                theirs.withTls() ? "encrypted" : "plain",
                socket.socket().getRemoteSocketAddress());
        TcpLink link = local ? new LoopbackLink(this, peer, socket) : new NettyLink(this, peer, socket, theirs, dialed);
        links.add(link);
        try {
            link.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void remove(TcpLink link) {
        links.remove(link);
    }

    /** Ends the link to a peer that the network has cut off, if there is one. */
    void cut(UUID peer, String why) {
        links.stream().filter(link -> link.peer.equals(peer)).findFirst().ifPresent(link -> link.cut(why));
    }

    /** The first call starts Netty. */
    ThreadlessEventLoop eventLoop() {
        if (loop == null) {
            loop = new ThreadlessEventLoop(endpoint);
        }
        return loop;
    }

    @Override
    public byte[] address(boolean multiHost) throws IOException {
        return connections.addresses(multiHost).toBytes();
    }

    @Override
    public void connect(Contact peer) {
        connections.dial(peer);
    }

    /** A new caller is noticed when the engine selects, which it does every few milliseconds. */
    @Override
    public int poll() {
        int work = 0;
        if (connections.isBusy()) {
            work = endpoint.select() + connections.poll();
        } else if (links.size() == 1 && !links.get(0).isStalled()) {
            work = links.get(0).read(); // one system call, where asking the selector first takes two
        } else if (!links.isEmpty()) {
            work = endpoint.select();
        }
        return loop == null ? work : work + pollPipelines(loop);
    }

    private int pollPipelines(ThreadlessEventLoop pipelines) {
        if (System.nanoTime() - lastCheckNanos > DEADLINE_CHECK_NANOS) {
            lastCheckNanos = System.nanoTime();
            links.forEach(TcpLink::checkDeadlines);
        }
        return pipelines.runTasks();
    }

    @Override
    public boolean readyToSleep() {
        return !connections.hasResult() && (loop == null || !loop.hasTasks());
    }

    @Override
    public void close() {
        connections.close();
        links.forEach(link -> Sockets.close(link.socket));
        links.clear();
        loop = null;
    }
}
