package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Comparison;
import org.mpj.Datatype;
import org.mpj.DeadlockException;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.Request;
import org.mpj.SendMode;

/** What happens to the messages and the waits of a rank that leaves. */
class LeavingTest {
    @EverySetup
    void whatWasSentArrivesAfterItsSenderHasLeft(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.send(Samples.of(1), 1, 1);
                comm.isend(Buf.of(Samples.bytes(5_000_000, 2)), 1, 2);
                comm.send(Buf.of(Samples.bytes(5_000_000, 3)), 1, 3, SendMode.BUFFERED);
                return;
            }
            assertThatThrownBy(() -> comm.recv(NOTHING, 0, 0))
                    .isInstanceOf(PeerFailedException.class)
                    .hasMessageEndingWith("has left the job; its message with tag 1 is still to be received");
            Samples.assertSame(comm.mprobe(0, 3).recv(Datatype.BYTE), Samples.bytes(5_000_000, 3));
            Samples.assertSame(comm.mprobe(0, 2).recv(Datatype.BYTE), Samples.bytes(5_000_000, 2));
            assertThat(Samples.receiveInt(comm, 0, 1)).isEqualTo(1);
        });
    }

    @EveryWire
    void everyRankMaySendAndLeaveAtOnce(Wire wire) {
        for (int round = 0; round < 20; round++) {
            wire.world().run(4, comm -> {
                for (int peer = 0; peer < 4; peer++) {
                    comm.isend(Samples.of(comm.rank()), peer, 0);
                }
                for (int peer = 0; peer < 4; peer++) {
                    assertThat(Samples.receiveInt(comm, peer, 0)).isEqualTo(peer);
                }
            });
        }
    }

    @EveryWire
    void everyWaitOnARankThatHasLeftFails(Wire wire) {
        List<Consumer<Communicator>> waits = List.of(
                comm -> comm.recv(NOTHING, 1, 0),
                comm -> comm.probe(1, 0),
                comm -> comm.send(NOTHING, 1, 0, SendMode.SYNCHRONOUS),
                comm -> comm.send(Buf.of(new byte[1 << 20]), 1, 0),
                comm -> comm.irecv(NOTHING, 1, 0).await(),
                comm -> comm.sendrecv(NOTHING, 1, 0, NOTHING, 1, 0),
                Communicator::barrier);
        for (Consumer<Communicator> wait : waits) {
            wire.world().run(2, comm -> {
                if (comm.rank() == 0) {
                    assertThatThrownBy(() -> wait.accept(comm))
                            .hasMessageContaining("world rank 1 has left")
                            .isInstanceOfSatisfying(
                                    PeerFailedException.class,
                                    e -> assertThat(e.worldRank()).hasValue(1));
                }
            });
        }
    }

    @EveryWire
    void aCollectiveFailsOnEveryRankThatDependsOnTheOneThatLeft(Wire wire) {
        wire.world().run(7, comm -> {
            if (comm.rank() != 5) {
                assertThatThrownBy(() -> comm.allreduce(1, Op.SUM)).isInstanceOf(PeerFailedException.class);
            }
        });
    }

    @EveryWire
    void anySourceWaitsWhileASenderRemains(Wire wire) {
        wire.world().run(3, comm -> {
            if (comm.rank() == 2) {
                assertThatThrownBy(() -> comm.recv(NOTHING, 1, 0)).isInstanceOf(PeerFailedException.class);
                comm.send(Samples.of(2), 0, 0);
            } else if (comm.rank() == 0) {
                assertThat(Samples.receiveInt(comm, Comm.ANY_SOURCE, 0)).isEqualTo(2);
            }
        });
    }

    @EveryWire
    void aReceiveCanBeCancelledAfterItsSourceHasLeft(Wire wire) {
        wire.world().run(2, comm -> {
            Request request = comm.irecv(NOTHING, 1 - comm.rank(), 0);
            if (comm.rank() == 0) {
                assertThatThrownBy(() -> comm.recv(NOTHING, 1, 1)).isInstanceOf(PeerFailedException.class);
            }
            assertThat(request.cancel()).isTrue();
            assertThat(request.await().cancelled()).isTrue();
        });
    }

    @EveryWire
    void aSendrecvWhoseReceiveFailsIsDoneWithTheArray(Wire wire) {
        int length = 4 * Samples.EAGER_LIMIT;
        wire.world().run(3, comm -> {
            if (comm.rank() == 0) {
                byte[] sent = Samples.bytes(length, 1);
                assertThatThrownBy(() -> comm.sendrecv(Buf.of(sent), 1, 0, NOTHING, 2, 0))
                        .isInstanceOf(PeerFailedException.class);
                Arrays.fill(sent, (byte) 0);
                comm.send(NOTHING, 1, 1);
            } else if (comm.rank() == 1) {
                byte[] room = new byte[length];
                comm.recv(NOTHING, 0, 1);
                comm.recv(Buf.of(room), 0, 0);
                Samples.assertSame(room, Samples.bytes(length, 1));
            }
        });
    }

    @Test
    void aWaitForAnySourceWhenAllOthersHaveLeftIsReported() {
        assertThatThrownBy(() -> Wire.MEMORY.world().run(3, comm -> {
                    if (comm.rank() == 0) {
                        comm.recv(NOTHING, Comm.ANY_SOURCE, 0);
                    }
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll("rank 0: recv(source ANY_SOURCE, tag 0)", "ranks 1-2: have left the job");
    }

    /** No rank can know of that pool. It waits until the library has had several looks at the lone receive. */
    @Test
    void aPoolThatIsOlderThanTheJobMayStillSendToItsRank() {
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        pool.execute(() -> {});
        try {
            Wire.MEMORY.world().with("mpj.detect.deadlocks", false).run(2, comm -> {
                if (comm.rank() == 0) {
                    Future<?> sent = pool.schedule(() -> comm.send(Samples.of(7), 0, 0), 3, TimeUnit.SECONDS);
                    assertThat(Samples.receiveInt(comm, Comm.ANY_SOURCE, 0)).isEqualTo(7);
                    sent.get();
                }
            });
        } finally {
            pool.shutdownNow();
        }
    }

    @Test
    void aLookAtARankThatHasLeftFindsNothingButALoopOfThemFails() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                assertThatThrownBy(() -> comm.probe(1, 0)).isInstanceOf(PeerFailedException.class);
                assertThat(comm.iprobe(1, 0)).isEmpty();
                assertThatThrownBy(() -> {
                            while (comm.iprobe(1, 0).isEmpty()) {
                                Thread.onSpinWait();
                            }
                        })
                        .isInstanceOf(PeerFailedException.class);
            }
        });
    }

    /** The loop lasts longer than the library's patience with a wait that nothing can end. */
    @Test
    void aRankThatIsLeftAloneMayStillPollAndWakeItsOwnListener() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                FutureTask<Integer> listener = new FutureTask<>(() -> Samples.receiveInt(comm, Comm.ANY_SOURCE, 0));
                new Thread(listener).start();
                for (int i = 0; i < 25; i++) {
                    Thread.sleep(100);
                    assertThat(comm.iprobe(1, 0)).isEmpty();
                }
                comm.send(Samples.of(7), 0, 0);
                assertThat(listener.get()).isEqualTo(7);
            }
        });
    }

    /** The sleep lasts longer than the library's patience. */
    @Test
    void aDaemonThatSleepsMayStillSendToItsRank() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                FutureTask<Void> alarm = new FutureTask<>(() -> {
                    Thread.sleep(2000);
                    comm.send(Samples.of(7), 0, 0);
                    return null;
                });
                Thread thread = new Thread(alarm);
                thread.setDaemon(true);
                thread.start();
                assertThat(Samples.receiveInt(comm, Comm.ANY_SOURCE, 0)).isEqualTo(7);
                alarm.get();
            }
        });
    }

    @EveryWire
    void ranksWithUnreceivedMessagesForEachOtherStillLeave(Wire wire) {
        wire.world().run(2, comm -> {
            comm.barrier();
            comm.isend(Buf.of(new byte[1 << 20]), 1 - comm.rank(), 0);
            Request unmatched = comm.irecv(NOTHING, Comm.ANY_SOURCE, 1);
            comm.job().close();
            assertThatThrownBy(unmatched::await).hasMessageEndingWith("this rank has left the job");
            assertThatThrownBy(comm::barrier).isInstanceOf(IllegalStateException.class);
        });
    }

    @Test
    void theFirstFailureEndsAnInProcessJobAndIsRethrown() {
        IllegalStateException boom = new IllegalStateException("boom");
        assertThatThrownBy(() -> Mpj.runInProcess(4, world -> {
                    if (world.rank() == 1) {
                        throw boom;
                    }
                    world.barrier();
                }))
                .isSameAs(boom);
        assertThatThrownBy(() -> Mpj.runInProcess(2, world -> {
                    if (world.rank() == 1) {
                        world.job().abort(7);
                    }
                    world.barrier();
                }))
                .hasMessage("rank 1 aborted the job with exit code 7");
    }

    @Test
    void aProgramThatNobodyLaunchedIsAWorldOfOne() {
        try (Job job = Mpj.init()) {
            assertThat(job.world().size()).isEqualTo(1);
            assertThat(job.world().allreduce(3, Op.SUM)).isEqualTo(3);
            assertThat(job.self().compare(job.world())).isEqualTo(Comparison.CONGRUENT);
        }
    }
}
