package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Comm.ANY_SOURCE;
import static org.mpj.Comm.ANY_TAG;
import static org.mpj.Comm.PROC_NULL;
import static org.mpj.suite.Samples.EAGER_LIMIT;
import static org.mpj.suite.Samples.NOTHING;

import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.Message;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.Status;
import org.mpj.TruncationException;
import org.mpj.TypeMismatchException;

/** Which message goes to which receive, and what arrives. */
class MatchingTest {
    private static final int[] SIZES = {0, 1, 300_000, 7, EAGER_LIMIT, 1000, EAGER_LIMIT + 1, 40_000, 8};

    @EverySetup
    void messagesKeepTheirOrderAcrossSizesAndModes(Setup setup) {
        int count = 3 * SIZES.length;
        setup.run(2, comm -> {
            for (boolean postedFirst : new boolean[] {true, false}) {
                List<Request> requests = new ArrayList<>();
                byte[][] room = new byte[comm.rank() * count][300_000];
                if ((comm.rank() == 0) == postedFirst) {
                    comm.barrier();
                }
                for (int i = 0; i < count; i++) {
                    SendMode mode = SendMode.values()[i / SIZES.length];
                    requests.add(
                            comm.rank() == 0
                                    ? comm.isend(Buf.of(Samples.bytes(SIZES[i % SIZES.length], i)), 1, 5, mode)
                                    : comm.irecv(
                                            Buf.of(room[i]), i % 2 == 0 ? 0 : ANY_SOURCE, i % 3 == 0 ? ANY_TAG : 5));
                }
                if ((comm.rank() == 0) != postedFirst) {
                    comm.barrier();
                }
                Request.awaitAll(requests);
                for (int i = 0; i < room.length; i++) {
                    byte[] got = Arrays.copyOf(
                            room[i], (int) requests.get(i).status().bytes());
                    Samples.assertSame(got, Samples.bytes(SIZES[i % SIZES.length], i));
                }
            }
        });
    }

