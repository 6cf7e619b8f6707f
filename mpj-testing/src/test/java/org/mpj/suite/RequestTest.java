package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.Status;
import org.mpj.TruncationException;

/** Waiting, testing, cancelling and restarting. */
class RequestTest {
    @EverySetup
    void aLoopOfTestsAloneSucceeds(Setup setup) {
        setup.run(2, comm -> {
            byte[] data = comm.rank() == 0 ? Samples.bytes(2_000_000, 1) : new byte[2_000_000];
            Request request = comm.rank() == 0 ? comm.isend(Buf.of(data), 1, 0) : comm.irecv(Buf.of(data), 0, 0);
            while (!request.test()) {
                Thread.onSpinWait();
            }
            Samples.assertSame(data, Samples.bytes(data.length, 1));
        });
    }

    @EverySetup
    void aCancelledReceiveTakesNothing(Setup setup) {
        setup.run(2, comm -> {
            int[] room = {-1};
            Request receive = comm.irecv(Buf.of(room), 1 - comm.rank(), 0);
            assertThat(receive.await(Duration.ofMillis(5))).isFalse();
            assertThatThrownBy(receive::status).isInstanceOf(IllegalStateException.class);
            assertThat(receive.cancel()).isTrue();
            assertThat(receive.await().cancelled()).isTrue();
            assertThat(receive.cancel()).isTrue();
            comm.barrier();
            comm.send(Samples.of(7), 1 - comm.rank(), 0);
            comm.probe(1 - comm.rank(), 0);
            assertThat(room).containsExactly(-1);

            Request matched = comm.irecv(Buf.of(room), 1 - comm.rank(), 0);
            assertThat(matched.cancel()).isFalse();
            assertThat(matched.await(Duration.ofSeconds(60))).isTrue();
            assertThat(room).containsExactly(7);
        });
    }

    @Test
    void eachBlockingCollectiveHasARequestOfItsOwn() {
        Wire.MEMORY.world().run(2, comm -> {
            List<Request> done =
                    List.of(comm.blocking().barrier(), comm.blocking().barrier());
            assertThat(Request.awaitAny(done)).isZero();
            assertThat(Request.awaitAny(done)).isEqualTo(1);
        });
    }

