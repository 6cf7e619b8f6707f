package org.mpj.shm;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One process's shared memory, as it or a peer sees it: a header, and a {@link Ring} for each peer that sends to it. No
 * word has to be changed back by the peer that changed it, so a peer that is killed holds up no other.
 *
 * <pre>
 *     0  news    grows when a ring is opened or ended
 *     8  asleep  1 if the owner must be woken for a frame or for news
 *    16  closed  1 once the owner reads no more
 *    24  body    the bytes of each ring's bodies
 *    32  rings   how many rings have ever been in use
 *    64  states  an int for each ring: free, taken by a writer, or open for the owner to read
 * 16384  the rings
 * </pre>
 */
final class Segment {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    // The indexes of words.
    private static final int NEWS = 0;
    private static final int ASLEEP = 1;
    private static final int CLOSED = 2;
    private static final int BODY = 3;

    private static final int RINGS_AT = 32;
    private static final int STATES_AT = 64;
    private static final int HEADER_BYTES = 16 << 10;
    private static final int MAX_RINGS = (HEADER_BYTES - STATES_AT) / Integer.BYTES;

    // The states of a ring.
    private static final int FREE = 0;
    private static final int TAKEN = 1;
    private static final int OPEN = 2;
    private static final int BEING_READ = 3;

    final Address address;

    private final ByteBuffer header;
    private final LongBuffer words;

    private Segment(Address address, ByteBuffer header) {
        this.address = address;
        this.header = header.order(ByteOrder.LITTLE_ENDIAN);
        this.words = header.asLongBuffer();
    }

    /** The length of a segment with this many rings. */
    static long bytes(int rings, int bodyBytes) {
        return HEADER_BYTES + (long) rings * Ring.bytes(bodyBytes);
    }

    /** Lays out this process's new file. */
    static Segment create(Address own, int bodyBytes) throws IOException {
        Segment segment = map(own).orElseThrow();
        segment.words.put(BODY, bodyBytes);
        return segment;
    }

    /** Empty if the owner has closed its file or died. */
    static Optional<Segment> map(Address address) throws IOException {
        return SharedFile.map(address, 0, HEADER_BYTES, false).map(header -> new Segment(address, header));
    }

    /** Takes a free ring for a peer, and tells the owner. Empty if the owner has closed its file or died. */
    Optional<RingWriter> openRing(byte[] hello) throws IOException {
        int number = 0;
        while (!INT.compareAndSet(header, state(number), FREE, TAKEN)) {
            if (++number == MAX_RINGS) {
                throw new IOException("it has " + MAX_RINGS + " peers on its host already");
            }
        }
        for (int rings = rings(); rings <= number; rings = rings()) {
            INT.compareAndSet(header, RINGS_AT, rings, number + 1);
        }
        Optional<RingWriter> writer = mapRing(number, true).map(memory -> new RingWriter(memory, bodyBytes(), hello));
        if (writer.isPresent()) {
            INT.setVolatile(header, state(number), OPEN);
            addNews();
        }
        return writer;
    }

    /** The rings that peers have opened since the owner last asked. */
    List<RingReader> acceptRings() throws IOException {
        List<RingReader> accepted = new ArrayList<>();
        for (int number = rings() - 1; number >= 0; number--) {
            if (INT.compareAndSet(header, state(number), OPEN, BEING_READ)) {
                accepted.add(new RingReader(mapRing(number, false).orElseThrow(), bodyBytes(), number));
            }
        }
        return accepted;
    }

    /** Lets another peer have a ring whose writer has ended it or died. */
    void free(RingReader ring) {
        INT.setVolatile(header, state(ring.number), FREE);
    }

    private Optional<ByteBuffer> mapRing(int number, boolean clear) throws IOException {
        return SharedFile.map(address, bytes(number, bodyBytes()), Ring.bytes(bodyBytes()), clear);
    }

    private static int state(int ring) {
        return STATES_AT + ring * Integer.BYTES;
    }

    private int rings() {
        return (int) INT.getVolatile(header, RINGS_AT);
    }

    private int bodyBytes() {
        return (int) words.get(BODY);
    }

    void addNews() {
        INT.getAndAdd(header, NEWS * Long.BYTES, 1);
        VarHandle.fullFence();
    }

    long news() {
        long news = words.get(NEWS);
        VarHandle.acquireFence();
        return news;
    }

    boolean isAsleep() {
        return words.get(ASLEEP) != 0;
    }

    void setAsleep(boolean asleep) {
        words.put(ASLEEP, asleep ? 1 : 0);
        VarHandle.fullFence();
    }

    boolean isClosed() {
        long closed = words.get(CLOSED);
        VarHandle.acquireFence();
        return closed != 0;
    }

    void close() {
        VarHandle.releaseFence();
        words.put(CLOSED, 1);
    }
}
