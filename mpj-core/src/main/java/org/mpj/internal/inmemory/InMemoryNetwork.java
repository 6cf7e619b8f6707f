package org.mpj.internal.inmemory;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** Connects the ranks of one in-process job. */
public final class InMemoryNetwork implements TransportProvider {
    /** The property with the seed that shakes the deliveries. */
    public static final String SHAKE = "mpj.shake";

    private final long originNanos = System.nanoTime();
    private final Map<UUID, InMemoryTransport> open = new HashMap<>();

    @Override
    public String name() {
        return "memory";
    }

    @Override
    public synchronized Transport open(Endpoint endpoint) {
        InMemoryTransport transport = new InMemoryTransport(this, endpoint);
        open.put(endpoint.id(), transport);
        return transport;
    }

    long now() {
        return System.nanoTime() - originNanos;
    }

    /** Links two ranks, unless the other has done so first. Returns false if it has closed without that. */
    synchronized boolean link(InMemoryTransport dialer, UUID peer) {
        if (dialer.links.containsKey(peer)) {
            return true;
        }
        InMemoryTransport other = open.get(peer);
        if (other == null) {
            return false;
        }
        InMemoryLink near = new InMemoryLink(dialer, other);
        // The dialer learns first. It cannot poll before this returns, so neither side gets a frame before its link.
        dialer.adopt(peer, near);
        other.adopt(dialer.id(), near.far);
        return true;
    }

    synchronized void close(InMemoryTransport transport) {
        open.remove(transport.id());
        transport.links.values().forEach(InMemoryLink::drop);
    }
}
