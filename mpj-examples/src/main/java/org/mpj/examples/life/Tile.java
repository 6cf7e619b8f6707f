package org.mpj.examples.life;

import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.topology.Cartesian;

/** One rank's rectangle of the board, inside a halo one cell wide. A cell is a byte: 1 if it is alive. */
public final class Tile {
    private final Cartesian grid;
    /** The board's rows and columns. */
    final int[] board;
    /** This tile's, without the halo. */
    final int[] size;

    final byte[] cells;

    private final int[] corner;
    private final int stride;
    private long generation;

    /** Makes an empty tile. The tiles of a grid differ by one row or column at most. */
    public Tile(Cartesian grid, int height, int width, long generation) {
        int[] dims = grid.dims();
        if (height < dims[0] || width < dims[1]) {
            throw new IllegalArgumentException("a board " + width + " wide and " + height + " high is too small for "
                    + dims[1] + " by " + dims[0] + " tiles");
        }
        this.grid = grid;
        this.board = new int[] {height, width};
        this.corner = cornerOf(grid.comm().rank());
        this.size = sizeOf(grid.comm().rank());
        this.stride = size[1] + 2;
        if (((long) height / dims[0] + 3) * ((long) width / dims[1] + 3) >= Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "the tiles would have over 2 GiB each; use more ranks or a smaller board");
        }
        this.cells = new byte[(size[0] + 2) * stride];
        this.generation = generation;
    }

    /** The grid of all tiles. */
    public Cartesian grid() {
        return grid;
    }

    /** How many steps lie behind these cells. */
    public long generation() {
        return generation;
    }

    /** Brings cells to life by their number on the board, counted row by row. */
    public void fill(LongPredicate isAlive) {
        for (int row = 0; row < size[0]; row++) {
            for (int column = 0; column < size[1]; column++) {
                long cell = (long) (corner[0] + row) * board[1] + corner[1] + column;
                cells[(row + 1) * stride + column + 1] = (byte) (isAlive.test(cell) ? 1 : 0);
            }
        }
    }

    /** Computes the next generation in place. The halo must be up to date. */
    public void step() {
        byte[] above = Arrays.copyOf(cells, stride);
        byte[] here = new byte[stride];
        for (int start = stride; start <= size[0] * stride; start += stride) {
            System.arraycopy(cells, start, here, 0, stride);
            for (int column = 1; column <= size[1]; column++) {
                int around = three(above, column)
                        + three(here, column)
                        + three(cells, start + stride + column)
                        - here[column];
                cells[start + column] = (byte) ((around | here[column]) == 3 ? 1 : 0);
            }
            System.arraycopy(here, 0, above, 0, stride);
        }
        generation++;
    }

    private static int three(byte[] row, int middle) {
        return row[middle - 1] + row[middle] + row[middle + 1];
    }

    /** The number of living cells in this tile. */
    public long population() {
        byte[] own = interior().pack();
        return IntStream.range(0, own.length).filter(i -> own[i] != 0).count();
    }

    /** A rectangle of this tile. Row and column 0 are in the halo. */
    Buf<byte[]> box(int[] start, int[] extent) {
        return Buf.of(cells).asOne(Datatype.BYTE.subarray(new int[] {size[0] + 2, stride}, extent, start));
    }

    Buf<byte[]> interior() {
        return box(new int[] {1, 1}, size);
    }

    /** Where a rank's tile lies in the whole board. */
    Datatype<byte[]> placeOf(int rank) {
        return Datatype.BYTE.subarray(board, sizeOf(rank), cornerOf(rank));
    }

    private int[] cornerOf(int rank) {
        return new int[] {border(rank, 0, 0), border(rank, 1, 0)};
    }

    private int[] sizeOf(int rank) {
        return new int[] {border(rank, 0, 1) - border(rank, 0, 0), border(rank, 1, 1) - border(rank, 1, 0)};
    }

    private int border(int rank, int axis, int side) {
        return (int) ((long) board[axis] * (grid.coords(rank)[axis] + side) / grid.dims()[axis]);
    }
}
