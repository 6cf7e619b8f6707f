package org.mpj.tcp;

import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.mpj.spi.Endpoint;

/** The proven connections of one process, and what they share. Loading this class starts Netty. */
final class Links {
    private final Endpoint endpoint;
    private final Network network;
    private final CallerEventLoop loop;
    private final Chunk.Pool pool = new Chunk.Pool();
    private final List<TcpLink> open = new ArrayList<>();

    Links(Endpoint endpoint, Network network) {
        this.endpoint = endpoint;
        this.network = network;
        this.loop = new CallerEventLoop(endpoint);
    }

    void adopt(UUID peer, SocketChannel socket) {
        TcpLink link = new TcpLink(peer, socket, pool, network);
        open.add(link);
        link.start(loop, endpoint.linked(peer, link), (how, broken) -> {
            open.remove(link);
            if (broken) {
                endpoint.severed(peer, how);
            }
        });
    }

    /** Ends the link to a peer whose machine no longer answers, if there is one. */
    void cut(UUID peer, String why) {
        open.stream().filter(link -> link.peer.equals(peer)).findFirst().ifPresent(link -> link.cut(why));
    }

    /** Asking the selector and then reading takes two system calls. With one connection, the read alone will do. */
    int poll() {
        return open.size() == 1 && !open.get(0).isStalled() ? open.get(0).read() : endpoint.select();
    }

    boolean hasTasks() {
        return loop.hasTasks();
    }

    int runTasks() {
        return loop.runTasks();
    }

    void close() {
        open.forEach(TcpLink::drop);
        open.clear();
        loop.terminate();
    }
}
