package org.mpj.examples;

import java.nio.file.Path;
import java.util.SplittableRandom;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.ExactSum;
import org.mpj.resilience.Checkpoint;
import org.mpj.resilience.Resilient;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Tile;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. Each rank holds a tile of every vector, inside a halo that
 * stays 0 at the boundary. The dot products are exact sums, so any number of ranks takes the same steps, to the last bit. So does a job in
 * which ranks are killed: it goes on from its last checkpoint.
 */
public final class ConjugateGradient {
    private static final double TOLERANCE = 1e-10;
    private static final int ITERATIONS_PER_CHECKPOINT = 50;

    private final Cartesian grid;
    private final int width;
    private final Tile tile;
    private final int rows;
    private final int columns;

    record Outcome(int iterations, double error) {}

    ConjugateGradient(Communicator world, int width) {
        this.grid = Cartesian.over(world).dims(0, 0).create();
        this.width = width;
        this.tile = grid.tile(width, width);
        this.rows = tile.size()[0];
        this.columns = tile.size()[1];
    }

    /** Takes the number of points along one side; 256 by default. The checkpoints go to the directory {@code cg-checkpoints}. */
    public static void main(String[] args) {
        int width = args.length > 0 ? Integer.parseInt(args[0]) : 256;
        Resilient.run(Path.of("cg-checkpoints"), (world, checkpoint) -> {
            Outcome outcome = new ConjugateGradient(world, width).solveAndCheck(checkpoint);
            if (world.rank() == 0) {
                System.out.println("solved " + width + " x " + width + " in " + outcome.iterations()
                        + " iterations; relative error " + outcome.error());
            }
        });
    }

    /** Makes up a solution, and sees whether it can be found again from its right-hand side. */
    Outcome solveAndCheck(Checkpoint checkpoint) {
        double[][] expected = newVector();
        int[] start = tile.start();
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= columns; j++) {
                expected[i][j] = new SplittableRandom((long) (start[0] + i) * width + start[1] + j).nextDouble();
            }
        }
        double[][] rightSide = newVector();
        multiply(expected, rightSide);

        double[][] solution = newVector();
        int iterations = solve(rightSide, solution, checkpoint);

        combine(solution, solution, -1, expected);
        double error = Math.sqrt(dot(solution, solution) / dot(expected, expected));
        if (!(error < 1e-4)) {
            throw new IllegalStateException("the relative error is " + error);
        }
        return new Outcome(iterations, error);
    }

    /** Returns the number of iterations. The right-hand side becomes the residual. */
    private int solve(double[][] residual, double[][] solution, Checkpoint checkpoint) {
        double[][] direction = newVector();
        double[][] product = newVector();
        combine(direction, residual, 0, direction);
        double goal = dot(residual, residual) * TOLERANCE * TOLERANCE;
        int[] iterations = {0};
        Buf<?>[] state = {Buf.of(solution), Buf.of(residual), Buf.of(direction), Buf.of(iterations)};
        checkpoint.restore(state);
        double norm = dot(residual, residual);
        while (norm > goal) {
            multiply(direction, product);
            double step = norm / dot(direction, product);
            combine(solution, solution, step, direction);
            combine(residual, residual, -step, product);
            double previousNorm = norm;
            norm = dot(residual, residual);
            combine(direction, residual, norm / previousNorm, direction);
            if (++iterations[0] % ITERATIONS_PER_CHECKPOINT == 0) {
                checkpoint.save(state);
            }
        }
        return iterations[0];
    }

    /** Applies the five-point stencil. */
    private void multiply(double[][] x, double[][] product) {
        grid.exchangeHalo(Buf.of(x), 1);
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= columns; j++) {
                product[i][j] = 4 * x[i][j] - x[i][j - 1] - x[i][j + 1] - x[i - 1][j] - x[i + 1][j];
            }
        }
    }

    private double dot(double[][] a, double[][] b) {
        ExactSum sum = new ExactSum();
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= columns; j++) {
                sum.add(a[i][j] * b[i][j]);
            }
        }
        return grid.comm().allreduce(sum);
    }

    /** Sets {@code result = a + factor * b}. */
    private void combine(double[][] result, double[][] a, double factor, double[][] b) {
        for (int i = 1; i <= rows; i++) {
            for (int j = 1; j <= columns; j++) {
                result[i][j] = a[i][j] + factor * b[i][j];
            }
        }
    }

    private double[][] newVector() {
        return new double[rows + 2][columns + 2];
    }
}
