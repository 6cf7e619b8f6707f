package org.mpj.internal.inmemory;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;

/** One rank's inbox. Other ranks put events in it, and a poll runs them. */
final class InMemoryTransport implements Transport {
    private static final int EVENTS_PER_POLL = 64;

    interface Event {
        void run();
    }

    private record Delayed(long due, long order, Event event) {}

    /** Guarded by the network. */
    final Map<UUID, InMemoryLink> links = new HashMap<>();

    private final InMemoryNetwork network;
    private final Endpoint endpoint;
    private final Queue<Event> inbox = new ConcurrentLinkedQueue<>();

    /** Those that a shaken network holds up. They come after the inbox, which has the start of their link. */
    private final Queue<Delayed> delayed = new PriorityBlockingQueue<>(
            1, Comparator.comparingLong(Delayed::due).thenComparingLong(Delayed::order));

    private final AtomicLong posted = new AtomicLong();
    private final OptionalLong seed;

    /** The same in every run: that of the rank's thread. */
    private final String name = Thread.currentThread().getName();

    InMemoryTransport(InMemoryNetwork network, Endpoint endpoint) {
        this.network = network;
        this.endpoint = endpoint;
        this.seed = endpoint.settings().text(InMemoryNetwork.SHAKE).isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(endpoint.settings().number(InMemoryNetwork.SHAKE, 0, Long.MIN_VALUE, Long.MAX_VALUE));
    }

    UUID id() {
        return endpoint.id();
    }

    /** Safe from any thread. */
    void post(Event event) {
        inbox.add(event);
        endpoint.wakeUp();
    }

    /** Posts an event that travels on a link. */
    void post(LinkDelays delays, Event event) {
        if (delays.areNone()) {
            post(event);
        } else {
            delayed.add(new Delayed(delays.due(network.now()), posted.getAndIncrement(), event));
            endpoint.wakeUp();
        }
    }

    LinkDelays delaysTo(InMemoryTransport other) {
        return new LinkDelays(
                seed.isEmpty()
                        ? null
                        : new SplittableRandom(new SplittableRandom(seed.getAsLong()).nextLong()
                                + (name + ">" + other.name).hashCode()));
    }

    void adopt(UUID peer, InMemoryLink link) {
        links.put(peer, link);
        post(() -> link.deliverTo(endpoint.linked(peer, link)));
    }

    @Override
    public byte[] address(boolean multiHost) {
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
        for (Event event; events < EVENTS_PER_POLL && (event = next()) != null; events++) {
            event.run();
        }
        return events;
    }

    private @Nullable Event next() {
        Delayed first = seed.isEmpty() ? null : delayed.peek();
        Event event = inbox.poll();
        // The inbox is read second: if this event is there to see, so is the start of its link.
        return event == null && first != null && first.due <= network.now() && delayed.remove(first)
                ? first.event
                : event;
    }

    @Override
    public boolean readyToSleep() {
        return inbox.isEmpty() && (seed.isEmpty() || delayed.isEmpty());
    }

    @Override
    public void close() {
        network.close(this);
        inbox.clear();
        delayed.clear();
    }
}