    @EverySetup
    void theEarliestReceiveWinsWildcardOrNot(Setup setup) {
        setup.run(2, comm -> {
            int[] got = new int[5];
            int[][] patterns = {{ANY_SOURCE, 1}, {0, 1}, {ANY_SOURCE, ANY_TAG}, {0, ANY_TAG}, {0, 1}};
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < got.length && comm.rank() == 1; i++) {
                requests.add(comm.irecv(Buf.of(got).slice(i, 1), patterns[i][0], patterns[i][1]));
            }
            comm.barrier();
            for (int i = 0; i < got.length && comm.rank() == 0; i++) {
                comm.send(Samples.of(i + 1), 1, 1);
            }
            Request.awaitAll(requests);
            if (comm.rank() == 1) {
                assertThat(got).containsExactly(1, 2, 3, 4, 5);
            }
        });
    }

    @EverySetup
    void aWildcardReceiveTellsSourceAndTag(Setup setup) {
        setup.run(4, comm -> {
            if (comm.rank() > 0) {
                comm.send(Buf.of(new double[comm.rank()]), 0, Integer.MAX_VALUE - comm.rank());
                return;
            }
            Set<Integer> sources = new HashSet<>();
            for (int i = 0; i < 3; i++) {
                Status status = comm.recv(Buf.of(new double[9]), ANY_SOURCE, ANY_TAG);
                assertThat(status.tag()).isEqualTo(Integer.MAX_VALUE - status.source());
                assertThat(status.count(Datatype.DOUBLE)).isEqualTo(status.source());
                if (status.bytes() > 0) {
                    assertThatThrownBy(() -> status.count(Datatype.LONG)).hasMessageContaining("double");
                }
                sources.add(status.source());
            }
            assertThat(sources).containsExactlyInAnyOrder(1, 2, 3);
        });
    }

    @EverySetup
    void aShortMessageLeavesTheRestAndALongOneIsAnError(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                for (int length : new int[] {2, 120, 1_000_000, 3}) {
                    comm.send(Buf.of(IntStream.rangeClosed(1, length).toArray()), 1, 7);
                }
                return;
            }
            int[] room = {-1, -1, -1, -1, -1, -1};
            Buf<int[]> middle = Buf.of(room).slice(1, 4);
            assertThat(comm.recv(middle, 0, 7).elements()).isEqualTo(2);
            assertThat(room).containsExactly(-1, 1, 2, -1, -1, -1);
            assertThatThrownBy(() -> comm.recv(middle, 0, 7))
                    .isInstanceOf(TruncationException.class)
                    .hasMessageStartingWith("rank 1")
                    .hasMessageEndingWith("recv(source 0, tag 7) on \"" + comm.name()
                            + "\": the message holds 120 ints but the buffer holds 4");
            assertThatThrownBy(() -> comm.recv(middle, ANY_SOURCE, 7))
                    .isInstanceOf(TruncationException.class)
                    .hasMessageEndingWith("; it came from rank 0 with tag 7");
            comm.recv(middle, 0, 7);
            assertThat(room).containsExactly(-1, 1, 2, 3, -1, -1);
        });
    }

    @EverySetup
    void otherTypesAreAnErrorButBytesMatchAnything(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.send(Buf.of(new float[] {1}), 1, 0);
                comm.send(Samples.of(0x04030201), 1, 0);
                comm.send(Buf.of(new byte[] {1, 2, 3, 4}), 1, 0);
                return;
            }
            assertThatThrownBy(() -> comm.recv(Samples.of(0), 0, 0))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContaining("1 float");
            assertThat(comm.mprobe(0, 0).recv(Datatype.BYTE)).containsExactly(1, 2, 3, 4);
            assertThat(Samples.receiveInt(comm, 0, 0)).isEqualTo(0x04030201);
        });
    }

    @EverySetup
    void aSynchronousSendWaitsForItsReceive(Setup setup) {
        setup.run(2, comm -> {
            for (Buf<?> data : List.of(NOTHING, Samples.of(1))) {
                Request send = comm.isend(data, 1 - comm.rank(), 0, SendMode.SYNCHRONOUS);
                comm.probe(1 - comm.rank(), 0);
                comm.barrier();
                assertThat(send.test()).isFalse();
                comm.barrier();
                comm.recv(Samples.of(0), 1 - comm.rank(), 0);
                send.await();
            }
        });
    }

    @EverySetup
    void aBufferedSendCopiesAndReturns(Setup setup) {
        setup.run(2, comm -> {
            byte[] data = Samples.bytes(3_000_000, comm.rank());
            comm.send(Buf.of(data), 1 - comm.rank(), 0, SendMode.BUFFERED);
            Arrays.fill(data, (byte) 0);
            comm.barrier();
            comm.recv(Buf.of(data), 1 - comm.rank(), 0);
            Samples.assertSame(data, Samples.bytes(data.length, 1 - comm.rank()));
        });
    }

    @EverySetup
    void aRankCanSendToItselfBeforeOrAfterPosting(Setup setup) {
        setup.run(2, comm -> {
            for (int size : SIZES) {
                byte[] data = Samples.bytes(size, size);
                byte[] first = new byte[size];
                byte[] second = new byte[size];
                Request early = comm.irecv(Buf.of(first), comm.rank(), 0);
                comm.send(Buf.of(data), comm.rank(), 0);
                comm.send(Buf.of(data), comm.rank(), 0);
                Arrays.fill(data, (byte) 0);
                comm.recv(Buf.of(second), comm.rank(), 0);
                early.await();
                Samples.assertSame(first, Samples.bytes(size, size));
                Samples.assertSame(second, first);
            }
        });
    }

    @EverySetup
    void procNullCompletesAtOnce(Setup setup) {
        setup.run(1, comm -> {
            int[] room = {9};
            comm.send(Buf.of(room), PROC_NULL, 3, SendMode.SYNCHRONOUS);
            for (Status status : List.of(
                    comm.recv(Buf.of(room), PROC_NULL, 3),
                    comm.irecv(Buf.of(room), PROC_NULL, 3).status(),
                    comm.sendrecv(Buf.of(room), PROC_NULL, 3, Buf.of(room), PROC_NULL, 3),
                    comm.probe(PROC_NULL, 3),
                    comm.mprobe(PROC_NULL, 3).recv(Buf.of(room)))) {
                assertThat(List.of(status.source(), status.tag())).containsExactly(PROC_NULL, ANY_TAG);
                assertThat(status.elements()).isZero();
            }
            assertThat(room).containsExactly(9);
        });
    }

    @EverySetup
    void sendrecvGoesRoundARing(Setup setup) {
        setup.run(3, comm -> {
            int next = (comm.rank() + 1) % 3;
            int previous = (comm.rank() + 2) % 3;
            for (int size : new int[] {0, EAGER_LIMIT - 1, EAGER_LIMIT, EAGER_LIMIT + 1, 64 << 20}) {
                byte[] out = Samples.bytes(size, comm.rank());
                byte[] in = new byte[size];
                comm.sendrecv(Buf.of(out), next, 1, Buf.of(in), previous, 1);
                Samples.assertSame(in, Samples.bytes(size, previous));
                comm.sendrecv(Buf.of(in), previous, 2, Buf.of(in), next, 2);
                Samples.assertSame(in, out);
            }
        });
    }

    @EverySetup
    void aMessageBehindTheEagerBudgetCanBeReceivedFirst(Setup setup) {
        int count = 6000;
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                List<Request> sends = new ArrayList<>();
                for (int i = 0; i < count; i++) {
                    sends.add(comm.isend(Buf.of(Samples.bytes(1024, i)), 1, 1));
                }
                comm.send(Samples.of(42), 1, 2);
                Request.awaitAll(sends);
                return;
            }
            assertThat(Samples.receiveInt(comm, 0, 2)).isEqualTo(42);
            byte[] room = new byte[1024];
            for (int i = 0; i < count; i++) {
                comm.recv(Buf.of(room), 0, 1);
                Samples.assertSame(room, Samples.bytes(1024, i));
            }
        });
    }

    @EverySetup
    void probesDescribeAMessageAndMatchedOnesReserveIt(Setup setup) {
        setup.run(2, comm -> {
            if (comm.rank() == 0) {
                comm.send(Buf.of(new long[] {1, 2, 3}), 1, 4);
                comm.send(Buf.of(new long[100_000]), 1, 4);
                return;
            }
            while (comm.iprobe(ANY_SOURCE, ANY_TAG).isEmpty()) {
                Thread.onSpinWait();
            }
            assertThat(comm.probe(0, 4).elements()).isEqualTo(3);
            assertThat(comm.iprobe(0, 5)).isEmpty();
            Message first = comm.improbe(0, 4).orElseThrow();
            assertThat(comm.probe(0, 4).elements()).isEqualTo(100_000);
            assertThat(comm.mprobe(0, 4).recv(Datatype.LONG)).hasSize(100_000);
            assertThat(first.recv(Datatype.LONG)).containsExactly(1, 2, 3);
            assertThatThrownBy(() -> first.recv(Datatype.LONG)).isInstanceOf(IllegalStateException.class);
        });
    }

    /** A search through the queue would need 2 * 10^10 steps, and miss the deadline. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void longQueuesMatchInReverse(boolean postedFirst) {
        int count = 200_000;
        Wire.MEMORY.world().run(2, comm -> {
            int[] values = comm.rank() == 0 ? IntStream.range(0, count).toArray() : new int[count];
            boolean first = (comm.rank() == 1) == postedFirst;
            List<Request> requests = new ArrayList<>();
            if (!first) {
                comm.barrier();
            }
            for (int i = 0; i < count; i++) {
                int tag = first ? i : count - 1 - i;
                Buf<int[]> cell = Buf.of(values).slice(tag, 1);
                requests.add(
                        comm.rank() == 0
                                ? comm.isend(cell, 1, tag)
                                : comm.irecv(cell, tag % 2 == 0 ? 0 : ANY_SOURCE, tag));
            }
            if (first) {
                comm.barrier();
            }
            Request.awaitAll(requests);
            Samples.assertSame(values, IntStream.range(0, count).toArray());
        });
    }

    @Test
    void badArgumentsAreRefusedWithTheirValues() {
        Wire.MEMORY.world().run(2, comm -> {
            assertThatThrownBy(() -> comm.send(NOTHING, -1, 0))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the destination is -1, but ranks are 0 to 1");
            assertThatThrownBy(() -> comm.send(NOTHING, 0, ANY_TAG)).hasMessageContaining("the tag is ANY_TAG");
            assertThatThrownBy(() -> comm.recv(NOTHING, 2, 0)).hasMessageContaining("the source is 2");
            assertThatThrownBy(() -> comm.recv(Buf.of(ByteBuffer.allocate(1).asReadOnlyBuffer()), 0, 0))
                    .isInstanceOf(ReadOnlyBufferException.class)
                    .hasMessage("the call would write into a buffer that is read-only");
            assertThat(comm.iprobe(ANY_SOURCE, ANY_TAG)).isEmpty();
        });
    }
}
