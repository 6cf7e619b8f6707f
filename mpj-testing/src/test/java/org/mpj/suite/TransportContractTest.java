package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.mpj.fixtures.Station;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** What the engine relies on in every transport. */
class TransportContractTest {
    private static final byte[] LARGE = Samples.bytes(400_000, 0);

    private Station near;
    private Station far;

    private void open(Wire wire) throws IOException {
        TransportProvider provider = wire.newProvider();
        Secret secret = Secret.random();
        near = new Station(provider, secret, Settings.fromSystemProperties());
        far = new Station(provider, secret, Settings.fromSystemProperties());
    }

    private void link(Wire wire) throws IOException {
        open(wire);
        near.transport.connect(far.contact());
        until(() -> !near.links.isEmpty() && !far.links.isEmpty());
    }

    private void until(BooleanSupplier condition) {
        Station.pollUntil(condition, near, far);
    }

    @AfterEach
    void close() throws IOException {
        near.close();
        far.close();
    }

    @EveryWire
    void framesOfAnySizeArriveWholeAndInOrderBothWays(Wire wire) throws IOException {
        link(wire);
        SplittableRandom random = new SplittableRandom(1);
        Map<Station, List<byte[]>> sent = Map.of(near, new ArrayList<>(), far, new ArrayList<>());
        for (int i = 0; i < 3000; i++) {
            Station sender = random.nextBoolean() ? near : far;

            byte[] frame = sender.offer(Samples.bytes(1 + random.nextInt(1 << random.nextInt(19)), i));
            if (frame != null) {
                sent.get(sender).add(frame);
            }
            if (frame == null || random.nextInt(4) == 0) {
                sender.link().flush();
                (random.nextBoolean() ? near : far).poll();
            }
        }
        near.link().flush();
        far.link().flush();
        until(() -> far.frames.size() >= sent.get(near).size()
                && near.frames.size() >= sent.get(far).size());
        assertThat(Arrays.deepEquals(far.frames.toArray(), sent.get(near).toArray()))
                .isTrue();
        assertThat(Arrays.deepEquals(near.frames.toArray(), sent.get(far).toArray()))
                .isTrue();
    }

    @EveryWire
    void bothSidesMayDialAtOnce(Wire wire) throws IOException {
        SplittableRandom random = new SplittableRandom(2);
        for (int round = 0; round < 60; round++) {
            open(wire);
            near.transport.connect(far.contact());
            for (int polls = round % 6; polls > 0; polls--) {
                (random.nextBoolean() ? near : far).poll();
            }
            if (far.links.isEmpty()) {
                far.transport.connect(near.contact());
            }
            until(() -> !near.links.isEmpty() && !far.links.isEmpty());
            for (Station station : List.of(near, far)) {
                station.offer(new byte[] {1});
                station.link().flush();
            }
            until(() -> !near.frames.isEmpty() && !far.frames.isEmpty());
            assertThat(List.of(near, far)).allMatch(station -> station.links.size() == 1 && station.endings.isEmpty());
            close();
        }
    }

    @EveryWire
    void aSleeperIsWokenByALinkByFramesByRoomAndByTheEnd(Wire wire) throws Exception {
        int count = 300;
        open(wire);
        FutureTask<Void> receiver = new FutureTask<>(() -> {
            far.sleepUntil(() -> !far.endings.isEmpty());
            far.poll();
            return null;
        });
        near.transport.connect(far.contact()); // first, since only one thread at a time may call a transport
        new Thread(receiver).start();
        near.sleepUntil(() -> !near.links.isEmpty());
        for (int i = 0; i < count; i++) {
            near.sleepUntil(() -> near.offer(LARGE) != null);
            near.link().flush();
        }
        near.link().shutdown();
        near.sleepUntil(() -> !near.endings.isEmpty());
        receiver.get();
        assertThat(far.frames).hasSize(count);
    }

    @EveryWire
    void aLinkFillsUpAndAShutdownStillDeliversEverything(Wire wire) throws IOException {
        link(wire);
        int frames = 0;
        for (; near.offer(LARGE) != null; frames++) {
            near.link().flush();
            assertThat(frames).as("frames that nobody reads").isLessThan(2000);
        }
        near.link().shutdown();
        until(() -> !near.endings.isEmpty() && !far.endings.isEmpty());
        assertThat(far.frames).hasSize(frames);
        assertThat(List.of(near.endings.size(), far.endings.size())).containsOnly(1);
    }

    @EveryWire
    void closingEndsThePeersLinkAfterWhatWasSent(Wire wire) throws IOException {
        link(wire);
        near.offer(new byte[] {6}); // a link's first frame may have to wait for TLS to start
        near.link().flush();
        until(() -> !far.frames.isEmpty());
        near.offer(new byte[] {7});
        near.link().flush();
        near.close();
        for (int i = 0; i < 3; i++) {
            far.offer(new byte[] {8});
            far.link().flush();
        }
        Station.pollUntil(() -> !far.endings.isEmpty(), far);
        assertThat(far.frames).containsExactly(new byte[] {6}, new byte[] {7});
    }

    @EveryWire
    void aPeerThatHasClosedIsUnreachable(Wire wire) throws IOException {
        open(wire);
        Contact gone = far.contact();
        far.close();
        near.transport.connect(gone);
        near.sleepUntil(() -> !near.endings.isEmpty());
        assertThat(near.endings).singleElement().asString().startsWith("unreachable");
    }

    @EveryWire
    void aFrameThatMakesNoSenseEndsTheLink(Wire wire) throws IOException {
        link(wire);
        far.refusesFrames = true;
        near.offer(new byte[] {1});
        near.link().flush();
        until(() -> !near.endings.isEmpty() && !far.endings.isEmpty());
        assertThat(far.endings).singleElement().asString().contains("nonsense");
    }
}
