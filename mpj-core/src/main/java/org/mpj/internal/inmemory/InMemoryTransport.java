package org.mpj.internal.inmemory;

import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;

/** One rank's inbox. Other ranks put events in it, and a poll runs them. */
final class InMemoryTransport implements Transport {
    private static final int EVENTS_PER_POLL = 64;

    interface Event {
        void run();
    }

    /** Guarded by the network. */
    final Map<UUID, InMemoryLink> links = new HashMap<>();

    private final InMemoryNetwork network;
    private final Endpoint endpoint;
    private final Queue<Event> inbox = new ConcurrentLinkedQueue<>();

    InMemoryTransport(InMemoryNetwork network, Endpoint endpoint) {
        this.network = network;
        this.endpoint = endpoint;
    }

    UUID id() {
        return endpoint.id();
    }

    /** Safe from any thread. */
    void post(Event event) {
        inbox.add(event);
        endpoint.wakeUp();
    }

    void adopt(UUID peer, InMemoryLink link) {
        links.put(peer, link);
        post(() -> link.deliverTo(endpoint.linked(peer, link)));
    }

    @Override
    public byte[] address(boolean wide) {
        return new byte[0];
    }

    @Override
    public void connect(Contact peer) {
        if (!network.link(this, peer.id())) {
            post(() -> endpoint.unreachable(peer.id(), "it is no longer in the job"));
        }
    }

    @Override
    public int poll() {
        int events = 0;
        for (Event event; events < EVENTS_PER_POLL && (event = inbox.poll()) != null; events++) {
            event.run();
        }
        return events;
    }

    @Override
    public boolean readyToSleep() {
        return inbox.isEmpty();
    }

    @Override
    public void close() {
        network.close(this);
        inbox.clear();
    }
}
