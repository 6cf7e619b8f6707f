package org.mpj.internal.engine;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntConsumer;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** A rank's open transports, and the {@link Endpoint} that they see. */
final class Transports implements Endpoint {
    private final Engine engine;
    private final UUID id = UUID.randomUUID();
    private final String host;
    private final Secret secret;
    private final Settings settings;
    private final List<String> names = new ArrayList<>();
    private Transport[] open = {};

    Transports(Engine engine, String host, Secret secret, Settings settings) {
        this.engine = engine;
        this.host = host;
        this.secret = secret;
        this.settings = settings;
    }

    /** Opens the transports, the preferred one first, and returns how to reach this process on them. */
    Contact open(List<TransportProvider> providers) throws IOException {
        Map<String, byte[]> addresses = new HashMap<>();
        for (TransportProvider provider : providers) {
            Transport transport = provider.open(this);
            open = Arrays.copyOf(open, open.length + 1);
            open[open.length - 1] = transport;
            names.add(provider.name());
            addresses.put(provider.name(), transport.address());
        }
        return new Contact(id, host, secret, addresses);
    }

    /** Starts to connect on the first transport that reaches the peer. Returns false if none does. */
    boolean connect(Contact peer) {
        for (int i = 0; i < open.length; i++) {
            if (peer.address(names.get(i)).isPresent() && open[i].reaches(peer)) {
                open[i].connect(peer);
                return true;
            }
        }
        return false;
    }

    int poll() {
        int work = 0;
        for (Transport transport : open) {
            work += transport.poll();
        }
        return work;
    }

    boolean readyToSleep() {
        for (Transport transport : open) {
            if (!transport.readyToSleep()) {
                return false;
            }
        }
        return true;
    }

    void close() {
        Transport[] closing = open;
        open = new Transport[0];
        for (Transport transport : closing) {
            transport.close();
        }
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public Secret secret() {
        return secret;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Link.Receiver linked(UUID peer, Link link) {
        return engine.peer(peer).linked(link);
    }

    @Override
    public void unreachable(UUID peer, String why) {
        engine.peer(peer).lost("has left, died or cannot be reached: " + why);
    }

    @Override
    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return engine.progress.sleeper.register(channel, interestOps, handler);
    }

    @Override
    public int select() {
        return engine.progress.sleeper.selectNow();
    }

    @Override
    public void wakeUp() {
        engine.progress.sleeper.wakeUp();
    }

    @Override
    public boolean holdsProgressLock() {
        return engine.progress.isHeldByCurrentThread();
    }
}
