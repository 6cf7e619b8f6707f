package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.PersistentRequest;
import org.mpj.TypeMismatchException;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Tile;

/** Tiles and halo exchange, against the global array that the tiles are cut from. */
class HaloTest {
    private static final int UNTOUCHED = -1;

    /** One rank's tile with its ghost cells, flattened. Axes beyond the grid's have none. */
    private static final class Field {
        final Cartesian grid;
        final int[] global;
        final Tile tile;
        final int width;
        final int[] shape;

        Field(Cartesian grid, int width, int... global) {
            this.grid = grid;
            this.global = global;
            this.tile = grid.tile(global);
            this.width = width;
            this.shape = tile.size();
            for (int axis = 0; axis < grid.dims().length; axis++) {
                shape[axis] += 2 * width;
            }
        }

        /** A cell holds its global index. One that has none, or is a ghost before the exchange, has a value of this rank's. */
        int[] cells(boolean exchanged) {
            int[] cells = new int[IntStream.of(shape).reduce(1, Math::multiplyExact)];
            int axes = grid.dims().length;
            boolean[] periodic = grid.periodic();
            int[] start = tile.start();
            int[] size = tile.size();
            Arrays.setAll(cells, index -> {
                int value = 0;
                for (int axis = shape.length - 1, rest = index; axis >= 0; rest /= shape[axis], axis--) {
                    int local = rest % shape[axis] - (axis < axes ? width : 0);
                    int at = start[axis] + local;
                    boolean isGhost = local < 0 || local >= size[axis];
                    if (isGhost && (!exchanged || (!periodic[axis] && (at < 0 || at >= global[axis])))) {
                        return UNTOUCHED - grid.rank();
                    }
                    value = value * global[axis] + Math.floorMod(at, global[axis]);
                }
                return value;
            });
            return cells;
        }

        /** A nested array where there is one of this many axes. */
        Buf<int[]> filled(boolean nested) {
            int[] cells = cells(false);
            Buf<int[]> flat = Buf.of(cells).shaped(shape);
            if (!nested || shape.length < 2 || shape.length > 3) {
                return flat;
            }
            Buf<int[]> view = shape.length == 2
                    ? Buf.of(new int[shape[0]][shape[1]])
                    : Buf.of(new int[shape[0]][shape[1]][shape[2]]);
            view.unpack(ByteBuffer.wrap(flat.pack()));
            return view;
        }

        void check(Buf<int[]> view) {
            int[] cells = new int[(int) view.count()];
            Buf.of(cells).unpack(ByteBuffer.wrap(view.pack()));
            Samples.assertSame(cells, cells(true));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 6, 8})
    void everyGhostCellGetsItsGlobalValue(int ranks) {
        Wire.MEMORY.world().with("mpj.shake", ranks).run(ranks, comm -> {
            Random random = new Random(ranks);
            for (int trial = 0; trial < 24; trial++) {
                int axes = 1 + trial % 4;
                boolean[] periodic = new boolean[axes];
                for (int axis = 0; axis < axes; axis++) {
                    periodic[axis] = random.nextBoolean();
                }
                try (Cartesian grid = Cartesian.over(comm)
                        .dims(new int[axes])
                        .periodic(periodic)
                        .create()) {
                    int width = random.nextInt(axes == 4 ? 2 : 4);
                    int[] global = new int[axes + random.nextInt(2)];
                    Arrays.setAll(
                            global, axis -> (axis < axes ? grid.dims()[axis] * width : 0) + 1 + random.nextInt(4));
                    Field field = new Field(grid, width, global);

                    Buf<int[]> once = field.filled(trial % 3 > 0);
                    grid.exchangeHalo(once, width);
                    field.check(once);
                    Buf<int[]> again = field.filled(trial % 3 == 0);
                    PersistentRequest request = grid.haloInit(again, width);
                    request.start();
                    request.await();
                    field.check(again);
                }
            }
        });
    }

    @EveryWire
    void largeFacesArriveWhole(Wire wire) {
        wire.world().run(2, comm -> {
            try (Cartesian grid = Cartesian.over(comm)
                    .dims(1, 1, 2)
                    .periodic(true, true, true)
                    .create()) {
                Field field = new Field(grid, 2, 140, 130, 5);
                Buf<int[]> view = field.filled(true);
                grid.exchangeHalo(view, 2);
                field.check(view);
            }
        });
    }

