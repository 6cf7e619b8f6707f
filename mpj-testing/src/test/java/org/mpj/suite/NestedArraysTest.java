package org.mpj.suite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.assertSame;

import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.io.ParallelFile;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Tile;

/** Nested arrays in messages, collectives and files. */
class NestedArraysTest {
    private static final int ROWS = 300;
    private static final int COLUMNS = 257;

    private static int[][] rows(long seed) {
        return split(Samples.ints(ROWS * COLUMNS, seed), COLUMNS);
    }

    private static int[][] split(int[] flat, int columns) {
        return IntStream.range(0, flat.length / columns)
                .mapToObj(row -> Arrays.copyOfRange(flat, row * columns, (row + 1) * columns))
                .toArray(int[][]::new);
    }

    private static int[] flat(int[][] rows) {
        return Stream.of(rows).flatMapToInt(IntStream::of).toArray();
    }

    @EveryWire
    void theyMatchFlatArraysAndOtherShapes(Wire wire) {
        wire.world().run(2, comm -> {
            int peer = 1 - comm.rank();
            int[][][] cube = new int[COLUMNS][ROWS / 3][3];
            comm.sendrecv(Buf.of(rows(comm.rank())), peer, 0, Buf.of(cube), peer, 0);
            int[] back = new int[ROWS * COLUMNS];
            comm.sendrecv(Buf.of(cube), peer, 0, Buf.of(back), peer, 0);
            assertSame(back, flat(rows(comm.rank())));
        });
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void reductionsGiveWhatFlatArraysDo(Mode mode) {
        Wire.SHM.world().run(3, comm -> {
            int[] expected = flat(rows(comm.rank()));
            comm.allreduce(Buf.of(expected), Op.SUM);
            Buf<int[]> mine = Buf.of(rows(comm.rank()));
            int[][] result = new int[COLUMNS][ROWS];
            mode.run(
                    comm,
                    () -> comm.allreduce(mine, Buf.of(result), Op.SUM),
                    form -> form.allreduce(mine, Buf.of(result), Op.SUM));
            assertSame(flat(result), expected);

            int[][] small = {{1, 2}, {3, comm.rank()}};
            Buf<int[]> column = Buf.of(small).box(new int[] {0, 1}, new int[] {2, 1});
            mode.run(comm, () -> comm.allreduce(column, Op.SUM), form -> form.allreduce(column, Op.SUM));
            assertThat(flat(small)).containsExactly(1, 6, 3, 3);
        });
    }

    @Test
    void boxesTransposeAMatrix() {
        Wire.MEMORY.world().run(3, comm -> {
            int[][] wide = split(
                    IntStream.range(12 * comm.rank(), 12 * comm.rank() + 12).toArray(), 6);
            int[][] tall = new int[6][2];
            comm.alltoallv(
                    Blocks.of(IntStream.range(0, 3)
                            .mapToObj(peer -> Buf.of(wide).box(new int[] {0, 2 * peer}, new int[] {2, 2}))
                            .toList()),
                    Buf.of(tall).blocks(4, 4, 4));
            for (int row = 0; row < 6; row++) {
                assertThat(tall[row]).containsExactly(6 * row + 2 * comm.rank(), 6 * row + 2 * comm.rank() + 1);
            }
        });
    }

    @Test
    void sidesThatShareRowsAreReadFirst() {
        Wire.MEMORY.world().run(2, comm -> {
            int peer = 1 - comm.rank();
            int[][] out = rows(comm.rank());
            int[][] reversed = new int[ROWS][];
            Arrays.setAll(reversed, row -> out[ROWS - 1 - row]);
            comm.sendrecv(Buf.of(out), peer, 0, Buf.of(reversed), peer, 0);
            assertSame(flat(reversed), flat(rows(peer)));

            int[] row = Samples.ints(200_000, comm.rank());
            Buf<int[]> nested = Buf.of(new int[][] {row}).slice(0, 150_000);
            comm.sendrecv(nested, peer, 0, Buf.of(IntBuffer.wrap(row)).from(50_000), peer, 0);
            assertSame(Arrays.copyOfRange(row, 50_000, 200_000), Samples.ints(150_000, peer));
        });
    }

    @Test
    void aPersistentCallSeesRowsThatWereSwappedOrShared() {
        Wire.MEMORY.world().run(2, comm -> {
            int[][] out = {{1}, {2}};
            int[][] in = {{0}, {0}};
            PersistentRequest request = comm.persistent().alltoall(Buf.of(out), Buf.of(in));
            out[0] = new int[] {10 * comm.rank()};
            out[1] = new int[] {10 * comm.rank() + 1};
            in[0] = out[1];
            in[1] = out[0];
            request.start();
            request.await();
            assertThat(flat(in)).containsExactly(comm.rank(), 10 + comm.rank());

            in[1] = in[0];
            request.start();
            assertThatThrownBy(request::await).hasMessageContaining("both row 0 and row 1");
        });
    }

    @Test
    void aPersistentCallFindsBlocksThatHaveComeToShareARow() {
        Wire.MEMORY.world().run(2, comm -> {
            int[][] x = {{0}};
            int[][] y = {{0}};
            PersistentRequest request =
                    comm.persistent().allgatherv(Samples.of(1), Blocks.of(List.of(Buf.of(x), Buf.of(y))));
            y[0] = x[0];
            request.start();
            assertThatThrownBy(request::await).hasMessageContaining("share a row");
        });
    }

    @Test
    void aRowIsNeverReceivedIntoTwice() {
        Wire.MEMORY.world().run(2, comm -> {
            int[][] rows = {{1, 2}, {3, 4}};
            PersistentRequest receive = comm.recvInit(Buf.of(rows), 0, 0);
            Buf<int[]> left = Buf.of(rows).box(new int[] {0, 0}, new int[] {2, 1});
            comm.allgatherv(
                    Buf.of(new int[2 - comm.rank()]),
                    Blocks.of(List.of(left, Buf.of(rows[1]).from(1))));
            assertThat(flat(rows)).containsExactly(0, 2, 0, 0);
            assertThatThrownBy(() -> comm.allgatherv(Buf.of(new int[2]), Blocks.of(List.of(left, Buf.of(rows[1])))))
                    .hasMessageContaining("overlap");

            rows[1] = rows[0];
            assertThatThrownBy(receive::start)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("both row 0 and row 1");
        });
    }

    @Test
    void tilesGoToAFileAndComeBackOnOtherRanks(@TempDir Path directory) {
        Path path = directory.resolve("field");
        Wire.MEMORY.world().run(4, comm -> useFile(comm, path, true));
        Wire.MEMORY.world().run(7, comm -> useFile(comm, path, false));
    }

    private static void useFile(Communicator comm, Path path, boolean writing) {
        try (Cartesian grid = Cartesian.over(comm).dims(0, 0).create();
                ParallelFile file = ParallelFile.open(comm, path, CREATE, READ, WRITE)) {
            Tile tile = grid.tile(5, 9);
            int[][] expected = new int[tile.size()[0] + 2][tile.size()[1] + 2];
            for (int i = 0; i < tile.size()[0]; i++) {
                for (int j = 0; j < tile.size()[1]; j++) {
                    expected[i + 1][j + 1] = 1 + 9 * (tile.start()[0] + i) + tile.start()[1] + j;
                }
            }
            int[][] read = new int[expected.length][expected[0].length];
            file.setView(0, tile.layout(Datatype.INT));
            if (writing) {
                file.writeAll(Buf.of(expected).box(new int[] {1, 1}, tile.size()));
            }
            file.readAtAll(0, Buf.of(read).box(new int[] {1, 1}, tile.size()));
            assertThat(read).isDeepEqualTo(expected);
            assertThat(file.size()).isEqualTo(4 * 5 * 9);
        }
    }
}
