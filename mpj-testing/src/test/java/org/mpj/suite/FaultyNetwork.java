package org.mpj.suite;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** The in-memory transport, with a fault between the ranks on two hosts. */
final class FaultyNetwork implements TransportProvider {
    private static final String CUT = "the test has cut the link";

    private final TransportProvider real = Wire.MEMORY.newProvider();
    private final Map<UUID, Endpoint> endpoints = new ConcurrentHashMap<>();
    private final Set<String> hosts;
    private final AtomicInteger heldFrames = new AtomicInteger();
    private volatile String deafHost = "";
    private volatile boolean cut;

    FaultyNetwork(String oneHost, String otherHost) {
        this.hosts = Set.of(oneHost, otherHost);
    }

    /** Until {@link #release()}, the end on this host hears nothing of the link, of its frames or of its end. */
    void holdAt(String host) {
        deafHost = host;
    }

    void release() {
        deafHost = "";
        endpoints.values().forEach(Endpoint::wakeUp);
    }

    /** Those that have come to that end while it heard nothing, and that it has not had yet. */
    int heldFrames() {
        return heldFrames.get();
    }

    /** Both ends find the link broken. It must exist already. */
    void cut() {
        cut = true;
        endpoints.values().forEach(Endpoint::wakeUp);
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public Transport open(Endpoint endpoint) throws IOException {
        endpoints.put(endpoint.id(), endpoint);
        return new End(endpoint);
    }

    private final class End implements Transport, Link.Receiver {
        private final Endpoint endpoint;
        private final Transport transport;
        private final Queue<Runnable> events = new ArrayDeque<>();
        private UUID peer;
        private Link.Receiver receiver;
        private boolean broken;

        End(Endpoint endpoint) throws IOException {
            this.endpoint = endpoint;
            this.transport = real.open((Endpoint) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Endpoint.class},
                    (proxy, method, arguments) -> method.getName().equals("linked")
                            ? linked((UUID) arguments[0], (Link) arguments[1])
                            : method.invoke(endpoint, arguments)));
        }

        private Link.Receiver linked(UUID other, Link link) {
            if (!hosts.containsAll(List.of(endpoint.host(), endpoints.get(other).host()))) {
                return endpoint.linked(other, link);
            }
            peer = other;
            events.add(() -> receiver = endpoint.linked(other, link));
            return this;
        }

        @Override
        public void frame(ByteBuffer buffer, int index, int bytes) {
            ByteBuffer copy = ByteBuffer.allocate(bytes).order(buffer.order()).put(0, buffer, index, bytes);
            int held = isDeaf() ? 1 : 0;
            heldFrames.addAndGet(held);
            events.add(() -> {
                heldFrames.addAndGet(-held);
                try {
                    receiver.frame(copy, 0, bytes);
                } catch (ProtocolException e) {
                    throw new AssertionError(e);
                }
            });
        }

        @Override
        public void ended(String how) {
            events.add(() -> receiver.ended(how));
        }

        @Override
        public int poll() {
            int work = transport.poll();
            for (; hasWork(); work++) {
                if (cut) {
                    broken = true;
                    endpoint.severed(peer, CUT);
                    receiver.ended(CUT);
                } else {
                    events.remove().run();
                }
            }
            return work;
        }

        private boolean isDeaf() {
            return endpoint.host().equals(deafHost);
        }

        private boolean hasWork() {
            return !broken && (cut ? receiver != null : !isDeaf() && !events.isEmpty());
        }

        @Override
        public boolean readyToSleep() {
            return transport.readyToSleep() && !hasWork();
        }

        @Override
        public byte[] address(boolean multiHost) throws IOException {
            return transport.address(multiHost);
        }

        @Override
        public void connect(Contact contact) {
            transport.connect(contact);
        }

        @Override
        public void close() {
            transport.close();
        }
    }
}
