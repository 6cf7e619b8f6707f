package org.mpj.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.fixtures.Station;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** What {@code TransportContractTest} does not ask of every transport. */
@EnabledOnOs(OS.LINUX)
class ShmTransportTest {
    private static final Settings DEFAULTS = Settings.fromSystemProperties();

    private final List<Station> stations = new ArrayList<>();

    @AfterEach
    void close() throws IOException {
        for (Station station : stations) {
            station.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, , 1128", "2, , 1128", "4, , 3312", "2, 0, 60", "2, 131071, 120", "2, 131072, 200"})
    void theFileHasARingForEachOtherRankOnTheHost(int ranks, Integer ring, int fileKiB) throws IOException {
        Station station = onHost(ranks, ring == null ? DEFAULTS : DEFAULTS.with("mpj.shm.ring", ring));
        assertThat(fileBytes(station)).isEqualTo(fileKiB << 10);
    }

    @Test
    void ringsAreSmallerWhenThereAreMany() throws IOException {
        assumeTrue(Path.of("/dev/shm").toFile().getTotalSpace() >= 2L * 65 * (8 << 20), "/dev/shm is small");
        assertThat(fileBytes(onHost(65, DEFAULTS))).isEqualTo(Segment.bytes(64, 128 << 10));
    }

    @Test
    void aMissingDirectoryIsNamed(@TempDir Path directory) {
        Path missing = directory.resolve("missing");
        assertThatIOException()
                .isThrownBy(() -> station(DEFAULTS.with("mpj.shm.directory", missing)))
                .withMessageContainingAll("cannot make a file", missing.toString());
    }

    @Test
    void theReadersSettingDecidesTheLongestFrame() throws IOException {
        Station small = station(DEFAULTS.with("mpj.shm.ring", 16 << 10));
        Station large = station(DEFAULTS.with("mpj.shm.ring", 1 << 20));
        link(small, large);
        assertThat(small.link().maxFrameBytes()).isEqualTo((128 << 10) + 64);
        assertThat(large.link().maxFrameBytes()).isEqualTo((4 << 10) + 64);
    }

    @Test
    void aHalfWrittenFrameHoldsUpNeitherAnotherSenderNorTheReadersSleep() throws IOException {
        Station reader = station(DEFAULTS);
        Station stopped = station(DEFAULTS);
        Station other = station(DEFAULTS);
        link(stopped, reader);
        ByteBuffer room = stopped.link().claim(1);
        link(other, reader);
        other.offer(new byte[] {1});
        Station.pollUntil(() -> !reader.frames.isEmpty(), reader);
        assertThat(reader.transport.readyToSleep()).isTrue();

        room.put(room.position(), (byte) 2);
        stopped.link().commit();
        stopped.link().flush();
        Station.pollUntil(() -> reader.select() > 0);
        reader.poll();
        assertThat(reader.frames).containsExactly(new byte[] {1}, new byte[] {2});
    }

    @Test
    void closingWakesAPeerWhoseRingWasNeverAccepted() throws IOException {
        Station sleeper = station(DEFAULTS);
        Station leaver = station(DEFAULTS);
        sleeper.transport.connect(leaver.contact());
        sleeper.poll();
        assertThat(sleeper.transport.readyToSleep()).isTrue();
        leaver.close();
        Station.pollUntil(() -> sleeper.select() > 0);
        sleeper.sleepUntil(() -> !sleeper.endings.isEmpty());
        assertThat(sleeper.endings).containsExactly("it closed the link");
    }

    /** A reader that sees the segment closed gives the ring to the next writer, which a later store would end. */
    @Test
    void aTransportEndsItsRingsBeforeItsSegmentShowsClosed() throws Exception {
        for (int round = 0; round < 10; round++) {
            Station leaver = station(DEFAULTS);
            // Waking these takes the leaver long enough for this thread to look in between.
            for (int i = 0; i < 8; i++) {
                Station sleeper = station(DEFAULTS.with("mpj.shm.ring", 16 << 10));
                leaver.transport.connect(sleeper.contact());
                ((ShmTransport) sleeper.transport).segment.announceSleep();
            }
            Station peer = station(DEFAULTS);
            leaver.transport.connect(peer.contact());
            Segment leaversSegment = ((ShmTransport) leaver.transport).segment;
            RingReader ring =
                    ((ShmTransport) peer.transport).segment.acceptRings().get(0);
            FutureTask<Void> closing = new FutureTask<>(() -> {
                leaver.close();
                return null;
            });
            new Thread(closing).start();
            long start = System.nanoTime();
            while (!leaversSegment.isClosed() && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(60)) {
                Thread.onSpinWait();
            }
            boolean ended = ring.writerHasEnded();
            closing.get(60, TimeUnit.SECONDS);
            assertThat(leaversSegment.isClosed()).isTrue();
            assertThat(ended).isTrue();
        }
    }

    @Test
    void peersThatHaveLeftTakeNoRoomAndNoMappings() throws IOException {
        Station host = station(DEFAULTS);
        long bytes = fileBytes(host);
        for (int peers = 1; peers <= 20; peers++) {
            Station peer = station(DEFAULTS);
            link(peer, host);
            peer.link().shutdown();
            int ended = peers;
            Station.pollUntil(() -> host.endings.size() == ended && !peer.endings.isEmpty(), peer, host);
            peer.poll();
            assertThat(fileBytes(host)).isEqualTo(bytes);
        }
    }

    @Test
    void theFilesOfEndedPeersDoNotPileUp() throws IOException {
        Settings large = DEFAULTS.with("mpj.shm.ring", 8 << 20);
        Station host = station(DEFAULTS);
        List<UUID> ended = new ArrayList<>();
        while (ended.size() < 24) {
            try (Station peer = onHost(2, large)) {
                link(peer, host);
                ended.add(peer.id());
            }
            Station.pollUntil(() -> host.endings.size() == ended.size(), host);
            stations.removeIf(station -> station != host);
        }
        Station.pollUntil(() -> isUnmapped(ended.subList(0, 8)), host);
        assertThat(host.endings).hasSize(24);
    }

    @Test
    void aLinkThatHasEndedTouchesNoMemory() throws IOException {
        Station near = station(DEFAULTS);
        Station far = station(DEFAULTS);
        link(near, far);
        far.close();
        Station.pollUntil(() -> !near.endings.isEmpty(), near);
        assertThat(near.link().claim(1)).isNull();
        near.link().flush();
        near.link().shutdown();
        near.poll();
        assertThat(near.endings).hasSize(1);
    }

    private Station station(Settings settings) throws IOException {
        return onHost(2, settings);
    }

    private Station onHost(int ranks, Settings settings) throws IOException {
        Station station = new Station(new ShmTransportProvider(), Secret.random(), settings) {
            @Override
            public int ranksOnHost() {
                return ranks;
            }
        };
        stations.add(station);
        return station;
    }

    private static void link(Station caller, Station callee) throws IOException {
        int before = callee.links.size();
        caller.transport.connect(callee.contact());
        Station.pollUntil(() -> !caller.links.isEmpty() && callee.links.size() > before, caller, callee);
    }

    private static long fileBytes(Station station) throws IOException {
        return Files.size(
                Path.of(Address.parse(station.transport.address(false)).descriptor()));
    }

    private static boolean isUnmapped(List<UUID> owners) {
        try {
            return Mappings.of(owners).isEmpty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
