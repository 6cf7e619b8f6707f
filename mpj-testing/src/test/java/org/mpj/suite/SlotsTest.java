package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.suite.Samples.NOTHING;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.TypeMismatchException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.messaging.Connection;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.schedule.Collective;

/** The short collectives that go through slots in shared memory. */
class SlotsTest {
    /** The nonblocking form always uses messages. Sums of such different numbers show any other grouping of the ranks. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 5, 6, 7, 11, 16})
    void theyGiveTheBitsThatMessagesGiveAndSendNone(int ranks) {
        Wire.SHM.world().run(ranks, comm -> {
            Random random = new Random(comm.rank());
            for (int length : List.of(0, 1, 28, 29)) {
                double[] mine = random.doubles(length)
                        .map(x -> Math.scalb(x - 0.5, random.nextInt(40)))
                        .toArray();
                double[] expected = new double[length];
                double[] expectedAll = new double[length * ranks];
                comm.async().allreduce(Buf.of(mine), Buf.of(expected), Op.SUM).await();
                comm.async().allgather(Buf.of(mine), Buf.of(expectedAll)).await();

                long before = framesSent(comm);
                double[] all = new double[length * ranks];
                comm.allgather(Buf.of(mine), Buf.of(all));
                comm.barrier();
                comm.allreduce(Buf.of(mine), Op.SUM);

                assertThat(framesSent(comm)).isEqualTo(before);
                assertThat(mine).isEqualTo(expected);
                assertThat(all).isEqualTo(expectedAll);
            }
        });
    }

    @Test
    void aRankThatRunsAheadOverwritesNothing() {
        Wire.SHM.world().run(3, world -> {
            Communicator reversed = world.split(0, -world.rank());
            for (int i = 0; i < 3000; i++) {
                Communicator comm = i % 5 < 2 ? reversed : world;
                assertThat(comm.allreduce(i * (comm.rank() + 1), Op.SUM)).isEqualTo(6 * i);
                if (i % 7 == 0) {
                    assertThat(comm.bcast(i, i % 3)).isEqualTo(i);
                }
            }
        });
    }

    @Test
    void communicatorsPastTheLastSlotsUseMessages() {
        Wire.SHM.world().run(3, world -> {
            for (int i = 0; i < 3 * world.rank(); i++) {
                world.job().self().dup().close();
            }
            for (int i = 0; i < 80; i++) {
                try (Communicator comm = world.dup()) {
                    assertThat(comm.allgather(i + comm.rank()))
                            .isEqualTo(IntStream.range(i, i + 3).toArray());
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"form", "bytes"})
    void ranksThatDifferHarmlesslyFallBackTogether(String difference) {
        Wire.SHM.world().run(4, comm -> {
            comm.barrier();
            int[] all = new int[4];
            Buf<int[]> mine = Samples.of(10 + comm.rank());
            if (comm.rank() != 2) {
                comm.allgather(mine, Buf.of(all));
            } else if (difference.equals("form")) {
                comm.async().allgather(mine, Buf.of(all)).await();
            } else {
                comm.allgather(mine.asBytes(), Buf.of(all).asBytes());
            }
            assertThat(all).containsExactly(10, 11, 12, 13);
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @Test
    void ranksThatDisagreeAllFailAndWriteNoResult() {
        Wire.SHM.world().run(2, comm -> {
            comm.barrier();
            int[] result = {-1};
            assertThatThrownBy(() -> comm.allreduce(Samples.of(1), Buf.of(result), comm.rank() == 0 ? Op.SUM : Op.MAX))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContainingAll("allreduce(1 int, SUM)", "allreduce(1 int, MAX)");
            assertThat(result).containsExactly(-1);
        });
    }

    @RepeatedTest(10)
    void aMessageThatAnEarlierCallHasLeftFailsTheNext() {
        Wire.SHM.world().run(2, comm -> {
            comm.barrier();
            Throwable early = catchThrowable(() -> comm.bcast(1, comm.rank()));
            Throwable late = catchThrowable(() -> comm.allreduce(1, Op.SUM));
            assertThat(early != null ? early : late).isInstanceOf(TypeMismatchException.class);
        });
    }

    /** No buffer of Java 17 can be made to throw, so this test brings memory of its own. */
    @Test
    void memoryThatThrowsFailsTheCallAndHangsNothing() {
        Wire.SHM.world().run(2, comm -> {
            CommState state = Handles.state(comm);
            Data freed = Data.of(new FreedStorage(), Primitive.LONG, 0, 16);
            if (comm.rank() == 1) {
                comm.recv(NOTHING, 0, 0);
                comm.send(Buf.of(new long[2]), 0, 0);
                comm.allgather(1L);
                return;
            }
            assertThatThrownBy(() -> state.pointToPoint.sendrecv(ArrayData.EMPTY, 1, 0, freed, 1, 0, Envelope::bytes))
                    .hasMessageContainingAll("cannot copy the message", "freed");
            assertThatThrownBy(() -> state.collectives.run(
                            "allgather", Collective.ALLGATHER, Data.of(new long[1]), freed, null, 0))
                    .hasMessageContaining("freed");
            assertThatThrownBy(comm.job()::close).hasMessageContaining("broke down");
        });
    }

    @Test
    void memoryThatThrowsWhileACallCopiesItsInputFailsEveryRank() {
        Wire.SHM.world().run(2, comm -> {
            Data both = comm.rank() == 0 ? Data.of(new FreedStorage(), Primitive.LONG, 0, 16) : Data.of(new long[2]);
            assertThatThrownBy(() ->
                            Handles.state(comm).collectives.run("alltoall", Collective.ALLTOALL, both, both, null, 0))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContainingAll(
                            (comm.rank() == 0 ? ": " : "it failed on rank 0, which reports: \"") + "cannot copy",
                            "freed");
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    private static final class FreedStorage extends Storage {
        FreedStorage() {
            super(Primitive.LONG, new Object());
        }

        @Override
        public boolean readOnly() {
            return false;
        }

        @Override
        protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
            throw new IllegalStateException("freed");
        }

        @Override
        protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
            throw new IllegalStateException("freed");
        }

        @Override
        protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
            throw new IllegalStateException("freed");
        }

        @Override
        protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
            throw new IllegalStateException("freed");
        }
    }

    @Test
    void aRankThatHasLeftFailsTheCallOfOneThatWaitsForAnotherToo() {
        Wire.SHM.world().run(4, comm -> {
            comm.barrier();
            if (comm.rank() == 0) {
                comm.recv(NOTHING, 2, 0);
            }
            if (comm.rank() != 3) {
                assertThatThrownBy(() -> comm.allreduce(1, Op.SUM)).isInstanceOf(PeerFailedException.class);
            }
            if (comm.rank() == 2) {
                comm.send(NOTHING, 0, 0);
            }
        });
    }

    @Test
    void pairsAndStridedDataAreReduced() {
        Wire.SHM.world().run(5, comm -> {
            int[] grid = {comm.rank() % 2, -1, comm.rank(), -1};
            comm.allreduce(Buf.of(grid).asOne(Datatype.INT.vector(2, 1, 2)), Op.MAXLOC);
            assertThat(grid).containsExactly(1, -1, 1, -1);
        });
    }

    private static long framesSent(Communicator comm) {
        return Handles.state(comm).owner.messenger.peers.connections().stream()
                .mapToLong(Connection::framesSent)
                .sum();
    }
}
