package org.mpj.examples.life;

import java.util.function.LongPredicate;
import org.mpj.Buf;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Tile;

/** One rank's tile of the board, inside a halo one cell wide. A cell is a byte: 1 if it is alive. */
public final class Board {
    final int height;
    final int width;
    final Tile tile;

    private final Cartesian grid;
    private final byte[][] cells;
    private long generation;

    /** Makes an empty board. */
    public Board(Cartesian grid, int height, int width, long generation) {
        this.grid = grid;
        this.height = height;
        this.width = width;
        this.tile = grid.tile(height, width);
        this.cells = new byte[tile.size()[0] + 2][tile.size()[1] + 2];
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
        int[] start = tile.start();
        for (int row = 1; row < cells.length - 1; row++) {
            for (int column = 1; column < cells[row].length - 1; column++) {
                long cell = (long) (start[0] + row - 1) * width + start[1] + column - 1;
                cells[row][column] = (byte) (isAlive.test(cell) ? 1 : 0);
            }
        }
    }

    /** Computes the next generation, and replaces each row by its successor. The halo must be up to date. */
    public void step() {
        byte[] above = cells[0];
        for (int row = 1; row < cells.length - 1; row++) {
            byte[] here = cells[row];
            byte[] next = new byte[here.length];
            for (int column = 1; column < here.length - 1; column++) {
                int around = three(above, column) + three(here, column) + three(cells[row + 1], column) - here[column];
                next[column] = (byte) ((around | here[column]) == 3 ? 1 : 0);
            }
            cells[row] = next;
            above = here;
        }
        generation++;
    }

    private static int three(byte[] row, int middle) {
        return row[middle - 1] + row[middle] + row[middle + 1];
    }

    /** The number of living cells in this tile. */
    public long population() {
        long alive = 0;
        for (int row = 1; row < cells.length - 1; row++) {
            for (int column = 1; column < cells[row].length - 1; column++) {
                alive += cells[row][column];
            }
        }
        return alive;
    }

    /** The tile with its halo. */
    public Buf<byte[]> field() {
        return Buf.of(cells);
    }

    Buf<byte[]> interior() {
        return field().box(new int[] {1, 1}, tile.size());
    }
}
