package org.mpj.examples;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.ObjectCommunicator;
import org.mpj.Op;
import org.mpj.topology.Cartesian;

/**
 * Particles fly through a periodic unit square, of which each rank owns a rectangle. After each step, those that have left a rectangle
 * migrate to their new owner. In the end every rank checks that it has just the particles that a run with no messages would put there.
 */
public final class Particles {
    private static final double TIME_STEP = 0.01;
    private static final int STEPS = 100;

    record Particle(long id, double x, double y, double vx, double vy) {
        static Particle initial(long id) {
            SplittableRandom random = new SplittableRandom(id);
            return new Particle(
                    id, random.nextDouble(), random.nextDouble(), random.nextGaussian(), random.nextGaussian());
        }

        Particle moved() {
            return new Particle(id, wrap(x + TIME_STEP * vx), wrap(y + TIME_STEP * vy), vx, vy);
        }

        private static double wrap(double coordinate) {
            return coordinate - Math.floor(coordinate);
        }
    }

    private Particles() {}

    /** Takes the number of particles; 100,000 by default. */
    public static void main(String[] args) {
        long count = args.length > 0 ? Long.parseLong(args[0]) : 100_000;
        Mpj.run(world -> run(world, count));
    }

    static void run(Communicator world, long count) {
        try (Cartesian grid =
                Cartesian.over(world).dims(0, 0).periodic(true, true).create()) {
            int[] dims = grid.dims();
            ToIntFunction<Particle> owner = p -> grid.rank((int) (p.x() * dims[0]), (int) (p.y() * dims[1]));
            ObjectCommunicator<Particle> comm = grid.comm().objects(Codec.of(Particle.class));

            List<Particle> mine = LongStream.iterate(grid.rank(), id -> id < count, id -> id + grid.size())
                    .mapToObj(Particle::initial)
                    .toList();
            for (int step = 0; step < STEPS; step++) {
                mine = comm.exchange(mine.stream().map(Particle::moved).toList(), owner);
            }

            for (Particle particle : mine) {
                if (!particle.equals(expected(particle.id())) || owner.applyAsInt(particle) != grid.rank()) {
                    throw new IllegalStateException(particle + " does not belong on rank " + grid.rank());
                }
            }
            long distinct = mine.stream().mapToLong(Particle::id).distinct().count();
            if (distinct != mine.size() || world.allreduce(distinct, Op.SUM) != count) {
                throw new IllegalStateException("particles were lost or doubled");
            }
            if (world.rank() == 0) {
                System.out.println(
                        count + " particles took " + STEPS + " steps on " + world.size() + " ranks: correct");
            }
        }
    }

    private static Particle expected(long id) {
        Particle particle = Particle.initial(id);
        for (int step = 0; step < STEPS; step++) {
            particle = particle.moved();
        }
        return particle;
    }
}
