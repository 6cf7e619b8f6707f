package org.mpj.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** One segment with room for one ring, as its owner and a peer see it. */
@EnabledOnOs(OS.LINUX)
class SegmentTest {
    private static final int BODY_BYTES = 16 << 10;
    private static final byte[] HELLO = {7};

    /** Linux gives no process an id above 4,194,304. */
    private static final int DEAD_PID = Integer.MAX_VALUE;

    @TempDir
    Path directory;

    private SharedFile file;
    private Segment owner;
    private Segment peer;
    private int pid;

    @BeforeEach
    void create() throws IOException {
        file = SharedFile.create(directory, UUID.randomUUID(), Segment.bytes(1, BODY_BYTES), 1);
        owner = Segment.create(file.address, BODY_BYTES);
        peer = Segment.map(Address.parse(file.address.toBytes())).orElseThrow();
        pid = file.address.pid();
    }

    @AfterEach
    void close() throws IOException {
        file.close();
    }

    @Test
    void theFileHasNoNameAndItsAddressNamesThisProcess() throws IOException {
        assertThat(directory).isEmptyDirectory();
        assertThat(peer.address).isEqualTo(file.address);
        assertThat(Path.of("/proc/self").toRealPath()).hasFileName(Integer.toString(pid));
    }

    @Test
    void anOpenedRingIsNewsAndIsAcceptedOnce() throws IOException {
        long changes = owner.changes();
        peer.openRing(pid, HELLO);
        assertThat(owner.changes()).isNotEqualTo(changes);
        assertThat(owner.acceptRings()).extracting(RingReader::hello).containsExactly(ByteBuffer.wrap(HELLO));
        assertThat(owner.acceptRings()).isEmpty();
    }

    @Test
    void theFileGrowsForMorePeersThanWereExpected() throws IOException {
        for (int rings = 1; rings <= 3; rings++) {
            peer.openRing(pid, HELLO);
            assertThat(Files.size(Path.of(file.address.descriptor()))).isEqualTo(Segment.bytes(rings, BODY_BYTES));
        }
        assertThat(owner.acceptRings()).extracting(ring -> ring.number).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aRingThatIsUsedAgainShowsNothingOfItsLastWriter() throws IOException {
        RingWriter first = peer.openRing(pid, new byte[100]).orElseThrow();
        first.claim(8);
        first.commit();
        first.end();
        owner.free(owner.acceptRings().get(0));

        peer.openRing(pid, HELLO);
        RingReader again = owner.acceptRings().get(0);
        assertThat(again.number).isZero();
        assertThat(again.hello()).isEqualTo(ByteBuffer.wrap(HELLO));
        assertThat(again.peek()).isZero();
        assertThat(again.writerHasEnded()).isFalse();
    }

    @Test
    void aPeerThatStopsWhileItOpensARingKeepsItAndHoldsUpNoOther() throws IOException {
        assertThat(peer.reserveRing(pid)).isZero();
        owner.freeAbandonedRings();
        peer.openRing(pid, HELLO);
        assertThat(owner.acceptRings()).extracting(ring -> ring.number).containsExactly(1);
    }

    @Test
    void aPeerThatDiesWhileItOpensARingLosesIt() throws IOException {
        assertThat(peer.reserveRing(DEAD_PID)).isZero();
        owner.freeAbandonedRings();
        assertThat(peer.reserveRing(pid)).isZero();
    }

    @Test
    void theNumberOfRingsHasALimit() throws IOException {
        for (int ring = 0; ring < 4080; ring++) {
            peer.reserveRing(pid);
        }
        assertThatIOException().isThrownBy(() -> peer.openRing(pid, HELLO)).withMessageContaining("4080 peers");
    }

    @Test
    void aPeerThatIsLateToClearOneSleepDoesNotClearTheNext() {
        assertThat(peer.sleepNumber()).isZero();
        owner.announceSleep();
        int first = peer.sleepNumber();
        owner.announceSleep();
        peer.clearSleep(first);
        assertThat(peer.sleepNumber()).isNotIn(0, first);
        peer.clearSleep(peer.sleepNumber());
        assertThat(owner.sleepNumber()).isZero();
    }

    @Test
    void aClosedFileCannotBeMappedEvenIfAnotherHasItsDescriptor() throws IOException {
        file.close();
        try (SharedFile next = SharedFile.create(directory, UUID.randomUUID(), 4096, 1)) {
            Address stale = new Address("", next.address.descriptor(), file.address.file(), 1);
            assertThat(Segment.map(stale)).isEmpty();
            assertThat(peer.openRing(pid, HELLO)).isEmpty();
        }
    }

    @Test
    void anInterruptNeitherClosesTheFileNorIsLost() throws IOException {
        Thread.currentThread().interrupt();
        boolean opened = peer.openRing(pid, HELLO).isPresent();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(opened).isTrue();
        assertThat(file.address.isLive()).isTrue();
    }
}
