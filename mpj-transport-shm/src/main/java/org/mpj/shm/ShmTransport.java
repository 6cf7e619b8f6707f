package org.mpj.shm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Settings;
import org.mpj.spi.Transport;

/** One process's ring, and its links to the rings of others. */
final class ShmTransport implements Transport, Inbox.Reader {
    static final String NAME = "shm";

    private static final int MIN_BODY_BYTES = 16 << 10;
    private static final int ID_BYTES = 2 * Long.BYTES;
    private static final int POLLS_PER_LOOK_AT_CLOCK = 256;
    private static final long PULSE_NANOS = 200_000_000;

    final Endpoint endpoint;
    final Bell bell;
    final Inbox inbox;
    /** How this process introduces itself: its id, and then its address. */
    final byte[] hello;

    private final Segment segment;
    private final Map<UUID, ShmLink> links = new HashMap<>();

    /** The links, without those that ended a while ago. A rank that spawns leaves any number of those behind. */
    private final List<ShmLink> recent = new ArrayList<>();

    private final Set<ShmLink> toTend = new LinkedHashSet<>();
    /** By the number that each peer took in this process's ring. */
    private ShmLink[] senders = new ShmLink[0];

    /** Polls until the next that does more than read the ring. */
    private int countdown;

    private boolean tendingIsNew;
    private long lastPulseNanos = System.nanoTime();

    ShmTransport(Endpoint endpoint) throws IOException {
        Settings settings = endpoint.settings();
        Path directory = Path.of(settings.text("mpj.shm.directory").orElse("/dev/shm"));
        // A small ring stays in the cache. But where ranks take turns on the cores, each filling of it costs a turn.
        int wanted = (int) settings.number("mpj.shm.ring", endpoint.crowded() ? 1 << 20 : 256 << 10, 1 << 30);
        int bodyBytes = Integer.highestOneBit(Math.max(MIN_BODY_BYTES, wanted));
        this.endpoint = endpoint;
        this.bell = new Bell(endpoint);
        try {
            this.segment = Segment.create(directory, endpoint.id(), Ring.FIRST_BODY + bodyBytes, bell.port());
        } catch (IOException e) {
            bell.close();
            throw e;
        }
        this.inbox = new Inbox(new Ring(segment.memory));
        byte[] address = segment.address.toBytes();
        this.hello = ByteBuffer.allocate(ID_BYTES + address.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(endpoint.id().getMostSignificantBits())
                .putLong(endpoint.id().getLeastSignificantBits())
                .put(address)
                .array();
    }

    @Override
    public byte[] address(boolean wide) {
        return segment.address.toBytes();
    }

    @Override
    public boolean reaches(Contact peer) {
        Address address = addressOf(peer);
        return address.domain().equals(segment.address.domain()) && !address.isForbidden();
    }

    private static Address addressOf(Contact peer) {
        return Address.parse(peer.address(NAME).orElseThrow());
    }

    @Override
    public void connect(Contact peer) {
        link(peer.id(), addressOf(peer));
    }

    private ShmLink link(UUID peer, Address address) {
        ShmLink link = links.get(peer);
        if (link == null) {
            link = new ShmLink(this, peer, address);
            links.put(peer, link);
            recent.add(link);
        }
        return link;
    }

    @Override
    public int poll() {
        return (--countdown < 0 ? keepHouse() : 0) + inbox.poll(this);
    }

    @Override
    public void read(int kind, int sender, ByteBuffer memory, int index, int length) {
        if (kind == Ring.HELLO) {
            meet(sender, memory, index, length);
        }
        senders[sender].read(kind, memory, index, length);
    }

    private void meet(int sender, ByteBuffer memory, int index, int length) {
        UUID peer = new UUID(memory.getLong(index), memory.getLong(index + Long.BYTES));
        byte[] address = new byte[length - ID_BYTES];
        memory.get(index + ID_BYTES, address);
        if (sender >= senders.length) {
            senders = Arrays.copyOf(senders, 2 * sender + 1);
        }
        senders[sender] = link(peer, Address.parse(address));
    }

    @Override
    public void roomMade() {
        recent.forEach(ShmLink::wakePeer);
    }

    void needsTending(ShmLink link) {
        toTend.add(link);
        tendingIsNew = true;
        countdown = 0;
    }

    private int keepHouse() {
        inbox.wake();
        long now = System.nanoTime();
        if (now - lastPulseNanos > PULSE_NANOS) {
            lastPulseNanos = now;
            recent.removeIf(ShmLink::hasEnded);
            recent.forEach(ShmLink::checkPulse);
        }
        int before = toTend.size();
        toTend.removeIf(ShmLink::tend);
        tendingIsNew = false;
        countdown = toTend.isEmpty() ? POLLS_PER_LOOK_AT_CLOCK : 0;
        return before - toTend.size();
    }

    @Override
    public boolean readyToSleep() {
        countdown = 0;
        // First the sign that this process sleeps, and then a look at what a peer does before it looks for that sign.
        boolean ready = inbox.tryToSleep() && !tendingIsNew;
        for (ShmLink link : recent) {
            ready &= link.readyToSleep();
        }
        return ready;
    }

    @Override
    public void close() {
        inbox.close();
        recent.forEach(ShmLink::drop);
        try (bell;
                segment) {
            links.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
