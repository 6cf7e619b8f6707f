package org.mpj.tcp;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;

/** One process's listener and connections. */
final class TcpTransport implements Transport {

    static final String NAME = "tcp";

    private final Endpoint endpoint;
    private final Network network;
    private final Switchboard switchboard;
    /** Null until the first connection has been proved. */
    private @Nullable Links links;

    TcpTransport(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.network = new Network(endpoint.settings());
        this.switchboard = new Switchboard(endpoint, network, this::adopt, this::cut);
    }

    private void adopt(UUID peer, SocketChannel socket) {
        if (links == null) {
            links = new Links(endpoint, network);
        }
        links.adopt(peer, socket);
    }

    private void cut(UUID peer, String why) {
        if (links != null) {
            links.cut(peer, why);
        }
    }

    @Override
    public byte[] address(boolean wide) throws IOException {
        return switchboard.addresses(wide).toBytes();
    }

    @Override
    public void connect(Contact peer) {
        switchboard.dial(peer);
    }

    @Override
    public int poll() {
        // A new caller is noticed when the engine selects, which it does every few milliseconds.
        int work = switchboard.isBusy() ? endpoint.select() : links == null ? 0 : links.poll();
        return work + switchboard.poll() + (links == null ? 0 : links.runTasks());
    }

    @Override
    public boolean readyToSleep() {
        return !switchboard.hasNews() && (links == null || !links.hasTasks());
    }

    @Override
    public void close() {
        switchboard.close();
        if (links != null) {
            links.close();
        }
    }
}
