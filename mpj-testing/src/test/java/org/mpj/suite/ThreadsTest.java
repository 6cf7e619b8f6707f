package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.SendMode;

/** Many threads on one rank. */
class ThreadsTest {
    private static final int THREADS = 4;

    @EverySetup
    void threadsShareACommunicator(Setup setup) {
        setup.run(
                2,
                comm -> Samples.onThreads(THREADS, tag -> {
                    int peer = 1 - comm.rank();
                    for (int i = 0; i < 150; i++) {
                        byte[] expected = Samples.bytes(i % 25 == 0 ? 200_000 : i, 1000L * tag + i);
                        byte[] room = new byte[expected.length];
                        if ((i + comm.rank()) % 2 == 0) {
                            comm.send(Buf.of(expected), peer, tag);
                        } else {
                            comm.recv(Buf.of(room), peer, tag);
                            Samples.assertSame(room, expected);
                        }
                    }
                }));
    }

    @EverySetup
    void matchedProbesGiveEachMessageToOneThread(Setup setup) {
        int each = 100;
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                for (int length = 0; length < THREADS * each; length++) {
                    comm.send(Buf.of(Samples.ints(length, length)), 1, 0);
                }
                return;
            }
            Set<Integer> lengths = ConcurrentHashMap.newKeySet();
            Samples.onThreads(THREADS, thread -> {
                for (int i = 0; i < each; i++) {
                    int[] got = comm.mprobe(Comm.ANY_SOURCE, Comm.ANY_TAG).recv(Datatype.INT);
                    Samples.assertSame(got, Samples.ints(got.length, got.length));
                    lengths.add(got.length);
                }
            });
            assertThat(lengths).hasSize(THREADS * each);
        });
    }

    @EverySetup
    void oneThreadWakesAnotherBySendingToItsOwnRank(Setup setup) {
        setup.run(
                1,
                comm -> Samples.onThreads(2, thread -> {
                    for (int i = 0; i < 200; i++) {
                        if (thread == i % 2) {
                            comm.send(Samples.of(i), 0, i, SendMode.SYNCHRONOUS);
                        } else {
                            assertThat(Samples.receiveInt(comm, Comm.ANY_SOURCE, i))
                                    .isEqualTo(i);
                        }
                    }
                }));
    }

    @EverySetup
    void threadsMakeCommunicatorsFromDifferentParentsAtOnce(Setup setup) {
        setup.run(3, comm -> {
            List<Communicator> parents =
                    Stream.generate(comm::dup).limit(THREADS).toList();
            Samples.onThreads(THREADS, thread -> {
                for (int i = 0; i < 20; i++) {
                    try (Communicator child = parents.get(thread).split(0, (comm.rank() + i) % 3)) {
                        assertThat(child.allreduce(100 * thread + i, Op.SUM)).isEqualTo(3 * (100 * thread + i));
                    }
                }
            });
        });
    }
}