    @Test
    void fieldsAndRowsMayBeSwappedBetweenCalls() {
        Wire.MEMORY.world().with("mpj.strict", true).run(2, comm -> {
            try (Cartesian grid = Cartesian.over(comm).periodic(true).create()) {
                int[][] u = new int[3][1];
                int[][] v = new int[3][1];
                PersistentRequest request = grid.haloInit(Buf.of(u), 1);
                for (int step = 0; step < 3; step++) {
                    u[1] = new int[] {step + comm.rank()};
                    v[1] = new int[] {-u[1][0]};
                    request.start();
                    request.await();
                    grid.exchangeHalo(Buf.of(v), 1);
                    int theirs = step + 1 - comm.rank();
                    assertThat(new int[] {u[0][0], u[2][0], v[0][0], v[2][0]})
                            .containsExactly(theirs, theirs, -theirs, -theirs);
                    int[] ghosts = u[0];
                    u[0] = v[2];
                    v[2] = ghosts;
                }
                v[0] = v[2];
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(v), 1)).hasMessageContaining("both row 0 and row 2");
                v[0] = comm.rank() == 0 ? v[2] : new int[1];
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(v), 1)).hasMessageContaining("both row 0 and row 2");
                v[0] = new int[1];
                grid.exchangeHalo(Buf.of(v), 1);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHaloWiderThanOneTileFailsEveryRankAndLeavesTheGridUsable(boolean periodic) {
        Wire.SHM.world().run(12, comm -> {
            try (Cartesian grid =
                    Cartesian.over(comm).dims(6, 2).periodic(periodic, periodic).create()) {
                Buf<int[]> uneven = Buf.of(new int[grid.coords()[0] == 4 ? 5 : 9][9]);
                assertTooWide(() -> grid.exchangeHalo(uneven, 2));
                assertTooWide(() -> grid.haloInit(uneven, 2));
                for (int round = 0; round < 2; round++) {
                    Field fit = new Field(grid, 2, 12, 5);
                    Buf<int[]> view = fit.filled(true);
                    grid.exchangeHalo(view, 2);
                    fit.check(view);
                    assertTooWide(() -> grid.exchangeHalo(new Field(grid, 2, 11, 9).filled(true), 2));
                    assertTooWide(() -> grid.exchangeHalo(new Field(grid, 2, 20, 3).filled(true), 2));
                }
            }
        });
    }

    private static void assertTooWide(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("wider than the tile");
    }

    @Test
    void otherMistakesNameTheirCause() {
        Wire.MEMORY.world().run(2, comm -> {
            try (Cartesian grid = Cartesian.over(comm).dims(2, 1).create()) {
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(new int[9]), 1))
                        .hasMessageContaining("2 axes");
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(new int[][] {{1}, {}}), 1))
                        .hasMessageContaining("no shape");
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(new int[3][3]), -1))
                        .hasMessageContaining("width is -1");
                assertThatThrownBy(() -> grid.exchangeHalo(comm.rank() == 0 ? null : Buf.of(new int[3][3]), 1))
                        .hasMessageContaining("the field is null");
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(new int[3][3 + comm.rank()]), 1))
                        .isInstanceOf(TypeMismatchException.class);
                assertThatThrownBy(() -> grid.exchangeHalo(Buf.of(new int[3][3 + comm.rank()][4 - 2 * comm.rank()]), 1))
                        .hasMessageContaining("faces have the same shape");
                assertThatThrownBy(() -> grid.tile(4)).hasMessageContaining("2 axes");
            }
        });
    }

    @Test
    void tilesCoverAnAxisEvenly() {
        Wire.MEMORY.world().run(4, comm -> {
            try (Cartesian grid = Cartesian.over(comm).create()) {
                assertThat(comm.allgather(grid.tile(10).start()[0])).containsExactly(0, 3, 6, 8);
                assertThat(comm.allgather(grid.tile(10).size()[0])).containsExactly(3, 3, 2, 2);
                assertThat(comm.allgather(grid.tile(2).size()[0])).containsExactly(1, 1, 0, 0);
                assertThat(grid.tile(Integer.MAX_VALUE, 3).start()).containsExactly(comm.rank() << 29, 0);
            }
        });
    }
}
