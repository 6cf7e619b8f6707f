package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.SendMode;
import org.mpj.io.ParallelFile;

/** Memory that throws fails the requests that need it, and no more. Here it is a nested array that has lost its last row. */
class LostMemoryTest {
    private static final String CAUSE = "row 1 is null";

    private static Buf<long[]> broken(int count) {
        long[][] rows = new long[2][count / 2];
        Buf<long[]> view = Buf.of(rows);
        rows[1] = null;
        return view;
    }

    @EveryWire
    void aSendFailsWithItsReceive(Wire wire) {
        wire.world().run(2, comm -> {
            for (SendMode mode : SendMode.values()) {
                for (int count : new int[] {2, 12_000, 200_000}) {
                    if (comm.rank() == 0) {
                        assertThatThrownBy(() -> comm.send(broken(count), 1, 0, mode))
                                .isInstanceOf(MpjException.class)
                                .hasRootCauseInstanceOf(IllegalArgumentException.class)
                                .hasMessageContaining(CAUSE);
                    } else {
                        assertThatThrownBy(() -> comm.recv(Buf.of(new long[count]), 0, 0))
                                .hasMessageContainingAll("rank 0", "could not read", CAUSE);
                    }
                    assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
                }
            }
        });
    }

    @Test
    void soDoesOneToThisRankItself() {
        Wire.MEMORY.world().run(1, comm -> {
            assertThatThrownBy(() -> comm.send(broken(2), 0, 0)).hasMessageContaining(CAUSE);
            assertThatThrownBy(() -> comm.recv(Buf.of(new long[2]), 0, 0)).hasMessageContaining(CAUSE);
            Request early = comm.irecv(Buf.of(new long[2]), 0, 0);
            assertThatThrownBy(() -> comm.send(broken(2), 0, 0)).hasMessageContaining(CAUSE);
            assertThatThrownBy(early::await).hasMessageContaining(CAUSE);
        });
    }

    @Test
    void aSendrecvThatCannotSendStillTakesItsMessage() {
        Wire.MEMORY.world().run(2, comm -> {
            if (comm.rank() == 0) {
                assertThatThrownBy(() -> comm.sendrecv(broken(2), 1, 0, Buf.of(new int[1]), 1, 0))
                        .hasMessageContaining(CAUSE);
                assertThat(comm.recvInt(1, 0)).isEqualTo(2);
            } else {
                assertThatThrownBy(() -> comm.recv(Buf.of(new long[2]), 0, 0)).hasMessageContaining(CAUSE);
                comm.send(1, 0, 0);
                comm.send(2, 0, 0);
            }
        });
    }

    @Test
    void aReceiveFailsAlone() {
        Wire.SHM.world().run(2, comm -> {
            long[][] rows = new long[2][100_000];
            if (comm.rank() == 0) {
                comm.recv(NOTHING, 1, 0);
                comm.send(Buf.of(rows), 1, 0);
            } else {
                Request request = comm.irecv(Buf.of(rows), 0, 0);
                rows[1] = null;
                comm.send(NOTHING, 0, 0);
                assertThatThrownBy(request::await).hasMessageContaining(CAUSE);
            }
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void aMergedWriteFailsOnEveryRankAndLeavesTheFileUsable(@TempDir Path folder) {
        Wire.MEMORY.world().run(3, comm -> {
            try (ParallelFile file = ParallelFile.open(
                    comm, folder.resolve("file"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                file.setView(8L * comm.rank(), Datatype.LONG.resized(0, 24));
                assertThatThrownBy(() -> file.writeAtAll(0, comm.rank() == 1 ? broken(100) : Buf.of(new long[100])))
                        .hasMessageContaining(CAUSE);
                file.writeAtAll(0, Buf.of(new long[100]));
                assertThat(file.size()).isEqualTo(2400);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"2, false", "2, true", "4000, false", "100000, false", "100000, true"})
    void aCollectiveFailsOnEveryRankThatNeedsTheData(int count, boolean strict) {
        Wire.SHM.world().with("mpj.strict", strict).run(9, comm -> {
            Buf<long[]> mine = comm.rank() == 3 ? broken(count) : Buf.of(new long[count]);
            Buf<long[]> blocks = comm.rank() == 3 ? broken(18) : Buf.of(new long[18]);
            assertThatThrownBy(() -> comm.allreduce(mine, Buf.of(new long[count]), Op.SUM))
                    .isInstanceOf(MpjException.class);
            assertThatThrownBy(() -> comm.allgather(mine, Buf.of(new long[9 * count])))
                    .hasMessageContaining(CAUSE);
            assertThatThrownBy(() -> comm.alltoall(blocks, Buf.of(new long[18])))
                    .hasMessageContaining(CAUSE);
            assertThat(comm.allreduce(1, Op.SUM)).isEqualTo(9);
        });
    }
}
