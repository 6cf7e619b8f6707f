package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.lang.management.ManagementFactory;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.RandomAccess;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.PeerFailedException;
import org.mpj.Request;
import org.mpj.internal.access.Handles;
import org.mpj.net.Network;

/** How work and memory grow. The tests count steps and objects, and take no times. */
class GrowthTest {
    private static final class CountingList extends AbstractList<Request> implements RandomAccess {
        final List<Request> requests = new ArrayList<>();
        long reads;

        @Override
        public Request get(int index) {
            reads++;
            return requests.get(index);
        }

        @Override
        public int size() {
            return requests.size();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ascending", "descending", "shuffled"})
    void aLoopOfAwaitAnyReadsEachRequestAFewTimes(String order) {
        int count = 20_000;
        List<Integer> tags = IntStream.range(0, count).boxed().collect(Collectors.toCollection(ArrayList::new));
        switch (order) {
            case "descending" -> Collections.reverse(tags);
            case "shuffled" -> Collections.shuffle(tags, new Random(1));
            default -> {}
        }
        Wire.MEMORY.world().run(1, comm -> {
            CountingList pending = new CountingList();
            for (int tag = 0; tag < count; tag++) {
                pending.requests.add(comm.irecv(NOTHING, 0, tag));
            }
            for (int tag : tags) {
                comm.send(NOTHING, 0, tag);
                assertThat(Request.awaitAny(pending)).isEqualTo(tag);
            }
            assertThat(pending.reads).isLessThan(10L * count);
        });
    }

    /** Each message is sent only once the last has been taken, so that waking all threads for each would show. */
    @Test
    void aMessageWakesFewOfTheBlockedThreads() {
        int threads = 300;
        Wire.SHM.world().run(2, comm -> {
            if (comm.rank() == 1) {
                for (int tag = 0; tag < threads; tag++) {
                    comm.recv(NOTHING, 0, tag);
                }
                for (int tag = 0; tag < threads; tag++) {
                    comm.sendrecv(NOTHING, 0, tag, NOTHING, 0, tag);
                }
                return;
            }
            AtomicLong parkings = new AtomicLong();
            Samples.onThreads(threads, tag -> {
                comm.sendrecv(NOTHING, 1, tag, NOTHING, 1, tag);
                comm.send(NOTHING, 1, tag);
                parkings.addAndGet(ManagementFactory.getThreadMXBean()
                        .getThreadInfo(Thread.currentThread().getId())
                        .getWaitedCount());
            });
            assertThat(parkings.get()).isLessThan(30L * threads);
        });
    }

    @Test
    void aFailedIdupKeepsNoContext() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                int before = contexts(comm);
                assertThatThrownBy(() -> comm.idup().value()).isInstanceOf(PeerFailedException.class);
                assertThat(contexts(comm)).isLessThanOrEqualTo(before);
            }
        });
    }

    private static int contexts(Communicator comm) {
        return Handles.state(comm).context.contexts.all().size();
    }

    static final class Child {
        public static void main(String[] args) {
            Mpj.run(world -> world.job().parent().orElseThrow().barrier());
        }
    }

    @EveryWire
    void childrenThatHaveEndedAreForgotten(Wire wire) {
        wire.world().with(Network.INTERFACE, "127.0.0.0/8").run(1, comm -> {
            for (int i = 0; i < 12; i++) {
                try (InterCommunicator child = comm.spawn(Launch.of(Child.class), 0)) {
                    child.barrier();
                    assertThatThrownBy(() -> child.recv(NOTHING, 0, 0)).isInstanceOf(PeerFailedException.class);
                }
            }
            // The last links may still be ending.
            assertThat(Handles.state(comm).owner.messenger.peers.count()).isLessThan(6);
        });
    }
}
