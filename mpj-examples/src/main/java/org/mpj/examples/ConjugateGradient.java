package org.mpj.examples;

import java.util.List;
import java.util.SplittableRandom;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.ExactSum;
import org.mpj.Mpj;
import org.mpj.PersistentRequest;
import org.mpj.Request;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. Each rank holds a band of rows, with a halo row above
 * and below. The halos travel by persistent requests while the inner rows are computed. The dot products are exact
 * sums, so any number of ranks takes the same steps, to the last bit.
 */
public final class ConjugateGradient {
    private static final double TOLERANCE = 1e-10;
    private static final int DOWN = 0;
    private static final int UP = 1;

    private final Communicator world;
    private final int width;
    private final int firstRow;
    private final int rows;
    /** The vector that the matrix is applied to. Like every vector here, it has the two halo rows. */
    private final double[] direction;

    private final List<PersistentRequest> halos;

    record Outcome(int iterations, double error) {}

    ConjugateGradient(Communicator world, int width) {
        int rank = world.rank();
        this.world = world;
        this.width = width;
        this.firstRow = rank * (width / world.size()) + Math.min(rank, width % world.size());
        this.rows = width / world.size() + (rank < width % world.size() ? 1 : 0);
        this.direction = newVector();
        int above = rank > 0 ? rank - 1 : Comm.PROC_NULL;
        int below = rank + 1 < world.size() ? rank + 1 : Comm.PROC_NULL;
        this.halos = List.of(
                world.recvInit(row(0), above, DOWN),
                world.recvInit(row(rows + 1), below, UP),
                world.sendInit(row(1), above, UP),
                world.sendInit(row(rows), below, DOWN));
    }

    /** Takes the number of points along one side; 256 by default. */
    public static void main(String[] args) {
        int width = args.length > 0 ? Integer.parseInt(args[0]) : 256;
        Mpj.run(world -> {
            if (width < world.size()) {
                throw new IllegalArgumentException(width + " rows are too few for " + world.size() + " ranks");
            }
            Outcome outcome = new ConjugateGradient(world, width).solveAndCheck();
            if (world.rank() == 0) {
                System.out.println("solved " + width + " x " + width + " in " + outcome.iterations()
                        + " iterations; relative error " + outcome.error());
            }
        });
    }

    /** Makes up a solution, and sees whether it can be found again from its right-hand side. */
    Outcome solveAndCheck() {
        double[] expected = newVector();
        for (int row = 0; row < rows; row++) {
            double[] values =
                    new SplittableRandom(firstRow + row).doubles(width).toArray();
            System.arraycopy(values, 0, expected, (row + 1) * width, width);
        }
        System.arraycopy(expected, 0, direction, 0, expected.length);
        double[] rightSide = newVector();
        multiply(rightSide);

        double[] solution = newVector();
        int iterations = solve(rightSide, solution);

        addTo(solution, -1, expected);
        double error = Math.sqrt(dot(solution, solution) / dot(expected, expected));
        if (!(error < 1e-4)) {
            throw new IllegalStateException("the relative error is " + error);
        }
        return new Outcome(iterations, error);
    }

    /** Returns the number of iterations. */
    private int solve(double[] rightSide, double[] solution) {
        double[] residual = rightSide.clone();
        double[] product = newVector();
        System.arraycopy(residual, 0, direction, 0, residual.length);
        double norm = dot(residual, residual);
        double goal = norm * TOLERANCE * TOLERANCE;
        int iterations = 0;
        for (; norm > goal; iterations++) {
            multiply(product);
            double step = norm / dot(direction, product);
            addTo(solution, step, direction);
            addTo(residual, -step, product);
            double previousNorm = norm;
            norm = dot(residual, residual);
            for (int i = width; i < (rows + 1) * width; i++) {
                direction[i] = residual[i] + norm / previousNorm * direction[i];
            }
        }
        return iterations;
    }

    /** Applies the five-point stencil to {@link #direction}. */
    private void multiply(double[] product) {
        PersistentRequest.startAll(halos);
        for (int row = 2; row < rows; row++) {
            multiplyRow(product, row);
        }
        Request.awaitAll(halos);
        multiplyRow(product, 1);
        multiplyRow(product, rows);
    }

    private void multiplyRow(double[] product, int row) {
        for (int column = 0, i = row * width; column < width; column++, i++) {
            double left = column > 0 ? direction[i - 1] : 0;
            double right = column + 1 < width ? direction[i + 1] : 0;
            product[i] = 4 * direction[i] - left - right - direction[i - width] - direction[i + width];
        }
    }

    private double dot(double[] a, double[] b) {
        ExactSum sum = new ExactSum();
        for (int i = width; i < (rows + 1) * width; i++) {
            sum.add(a[i] * b[i]);
        }
        return world.allreduce(sum);
    }

    private void addTo(double[] target, double factor, double[] addend) {
        for (int i = width; i < (rows + 1) * width; i++) {
            target[i] += factor * addend[i];
        }
    }

    private double[] newVector() {
        return new double[(rows + 2) * width];
    }

    private Buf<double[]> row(int index) {
        return Buf.of(direction).slice((long) index * width, width);
    }
}
