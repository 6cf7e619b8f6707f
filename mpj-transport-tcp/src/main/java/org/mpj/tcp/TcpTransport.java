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

    private static final int POLLS_PER_SELECT = 16;

    private final Endpoint endpoint;
    private final Switchboard switchboard;
    /** Null until the first connection has been proved. */
    private @Nullable Links links;

    private int polls;

    TcpTransport(Endpoint endpoint) throws IOException {
        this.endpoint = endpoint;
        this.switchboard = new Switchboard(endpoint, this::adopt);
    }

    private void adopt(UUID peer, SocketChannel socket) {
        if (links == null) {
            links = new Links(endpoint);
        }
        links.adopt(peer, socket);
    }

    @Override
    public byte[] address() {
        return switchboard.address();
    }

    @Override
    public void connect(Contact peer) {
        switchboard.dial(peer);
    }

    @Override
    public int poll() {
        // Asking the selector and then reading takes two system calls. With one connection, the read alone will do.
        TcpLink only = links == null || switchboard.isBusy() ? null : links.only();
        int work = only != null && ++polls % POLLS_PER_SELECT != 0 ? only.read() : endpoint.select();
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
