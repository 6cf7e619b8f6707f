package com.example.unix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Transport;

/**
 * A socket for each direction between two ranks, so it does not matter who calls first. The first frame on a socket is
 * the caller's address, which names it. The listener lies in a folder that only this user may enter.
 */
final class UnixTransport implements Transport {
    private record Pair(Writer out, Link.Receiver in) {}

    private final Endpoint endpoint;
    private final Path address;
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Queue<Path> toCall = new ArrayDeque<>();
    private final Map<Path, Pair> pairs = new HashMap<>();
    private final List<SocketChannel> sockets = new ArrayList<>();

    UnixTransport(Endpoint endpoint) throws IOException {
        this.endpoint = endpoint;
        this.address = Files.createTempDirectory("unix").resolve(endpoint.id().toString());
        listener.bind(UnixDomainSocketAddress.of(address)).configureBlocking(false);
        endpoint.register(listener, SelectionKey.OP_ACCEPT, ready -> accept());
    }

    @Override
    public byte[] address(boolean multiHost) {
        return address.toString().getBytes(UTF_8);
    }

    @Override
    public void connect(Contact peer) {
        toCall.add(Path.of(new String(peer.address("unix").orElseThrow(), UTF_8)));
    }

    @Override
    public int poll() {
        int work = toCall.size();
        while (!toCall.isEmpty()) {
            link(toCall.remove());
        }
        return work + endpoint.select();
    }

    @Override
    public boolean readyToSleep() {
        return toCall.isEmpty();
    }

    @Override
    public void close() {
        try {
            listener.close();
            for (SocketChannel socket : sockets) {
                socket.close();
            }
            Files.delete(address);
            Files.delete(address.getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Calls a peer, unless that has been done. Returns where its frames go, or null if it is gone. */
    private Link.Receiver link(Path peer) {
        UUID id = UUID.fromString(peer.getFileName().toString());
        if (!pairs.containsKey(peer)) {
            try {
                SocketChannel socket = SocketChannel.open(UnixDomainSocketAddress.of(peer));
                sockets.add(socket);
                Writer out = new Writer(socket, endpoint, address(false));
                pairs.put(peer, new Pair(out, endpoint.linked(id, out)));
            } catch (IOException e) {
                endpoint.unreachable(id, e.toString());
                return null;
            }
        }
        return pairs.get(peer).in();
    }

    private void accept() {
        try {
            SocketChannel socket = listener.accept();
            sockets.add(socket);
            Reader reader =
                    new Reader(socket, this::link, peer -> pairs.get(peer).out().shutdown());
            endpoint.register(socket.configureBlocking(false), SelectionKey.OP_READ, ready -> reader.read());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
