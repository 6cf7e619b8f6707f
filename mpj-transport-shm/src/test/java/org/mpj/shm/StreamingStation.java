package org.mpj.shm;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;
import org.mpj.fixtures.Station;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/**
 * Sends frames of random lengths on every link, and checks every frame that it gets. A frame is a checksum, a sequence
 * number and random bytes. The checksum also covers the sender's id, so a frame in the wrong ring fails it.
 */
final class StreamingStation extends Station {
    private static final int CHECKSUM_BYTES = Integer.BYTES;
    private static final int HEADER_BYTES = CHECKSUM_BYTES + Long.BYTES;

    /** By peer. Any thread may read them. */
    final Map<UUID, Stream> streams = new ConcurrentHashMap<>();

    private final long window;
    private final SplittableRandom random;
    private final byte[] payloads = new byte[128 << 10];

    /** It sends at most {@code window} frames more on a link than it has received there. */
    StreamingStation(int ringBytes, long window, long seed) throws IOException {
        super(
                new ShmTransportProvider(),
                Secret.random(),
                Settings.fromSystemProperties().with("mpj.shm.ring", ringBytes));
        this.window = window;
        this.random = new SplittableRandom(seed);
        random.nextBytes(payloads);
    }

    /** Writes until every link is full or has used up its window. */
    void send() {
        for (Stream stream : streams.values()) {
            while (stream.ending == null && stream.sent - stream.received < window && stream.sendOne()) {
                stream.link.flush();
            }
        }
    }

    @Override
    public Link.Receiver linked(UUID peer, Link link) {
        Stream stream = new Stream(peer, link);
        if (streams.put(peer, stream) != null) {
            throw new AssertionError("a second link to " + peer);
        }
        return stream;
    }

    private static int checksum(UUID sender, ByteBuffer buffer, int index, int bytes) {
        CRC32C crc = new CRC32C();
        crc.update(buffer.slice(index + CHECKSUM_BYTES, bytes - CHECKSUM_BYTES));
        return (int) crc.getValue() ^ sender.hashCode();
    }

    /** The frames to and from one peer. */
    final class Stream implements Link.Receiver {
        volatile long received;
        volatile String ending;

        private final UUID peer;
        private final Link link;
        private long sent;

        private Stream(UUID peer, Link link) {
            this.peer = peer;
            this.link = link;
        }

        private boolean sendOne() {
            int payload = random.nextInt(1 + ((link.maxFrameBytes() - HEADER_BYTES) >> random.nextInt(10)));
            ByteBuffer room = link.claim(HEADER_BYTES + payload);
            if (room == null) {
                return false;
            }
            int index = room.position();
            room.putLong(index + CHECKSUM_BYTES, sent++);
            room.put(index + HEADER_BYTES, payloads, random.nextInt(payloads.length - payload), payload);
            room.putInt(index, checksum(id(), room, index, HEADER_BYTES + payload));
            link.commit();
            return true;
        }

        @Override
        public void frame(ByteBuffer buffer, int index, int bytes) {
            long expected = received;
            if (ending != null
                    || bytes < HEADER_BYTES
                    || buffer.getLong(index + CHECKSUM_BYTES) != expected
                    || buffer.getInt(index) != checksum(peer, buffer, index, bytes)) {
                throw new AssertionError("frame " + expected + " from " + peer + ", of " + bytes + " bytes, is wrong");
            }
            received = expected + 1;
        }

        @Override
        public void ended(String how) {
            ending = how;
        }
    }
}
