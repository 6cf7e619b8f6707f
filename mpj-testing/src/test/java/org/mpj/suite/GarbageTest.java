package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.mpj.fixtures.Station;
import org.mpj.internal.inmemory.InMemoryNetwork;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Contexts;
import org.mpj.internal.progress.Fault;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** An engine that a proven peer sends nonsense drops that peer, or ignores the frame. It never breaks down. */
class GarbageTest {
    @Property(seed = "1", tries = 500)
    void anyFramesAreTakenOrRefused(@ForAll("frames") @Size(min = 1, max = 5) List<byte[]> frames) throws IOException {
        Settings settings = Settings.fromSystemProperties();
        InMemoryNetwork network = new InMemoryNetwork();
        Messenger messenger = new Messenger("here", settings, 1, true, IllegalStateException::new);
        Context world = new Contexts(messenger).create();
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        messenger.progress.lock();
        try (Station peer = new Station(network, Secret.random(), settings)) {
            messenger.open(List.of(network));
            Contact contact = messenger.contact(false);
            world.bind(messenger.join(List.of(contact, peer.contact()), 0), new long[2], 0);
            peer.transport.connect(contact);
            peer.poll();
            frames.forEach(peer::offer);
            long before = threads.getCurrentThreadAllocatedBytes();
            assertThat(messenger.progress.poll()).isPositive();
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
            assertThat(messenger.breakdown()).isNull();
        } finally {
            messenger.stop(Fault.of(Fault.Kind.OTHER, "the test is over"));
            messenger.progress.unlock();
        }
    }

    /** Words that are mostly small, so that kinds, contexts and lengths are often plausible. */
    @Provide
    Arbitrary<List<byte[]>> frames() {
        Arbitrary<Long> word = Arbitraries.oneOf(
                Arbitraries.just(0L),
                Arbitraries.longs().between(0, 11),
                Arbitraries.of(1L << 25, -1L),
                Arbitraries.longs());
        return Combinators.combine(word.list().ofSize(8), Arbitraries.of(1, 7, 8, 16, 31, 32, 40, 48, 64))
                .as((words, length) -> {
                    ByteBuffer frame = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
                    words.forEach(frame::putLong);
                    return Arrays.copyOf(frame.array(), length);
                })
                .list();
    }
}
