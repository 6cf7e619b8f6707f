package org.mpj.topology;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.mpj.Comm;

/** The arithmetic of a grid. Its cells are numbered in row-major order. */
final class Grid {
    final int[] dims;
    final boolean[] periodic;

    Grid(int[] dims, boolean[] periodic) {
        this.dims = dims;
        this.periodic = periodic;
    }

    int axes() {
        return dims.length;
    }

    int[] coords(int cell) {
        int[] coords = new int[axes()];
        for (int axis = axes() - 1, rest = cell; axis >= 0; rest /= dims[axis], axis--) {
            coords[axis] = rest % dims[axis];
        }
        return coords;
    }

    /** The cell at an offset from another, or {@link Comm#PROC_NULL} past an open edge. */
    int neighbor(int cell, int[] offsets) {
        int[] coords = coords(cell);
        int neighbor = 0;
        for (int axis = 0; axis < axes(); axis++) {
            long coordinate = (long) coords[axis] + offsets[axis];
            if (!periodic[axis] && (coordinate < 0 || coordinate >= dims[axis])) {
                return Comm.PROC_NULL;
            }
            neighbor = neighbor * dims[axis] + Math.floorMod(coordinate, dims[axis]);
        }
        return neighbor;
    }

    int along(int cell, int axis, int step) {
        int[] offsets = new int[axes()];
        offsets[axis] = step;
        return neighbor(cell, offsets);
    }

    /** Two for each axis, the lower first. */
    int[] neighbors(int cell) {
        return IntStream.range(0, 2 * axes())
                .map(edge -> along(cell, edge / 2, edge % 2 == 0 ? -1 : 1))
                .toArray();
    }

    /** Fills in the zeros, so that the largest of them is as small as it can be; then the next, and so on. */
    static int[] balance(int cells, int[] dims) {
        long given = 1;
        for (int dim : dims) {
            given = Math.min(given * (dim == 0 ? 1 : Math.max(dim, 0)), Integer.MAX_VALUE + 1L);
        }
        int[] free =
                IntStream.range(0, dims.length).filter(axis -> dims[axis] == 0).toArray();
        int[] factors = new int[free.length];
        if (cells < 1 || given == 0 || cells % given != 0 || !factor((int) (cells / given), cells, factors, 0)) {
            throw new IllegalArgumentException(
                    "the dimensions " + Arrays.toString(dims) + " cannot make a grid of " + cells + " ranks; "
                            + (free.length > 0
                                    ? "the product of those that are not 0 must divide that number"
                                    : "change the number of ranks, or give 0 for the dimensions that are to be chosen"));
        }
        int[] filled = dims.clone();
        for (int i = 0; i < free.length; i++) {
            filled[free[i]] = factors[i];
        }
        return filled;
    }

    private static boolean factor(int number, int largest, int[] factors, int next) {
        if (number == 1 || next == factors.length) {
            Arrays.fill(factors, next, factors.length, 1);
            return number == 1;
        }
        int[] small = IntStream.rangeClosed(1, (int) Math.sqrt(number))
                .filter(d -> number % d == 0)
                .toArray();
        for (int divisor : Arrays.stream(small)
                .flatMap(d -> IntStream.of(d, number / d))
                .sorted()
                .toArray()) {
            factors[next] = divisor;
            if (divisor > 1 && divisor <= largest && factor(number / divisor, divisor, factors, next + 1)) {
                return true;
            }
        }
        return false;
    }
}
