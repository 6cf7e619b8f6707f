package org.mpj.shm;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.mpj.spi.Transport;

/**
 * One process's shared memory, as it or a peer sees it: a header, and a {@link Ring} for each peer that sends to it. No
 * word has to be changed back by the peer that changed it, so a peer that is killed holds up no other.
 *
 * <pre>
 *     0  changes grows when a ring is opened or ended
 *     8  sleep   the number of the owner's sleep if it must be woken for a frame or a change, and otherwise 0
 *    16  closed  1 once the owner neither reads nor writes any more
 *    24  body    the bytes of each ring's bodies
 *    32  rings   how many rings have ever been in use
 *    64  states  an int for each ring: free, open, being read, or minus the id of the process that is opening it
 * 16384  the owner's {@link Transport#sharedMemory()}
 * 36864  the rings
 * </pre>
 */
final class Segment {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    // The indexes of words.
    private static final int CHANGES = 0;
    private static final int SLEEP = 1;
    private static final int CLOSED = 2;
    private static final int BODY = 3;

    private static final int RINGS_AT = 32;
    private static final int STATES_AT = 64;
    private static final int SHARED_AT = 16 << 10;
    private static final int HEADER_BYTES = SHARED_AT + Transport.SHARED_BYTES;
    private static final int MAX_RINGS = (SHARED_AT - STATES_AT) / Integer.BYTES;

    // The states of a ring.
    private static final int FREE = 0;
    private static final int OPEN = 1;
    private static final int BEING_READ = 2;

    final Address address;

    private final ByteBuffer header;
    private final LongBuffer words;

    /** The number of the owner's last sleep. It is odd, and so never 0. */
    private int lastSleep = 1;

    private Segment(Address address, ByteBuffer header) {
        this.address = address;
        this.header = header.order(ByteOrder.LITTLE_ENDIAN);
        this.words = header.asLongBuffer();
    }

    /** The length of a segment with this many rings. */
    static long bytes(int rings, int bodyBytes) {
        return HEADER_BYTES + (long) rings * Ring.bytes(bodyBytes);
    }

    /** The length of its file, as far as that is in use. */
    long fileBytes() {
        return bytes(Math.max(1, rings()), bodyBytes());
    }

    ByteBuffer sharedMemory() {
        return header.slice(SHARED_AT, Transport.SHARED_BYTES);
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

    /** Opens a ring for the process {@code pid}, and tells the owner. Empty if the owner has closed its file or died. */
    Optional<RingWriter> openRing(int pid, byte[] hello) throws IOException {
        int number = reserveRing(pid);
        Optional<RingWriter> writer = Optional.empty();
        try {
            writer = mapRing(number, true).map(memory -> new RingWriter(memory, bodyBytes(), hello));
        } finally {
            INT.setVolatile(header, state(number), writer.isPresent() ? OPEN : FREE);
        }
        addChange();
        return writer;
    }

    /** Returns the number of a ring that was free. The process id lets the owner free it if that process dies now. */
    int reserveRing(int pid) throws IOException {
        int number = 0;
        while (!INT.compareAndSet(header, state(number), FREE, -pid)) {
            if (++number == MAX_RINGS) {
                throw new IOException("it has " + MAX_RINGS + " peers on its host already");
            }
        }
        for (int rings = rings(); rings <= number; rings = rings()) {
            INT.compareAndSet(header, RINGS_AT, rings, number + 1);
        }
        return number;
    }

    /** Frees the rings of processes that died while they were opening them. */
    void freeAbandonedRings() {
        for (int number = rings() - 1; number >= 0; number--) {
            int state = (int) INT.getVolatile(header, state(number));
            if (state < 0 && Files.notExists(Path.of("/proc", Integer.toString(-state)))) {
                INT.compareAndSet(header, state(number), state, FREE);
            }
        }
    }

    /** The rings that peers have opened since the owner last asked. */
    List<RingReader> acceptRings() throws IOException {
        List<RingReader> accepted = new ArrayList<>();
        for (int number = rings() - 1; number >= 0; number--) {
            if (INT.compareAndSet(header, state(number), OPEN, BEING_READ)) {
                ByteBuffer memory = mapRing(number, false).orElseThrow(ClosedChannelException::new);
                accepted.add(new RingReader(memory, bodyBytes(), number));
            }
        }
        return accepted;
    }

    /** Lets another peer have a ring whose writer has ended it or died. The reader must not be used again. */
    void free(RingReader ring) {
        INT.setVolatile(header, state(ring.number), FREE);
    }

    /** How many rings are not free. */
    int ringsInUse() {
        int used = 0;
        for (int number = rings() - 1; number >= 0; number--) {
            used += (int) INT.getVolatile(header, state(number)) == FREE ? 0 : 1;
        }
        return used;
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

    void addChange() {
        INT.getAndAdd(header, CHANGES * Long.BYTES, 1);
        VarHandle.fullFence();
    }

    long changes() {
        long changes = words.get(CHANGES);
        VarHandle.acquireFence();
        return changes;
    }

    /** The number of the sleep that the owner must be woken from, or 0. */
    int sleepNumber() {
        return (int) words.get(SLEEP);
    }

    /** The owner says that it is about to sleep. */
    void announceSleep() {
        lastSleep += 2;
        words.put(SLEEP, Integer.toUnsignedLong(lastSleep));
        VarHandle.fullFence();
    }

    /**
     * Says that nobody need wake the owner from this sleep. A peer calls it after it has rung the doorbell: if it did so
     * before, and was then killed or stopped, nobody would ring. The owner may be in a later sleep by now, which stays.
     */
    void clearSleep(int number) {
        INT.compareAndSet(header, SLEEP * Long.BYTES, number, 0);
    }

    boolean isClosed() {
        long closed = words.get(CLOSED);
        VarHandle.acquireFence();
        return closed != 0;
    }

    /** The owner must have ended all the rings that it writes to, since their readers may now give them to others. */
    void close() {
        VarHandle.releaseFence();
        words.put(CLOSED, 1);
        VarHandle.fullFence();
    }
}
