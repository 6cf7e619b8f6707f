package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Comm.PROC_NULL;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Op;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Shift;

/** Grids and their neighbour collectives. */
class CartesianTest {
    @Test
    void balancedDimsKeepWhatIsGiven() {
        assertThat(Cartesian.balancedDims(72, 0, 0)).containsExactly(9, 8);
        assertThat(Cartesian.balancedDims(180, 0, 0)).containsExactly(15, 12);
        assertThat(Cartesian.balancedDims(361, 0, 0)).containsExactly(19, 19);
        assertThat(Cartesian.balancedDims(16, 0, 0, 0)).containsExactly(4, 2, 2);
        assertThat(Cartesian.balancedDims(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(Cartesian.balancedDims(Integer.MAX_VALUE, 0, 0)).containsExactly(Integer.MAX_VALUE, 1);
        assertThat(Cartesian.balancedDims(1)).isEmpty();
        for (int[] dims : new int[][] {{0, 4}, {2, 2}, {-2, -3}, {}, {1 << 30, 1 << 30, 1 << 30, 0}}) {
            assertThatThrownBy(() -> Cartesian.balancedDims(6, dims)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @EverySetup
    void coordinatesRanksAndShifts(Setup setup) {
        setup.run(6, comm -> {
            Cartesian grid = Cartesian.over(comm)
                    .dims(2, 0)
                    .periodic(false, true)
                    .create()
                    .dup();
            int row = comm.rank() / 3;
            int column = comm.rank() % 3;
            assertThat(grid.dims()).containsExactly(2, 3);
            assertThat(grid.coords()).containsExactly(row, column);
            assertThat(grid.rank(1, -4)).isEqualTo(5);
            assertThatThrownBy(() -> grid.rank(-1, 0)).hasMessage("[-1, 0] lies outside the grid [2, 3]");
            assertThat(grid.shift(0, 1))
                    .isEqualTo(row == 0 ? new Shift(PROC_NULL, column + 3) : new Shift(column, PROC_NULL));
            assertThat(grid.shift(1, -1)).isEqualTo(new Shift(3 * row + (column + 1) % 3, 3 * row + (column + 2) % 3));
            assertThat(grid.neighbor(1, 1)).isEqualTo(row == 0 ? 3 + (column + 1) % 3 : PROC_NULL);

            Cartesian ownRow = grid.sub(false, true);
            assertThat(ownRow.periodic()).containsExactly(true);
            assertThat(ownRow.comm().allgather(comm.rank())).containsExactly(3 * row, 3 * row + 1, 3 * row + 2);
            assertThat(grid.sub(true, false).comm().allgather(comm.rank())).containsExactly(column, column + 3);
            assertThat(grid.sub(false, false).coords()).isEmpty();
        });
    }

    @Test
    void aWrongDescriptionIsAnErrorOnEveryRank() {
        Wire.MEMORY.world().run(4, comm -> {
            assertThatThrownBy(() -> Cartesian.over(comm).dims(2, 3).create())
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("[2, 3]", "4 ranks", "give 0");
            assertThatThrownBy(() -> Cartesian.over(comm)
                            .dims(comm.rank() == 2 ? 1 : 2, 0)
                            .create())
                    .hasMessageContaining("but rank 2 passed [1, 0]");
            assertThatThrownBy(
                            () -> Cartesian.over(comm).dims(2, 2).periodic(true).create())
                    .hasMessageContaining("1 values for 2 axes");
        });
    }

    @EverySetup
    void onARingWhatGoesUpArrivesFromBelow(Setup setup) {
        for (int size = 1; size <= 3; size++) {
            setup.run(size, comm -> {
                Cartesian ring = Cartesian.over(comm).periodic(true).create();
                int below = Math.floorMod(comm.rank() - 1, comm.size());
                int above = (comm.rank() + 1) % comm.size();
                Buf<int[]> out = Samples.of(10 * comm.rank(), 10 * comm.rank() + 1);
                int[] in = new int[2];
                Buf<int[]> room = Buf.of(in);
                for (Mode mode : Mode.values()) {
                    Arrays.fill(in, -1);
                    mode.run(ring, () -> ring.neighborAlltoall(out, room), c -> c.neighborAlltoall(out, room));
                    assertThat(in).containsExactly(10 * below + 1, 10 * above);

                    Blocks<int[]> outs = out.blocks(1, 1);
                    Blocks<int[]> swapped = Blocks.of(List.of(room.from(1), room.slice(0, 1)));
                    mode.run(
                            ring, () -> ring.neighborAlltoallv(outs, swapped), c -> c.neighborAlltoallv(outs, swapped));
                    assertThat(in).containsExactly(10 * above, 10 * below + 1);

                    Buf<int[]> mine = out.from(1);
                    mode.run(ring, () -> ring.neighborAllgather(mine, room), c -> c.neighborAllgather(mine, room));
                    assertThat(in).containsExactly(10 * below + 1, 10 * above + 1);
                    mode.run(
                            ring,
                            () -> ring.neighborAllgatherv(mine, swapped),
                            c -> c.neighborAllgatherv(mine, swapped));
                    assertThat(in).containsExactly(10 * above + 1, 10 * below + 1);
                }
            });
        }
    }

    @EverySetup
    void aMissingNeighboursBlockIsLeftAloneAlsoInPlace(Setup setup) {
        int length = 50_000;
        setup.run(2, comm -> {
            int[] both = new int[2 * length];
            Arrays.setAll(both, i -> 10 * comm.rank() + i / length);
            Cartesian.over(comm).create().neighborAlltoall(Buf.of(both), Buf.of(both));
            assertThat(List.of(both[0], both[2 * length - 1]))
                    .isEqualTo(comm.rank() == 0 ? List.of(0, 10) : List.of(1, 11));
        });
    }

    @ParameterizedTest
    @CsvSource({"4, 4, 4, 12, 8", "6, 6, 4, 36, 24", "2, 8, 8, 8, 2", "8, 2, 4, 6, 6", "3, 7, 5, 18, 14"})
    void reorderingLetsFewerEdgesCrossHosts(int rows, int columns, int perHost, int before, int atMostAfter) {
        List<String> hosts = IntStream.range(0, rows * columns)
                .mapToObj(rank -> "host" + rank / perHost)
                .toList();
        Wire.MEMORY.world().run(hosts, comm -> {
            int plain = crossings(Cartesian.over(comm).dims(rows, columns).create());
            int reordered =
                    crossings(Cartesian.over(comm).dims(rows, columns).reorder().create());
            assertThat(plain).isEqualTo(before);
            assertThat(reordered).isLessThanOrEqualTo(atMostAfter);
        });
    }

    private static int crossings(Cartesian grid) {
        int host = grid.comm().job().hostName().hashCode();
        int[] around = {host, host, host, host};
        grid.neighborAllgather(Samples.of(host), Buf.of(around));
        return grid.comm()
                        .allreduce(
                                (int) Arrays.stream(around)
                                        .filter(other -> other != host)
                                        .count(),
                                Op.SUM)
                / 2;
    }
}