    @EverySetup
    void anyAndSomeReportEachRequestOnce(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.send(NOTHING, 1, 2);
                comm.barrier();
                comm.send(NOTHING, 1, 0);
                comm.send(NOTHING, 1, 3);
                comm.send(NOTHING, 1, 9);
                comm.barrier();
                comm.send(NOTHING, 1, 1);
                return;
            }
            List<Request> requests = new ArrayList<>();
            for (int tag = 0; tag < 4; tag++) {
                requests.add(comm.irecv(NOTHING, 0, tag));
            }
            requests.add(comm.recvInit(NOTHING, 0, 4));
            assertThat(Request.awaitAny(requests)).isEqualTo(2);
            assertThat(Request.testAny(requests)).isEmpty();
            assertThat(Request.testSome(requests)).isEmpty();
            comm.barrier();
            comm.recv(NOTHING, 0, 9);
            assertThat(Request.testAll(requests)).isFalse();
            assertThat(Request.awaitSome(requests)).containsExactly(0, 3);
            comm.barrier();
            assertThat(Request.awaitAny(requests)).isEqualTo(1);
            assertThat(Request.awaitAny(requests)).isEqualTo(-1);
            assertThat(Request.testAny(requests)).isEmpty();
            assertThat(Request.awaitSome(requests)).isEmpty();
            assertThat(Request.testAll(requests)).isTrue();
        });
    }

    @EverySetup
    void awaitAllLetsEveryRequestSettleBeforeItThrows(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.send(Samples.of(1, 2), 1, 0);
                comm.send(Samples.of(3), 1, 1);
                return;
            }
            int[] room = new int[1];
            Request tooShort = comm.irecv(Samples.of(0), 0, 0);
            Request fine = comm.irecv(Buf.of(room), 0, 1);
            assertThatThrownBy(() -> Request.awaitAll(tooShort, fine)).isInstanceOf(TruncationException.class);
            assertThat(room).containsExactly(3);
            assertThatThrownBy(tooShort::status).isInstanceOf(TruncationException.class);
        });
    }

    @EverySetup
    void aPersistentRequestSendsWhatItsBufferHoldsAtEachStart(Setup setup) {
        setup.run(2, comm -> {
            for (SendMode mode : SendMode.values()) {
                for (int length : new int[] {1, 50_000}) {
                    int[] out = new int[length];
                    int[] in = new int[length];
                    List<PersistentRequest> both = List.of(
                            comm.recvInit(Buf.of(in), 1 - comm.rank(), 0),
                            comm.sendInit(Buf.of(out), 1 - comm.rank(), 0, mode));
                    for (int round = 0; round < 3; round++) {
                        Arrays.fill(out, round + 1);
                        PersistentRequest.startAll(both);
                        Request.awaitAll(both);
                        Samples.assertSame(in, out);
                    }
                }
            }
            PersistentRequest running = comm.recvInit(NOTHING, Comm.ANY_SOURCE, 1);
            running.start();
            assertThatThrownBy(running::start).isInstanceOf(IllegalStateException.class);
        });
    }

    @EveryWire
    void aPersistentRequestRestartsBetweenCollections(Wire wire) {
        wire.world().run(2, comm -> {
            int[] cell = new int[1];
            PersistentRequest request =
                    comm.rank() == 0 ? comm.sendInit(Buf.of(cell), 1, 0) : comm.recvInit(Buf.of(cell), 0, 0);
            long wrong = 0;
            for (int i = 0; i < 100_000; i++) {
                cell[0] = comm.rank() == 0 ? i : -1;
                request.start();
                if (i % 50_000 == 0) {
                    System.gc();
                }
                request.await();
                wrong += cell[0] == i ? 0 : 1;
            }
            assertThat(wrong).isZero();
        });
    }

    @EverySetup
    void aFutureCompletesUnattendedAndItsCallbackMayCommunicate(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.barrier();
                comm.send(Buf.of(new int[100_000]), 1, 0);
                comm.send(Samples.of(Samples.receiveInt(comm, 1, 1) + 1), 1, 2);
                comm.send(Samples.of(1), 1, 3);
                return;
            }
            CompletableFuture<Integer> answer = comm.irecv(Buf.of(new int[100_000]), 0, 0)
                    .toFuture()
                    .thenApply(status -> {
                        comm.send(Samples.of((int) status.elements()), 0, 1);
                        return Samples.receiveInt(comm, 0, 2);
                    });
            CompletableFuture<Status> failing = comm.irecv(NOTHING, 0, 3).toFuture();
            comm.barrier();
            assertThat(answer.get()).isEqualTo(100_001);
            assertThatThrownBy(failing::get).hasCauseInstanceOf(TruncationException.class);
        });
    }

    /** Each rank learns of the end through a status call, which makes no progress. */
    @EveryWire
    void aLargeTransferEndsWhileBothRanksCompute(Wire wire) {
        wire.world().run(2, comm -> {
            byte[] data = comm.rank() == 0 ? Samples.bytes(64 << 20, 1) : new byte[64 << 20];
            Request request = comm.rank() == 0 ? comm.isend(Buf.of(data), 1, 0) : comm.irecv(Buf.of(data), 0, 0);
            while (request.toString().endsWith("pending")) {
                Thread.onSpinWait();
            }
            request.status();
            Samples.assertSame(data, Samples.bytes(data.length, 1));
        });
    }

    /** The ranks poll nothing after the burst, so what was held back must go by itself. */
    @EveryWire
    void aBurstOfSendsArrivesInOrderWithNoFurtherCall(Wire wire) {
        CountDownLatch received = new CountDownLatch(1);
        wire.world().run(2, comm -> {
            comm.barrier();
            for (int i = 0; i < 2000; i++) {
                if (comm.rank() == 0) {
                    comm.isend(Samples.of(i), 1, 0);
                } else {
                    assertThat(Samples.receiveInt(comm, 0, 0)).isEqualTo(i);
                }
            }
            if (comm.rank() == 1) {
                received.countDown();
            }
            received.await();
        });
    }

    @EverySetup
    void anInterruptEndsAWaitThatCanBeLeftAndNoOther(Setup setup) {
        setup.run(2, comm -> {
            int peer = 1 - comm.rank();
            Request pending = comm.irecv(NOTHING, peer, 1);
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> comm.recv(NOTHING, peer, 0)).hasMessageEndingWith("the thread was interrupted");
            assertThatThrownBy(() -> comm.probe(peer, 0)).isInstanceOf(MpjException.class);
            assertThatThrownBy(pending::await).isInstanceOf(MpjException.class);
            int[] sum = new int[500_000];
            Arrays.fill(sum, 1);
            comm.allreduce(Buf.of(sum), Op.SUM);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(sum[499_999]).isEqualTo(2);

            comm.send(Samples.of(5), peer, 0);
            comm.send(NOTHING, peer, 1);
            assertThat(Samples.receiveInt(comm, peer, 0)).isEqualTo(5);
            pending.await();
        });
    }
}
