package org.mpj.shm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.mpj.spi.Contact;
import org.mpj.spi.Endpoint;
import org.mpj.spi.SharedRegions;
import org.mpj.spi.Transport;

/** One process's {@link Segment}, and its links to the peers on its host. */
final class ShmTransport implements Transport {
    static final String NAME = "shm";

    private static final int MIN_BODY_BYTES = 16 << 10;

    /** What the rings of one process take up by default, unless they would be smaller than the least. */
    private static final long MAX_SEGMENT_BYTES = 8 << 20;

    private static final int POLLS_PER_LOOK_AT_CLOCK = 256;
    private static final long LIVENESS_CHECK_NANOS = 200_000_000;

    final Endpoint endpoint;
    final Doorbell doorbell;
    final Segment segment;

    final UnusedMappings unusedMappings;
    final int pid;

    /** This process's {@link Hello}. */
    final byte[] hello;

    private final Path directory;
    private final SharedFile file;
    private ShmLink[] links = {};

    /** Polls until the next that does more than read the rings. */
    private int countdown;

    private boolean updateRequested;
    private long changesSeen;
    private long lastLivenessCheck = System.nanoTime();

    ShmTransport(Endpoint endpoint) throws IOException {
        Path directory = Path.of(endpoint.settings().text(ShmDirectory.PROPERTY).orElse(ShmDirectory.DEFAULT));
        ShmDirectory.removeLeftovers(directory);
        int rings = Math.max(1, endpoint.ranksOnHost() - 1);
        int bodyBytes = bodyBytes(endpoint, directory, rings);
        this.endpoint = endpoint;
        this.directory = directory;
        this.unusedMappings = new UnusedMappings(directory.toFile().getTotalSpace());
        this.doorbell = new Doorbell(endpoint);
        try {
            this.file = SharedFile.create(directory, endpoint.id(), Segment.bytes(rings, bodyBytes), doorbell.port());
        } catch (IOException e) {
            doorbell.close();
            throw e;
        }
        try {
            this.segment = Segment.create(file.address, bodyBytes);
        } catch (IOException e) {
            try (doorbell;
                    file) {
                throw e;
            }
        }
        this.pid = file.address.pid();
        this.hello = new Hello(endpoint.id(), file.address).toBytes();
    }

    /**
     * Long messages are a tenth faster through a ring of 1 MiB than through one of 256 KiB, and no faster through a larger. The bodies
     * of a host's ranks take no more than half of the filesystem, which is small in a container.
     */
    private static int bodyBytes(Endpoint endpoint, Path directory, int rings) {
        long segmentBytes = Math.min(MAX_SEGMENT_BYTES, directory.toFile().getTotalSpace() / 2 / (rings + 1));
        long usual = Math.min(1 << 20, segmentBytes / rings);
        return Integer.highestOneBit(
                (int) Math.max(MIN_BODY_BYTES, endpoint.settings().number("mpj.shm.ring", usual, 1 << 30)));
    }

    @Override
    public byte[] address(boolean multiHost) {
        return file.address.toBytes();
    }

    @Override
    public ByteBuffer sharedMemory() {
        return segment.sharedMemory();
    }

    @Override
    public SharedRegions sharedRegions() {
        return new FileRegions(directory, file.address, unusedMappings);
    }

    @Override
    public boolean reaches(Contact peer) {
        return file.address.reaches(addressOf(peer));
    }

    private static Address addressOf(Contact peer) {
        return Address.parse(peer.address(NAME).orElseThrow());
    }

    @Override
    public void connect(Contact peer) {
        link(peer.id(), addressOf(peer));
        requestUpdate();
    }

    private ShmLink link(UUID peer, Address address) {
        for (ShmLink link : links) {
            if (link.peer.equals(peer)) {
                return link;
            }
        }
        unusedMappings.collectIfLarge(); // only here, so that a job whose ranks just end never pays for it
        ShmLink link = new ShmLink(this, peer, address);
        links = Arrays.copyOf(links, links.length + 1);
        links[links.length - 1] = link;
        return link;
    }

    /** Makes the next poll look at the state of every link. */
    void requestUpdate() {
        updateRequested = true;
        countdown = 0;
    }

    @Override
    public int poll() {
        assert endpoint.holdsProgressLock();
        int work = 0;
        if (--countdown < 0 || segment.changes() != changesSeen) {
            countdown = POLLS_PER_LOOK_AT_CLOCK;
            int sleep = segment.sleepNumber();
            if (sleep != 0) {
                segment.clearSleep(sleep);
            }
            long now = System.nanoTime();
            long changes = segment.changes();
            boolean checksLiveness = now - lastLivenessCheck > LIVENESS_CHECK_NANOS;
            work = updateRequested || changes != changesSeen ? 1 : 0;
            if (work > 0 || checksLiveness) {
                updateRequested = false;
                changesSeen = changes;
                // A peer is checked before the rings are, so that one that has gone is not thought to have sent
                // nothing.
                for (ShmLink link : links) {
                    link.checkPeer(checksLiveness);
                }
                if (checksLiveness) {
                    lastLivenessCheck = now;
                    segment.freeAbandonedRings();
                }
                acceptRings();
                for (ShmLink link : links) { // a callback may add one
                    if (link.update()) {
                        work++;
                        List<ShmLink> others = new ArrayList<>(Arrays.asList(links));
                        others.remove(link);
                        links = others.toArray(new ShmLink[0]);
                    }
                }
            }
        }
        for (ShmLink link : links) {
            work += link.poll();
        }
        return work;
    }

    private void acceptRings() {
        try {
            for (RingReader ring : segment.acceptRings()) {
                Hello peer = Hello.parse(ring.hello());
                link(peer.id(), peer.address()).accept(ring);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot map this rank's shared memory: " + e, e);
        }
    }

    @Override
    public boolean readyToSleep() {
        countdown = 0;
        // Announce the sleep, then look for work. Peers write, then look for the announcement. So no wake-up is lost.
        segment.announceSleep();
        boolean ready = !updateRequested && segment.changes() == changesSeen;
        for (ShmLink link : links) {
            ready &= link.readyToSleep();
        }
        return ready;
    }

    @Override
    public void close() {
        for (ShmLink link : links) {
            link.drop();
        }
        links = new ShmLink[0];
        segment.close();
        try (doorbell;
                file) {
            wakeUnacceptedPeers();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** This process has no ring to end in their segments, so only the doorbell can tell them that it has closed. */
    private void wakeUnacceptedPeers() {
        try {
            for (RingReader ring : segment.acceptRings()) {
                doorbell.signal(Doorbell.at(Hello.parse(ring.hello()).address().bellPort()));
            }
        } catch (IOException e) {
            // They wake by themselves within a quarter of a second.
        }
    }
}
