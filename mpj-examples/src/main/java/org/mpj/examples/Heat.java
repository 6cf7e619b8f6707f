package org.mpj.examples;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.ExactSum;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.io.ParallelFile;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Tile;

/**
 * The heat equation in a cube whose walls are held at 0, by explicit steps. It starts from a product of sines, which each step
 * only scales, and checks the result against that. A checkpoint holds the step and the whole cube, so any number of ranks can go on from it.
 */
public final class Heat {
    private static final int POINTS = 50;

    /** The diffusivity times the time step, over the square of the spacing. The steps are stable up to 1/6. */
    private static final double RATE = 0.125;

    private final Cartesian grid;
    private final Tile tile;
    private final int[] start;
    private final int[] size;
    private double[][][] u;
    private double[][][] next;
    private long step;

    private Heat(Cartesian grid) {
        this.grid = grid;
        this.tile = grid.tile(POINTS, POINTS, POINTS);
        this.start = tile.start();
        this.size = tile.size();
        this.u = new double[size[0] + 2][size[1] + 2][size[2] + 2];
        this.next = new double[size[0] + 2][size[1] + 2][size[2] + 2];
    }

    /** Takes the number of steps, 100 by default; and a checkpoint file, which it goes on from if it exists, and then replaces. */
    public static void main(String[] args) {
        int steps = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        Mpj.run(world -> run(world, steps, args.length > 1 ? Path.of(args[1]) : null));
    }

    static void run(Communicator world, int steps, @Nullable Path checkpoint) throws IOException {
        try (Cartesian grid = Cartesian.over(world).dims(0, 0, 0).create()) {
            Heat heat = new Heat(grid);
            if (checkpoint != null && world.bcast(Files.exists(checkpoint), 0)) {
                heat.restore(checkpoint);
            } else {
                heat.initialize();
            }
            for (int i = 0; i < steps; i++) {
                heat.advance();
            }
            heat.check();
            if (checkpoint != null) {
                heat.save(checkpoint);
            }
        }
    }

    private void initialize() {
        for (int i = 1; i <= size[0]; i++) {
            for (int j = 1; j <= size[1]; j++) {
                for (int k = 1; k <= size[2]; k++) {
                    u[i][j][k] = sines(i, j, k);
                }
            }
        }
    }

    private void advance() {
        grid.exchangeHalo(Buf.of(u), 1);
        for (int i = 1; i <= size[0]; i++) {
            for (int j = 1; j <= size[1]; j++) {
                for (int k = 1; k <= size[2]; k++) {
                    double around = u[i - 1][j][k]
                            + u[i + 1][j][k]
                            + u[i][j - 1][k]
                            + u[i][j + 1][k]
                            + u[i][j][k - 1]
                            + u[i][j][k + 1];
                    next[i][j][k] = u[i][j][k] + RATE * (around - 6 * u[i][j][k]);
                }
            }
        }
        double[][][] old = u;
        u = next;
        next = old;
        step++;
    }

    private void check() {
        double decay = Math.pow(1 - 6 * RATE * (1 - Math.cos(Math.PI / (POINTS + 1))), (double) step);
        double error = 0;
        for (int i = 1; i <= size[0]; i++) {
            for (int j = 1; j <= size[1]; j++) {
                for (int k = 1; k <= size[2]; k++) {
                    error = Math.max(error, Math.abs(u[i][j][k] - decay * sines(i, j, k)));
                }
            }
        }
        error = grid.comm().allreduce(error, Op.MAX);
        if (!(error < 1e-12)) {
            throw new IllegalStateException("after step " + step + ", a point is wrong by " + error);
        }
        double total = grid.comm().allreduce(new ExactSum().add(interior()));
        if (grid.rank() == 0) {
            System.out.println("after step " + step + " the heat is " + total + ": correct");
        }
    }

    private double sines(int i, int j, int k) {
        double angle = Math.PI / (POINTS + 1);
        return StrictMath.sin(angle * (start[0] + i))
                * StrictMath.sin(angle * (start[1] + j))
                * StrictMath.sin(angle * (start[2] + k));
    }

    /** The old checkpoint stays until the new one is whole. */
    private void save(Path checkpoint) throws IOException {
        Path unfinished = Path.of(checkpoint + ".part");
        try (ParallelFile file = ParallelFile.open(grid.comm(), unfinished, CREATE, TRUNCATE_EXISTING, WRITE)) {
            if (grid.rank() == 0) {
                file.write(Buf.of(new long[] {step}));
            }
            file.setView(Long.BYTES, tile.layout(Datatype.DOUBLE));
            file.writeAll(interior());
            file.sync();
        }
        if (grid.rank() == 0) {
            Files.move(unfinished, checkpoint, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private void restore(Path checkpoint) {
        try (ParallelFile file = ParallelFile.open(grid.comm(), checkpoint)) {
            long[] header = new long[1];
            file.readFullyAll(Buf.of(header));
            step = header[0];
            file.setView(Long.BYTES, tile.layout(Datatype.DOUBLE));
            file.readFullyAll(interior());
        }
    }

    private Buf<double[]> interior() {
        return Buf.of(u).box(new int[] {1, 1, 1}, size);
    }
}
