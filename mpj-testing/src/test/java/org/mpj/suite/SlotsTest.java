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
import org.mpj.Op;
import org.mpj.PeerFailedException;
import org.mpj.TypeMismatchException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.messaging.Connection;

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
