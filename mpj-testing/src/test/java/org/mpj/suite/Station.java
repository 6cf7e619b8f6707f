package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;

/** A transport with no engine behind it. It records what the transport reports, and checks when it does. */
final class Station implements Endpoint, Link.Receiver, AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(60);

    final Transport transport;
    final List<Link> links = new ArrayList<>();
    final List<byte[]> frames = new ArrayList<>();
    final List<String> endings = new ArrayList<>();
    final List<UUID> severed = new ArrayList<>();
    boolean refusesFrames;

    private final UUID id = UUID.randomUUID();
    private final String name;
    private final Secret secret;
    private final Settings settings;
    private final Selector selector = Selector.open();
    private boolean polling;

    Station(TransportProvider provider, Secret secret, Settings settings) throws IOException {
        this.name = provider.name();
        this.secret = secret;
        this.settings = settings;
        this.transport = provider.open(this);
    }

    Contact contact() throws IOException {
        return new Contact(id, host(), secret, settings, Map.of(name, transport.address(false)));
    }

    Link link() {
        assertThat(links).hasSize(1);
        return links.get(0);
    }

    /** Commits as much of the data as the link takes in one frame, and returns that; null if the link is full. */
    byte[] offer(byte[] data) {
        int length = Math.min(data.length, link().maxFrameBytes());
        ByteBuffer room = link().claim(length);
        if (room == null) {
            return null;
        }
        assertThat(link().maxFrameBytes()).isGreaterThanOrEqualTo(Link.MIN_FRAME_BYTES);
        assertThat(room.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        room.put(room.position(), data, 0, length);
        link().commit();
        return Arrays.copyOf(data, length);
    }

    int poll() {
        polling = true;
        try {
            return transport.poll() + select();
        } finally {
            polling = false;
        }
    }

    /** Waits as the engine does, but with no limit to a sleep: a lost wake-up misses the deadline. */
    void sleepUntil(BooleanSupplier condition) throws IOException {
        while (true) {
            int work = poll();
            if (condition.getAsBoolean()) {
                return;
            }
            if (work == 0 && transport.readyToSleep()) {
                long start = System.nanoTime();
                polling = true;
                selector.select(Station::dispatch, DEADLINE.toMillis());
                polling = false;
                assertThat(Duration.ofNanos(System.nanoTime() - start))
                        .as("a sleep")
                        .isLessThan(DEADLINE);
            }
        }
    }

    static void pollUntil(BooleanSupplier condition, Station... stations) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start).as("the wait").isLessThan(DEADLINE.toNanos());
            Stream.of(stations).forEach(Station::poll);
        }
    }

    private void checkPolling() {
        assertThat(polling).as("a report comes from a poll").isTrue();
    }

    @Override
    public Link.Receiver linked(UUID peer, Link link) {
        checkPolling();
        links.add(link);
        return this;
    }

    @Override
    public void unreachable(UUID peer, String why) {
        checkPolling();
        endings.add("unreachable: " + why);
    }

    @Override
    public void severed(UUID peer, String how) {
        checkPolling();
        severed.add(peer);
    }

    @Override
    public void frame(ByteBuffer buffer, int index, int bytes) throws ProtocolException {
        checkPolling();
        if (refusesFrames) {
            throw new ProtocolException("nonsense");
        }
        assertThat(buffer.order()).isEqualTo(ByteOrder.LITTLE_ENDIAN);
        assertThat(endings).isEmpty();
        byte[] frame = new byte[bytes];
        buffer.get(index, frame);
        frames.add(frame);
    }

    @Override
    public void ended(String how) {
        checkPolling();
        endings.add(how);
    }

    @Override
    public UUID id() {
        return id;
    }

    @Override
    public String host() {
        return "here";
    }

    @Override
    public int ranksOnHost() {
        return 2;
    }

    @Override
    public boolean crowded() {
        return false;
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
    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return channel.register(selector, interestOps, handler);
    }

    @Override
    public int select() {
        try {
            return selector.selectNow(Station::dispatch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void dispatch(SelectionKey key) {
        if (key.isValid()) {
            ((IntConsumer) key.attachment()).accept(key.readyOps());
        }
    }

    @Override
    public void wakeUp() {
        selector.wakeup();
    }

    @Override
    public boolean holdsProgressLock() {
        return true;
    }

    @Override
    public void close() throws IOException {
        if (selector.isOpen()) {
            transport.close();
            selector.close();
        }
    }
}
