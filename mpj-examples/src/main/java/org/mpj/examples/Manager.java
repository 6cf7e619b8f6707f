package org.mpj.examples;

import org.mpj.ExactSum;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;

/**
 * A manager that starts its own workers, and has them integrate 4 / (1 + x²) from 0 to 1. It needs no launcher:
 * {@code mpjava org.mpj.examples.Manager 3}.
 */
public final class Manager {
    private static final int STEPS = 50_000_000;
    private static final int TAG = 0;

    private Manager() {}

    /** Takes the number of workers; 3 by default. */
    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        Mpj.run(world -> {
            try (InterCommunicator workers = world.spawn(Launch.of(Worker.class).ranks(count), 0)) {
                // If the manager has several ranks, the first speaks for them.
                if (world.rank() == 0) {
                    workers.send(STEPS, 0, TAG);
                    report(workers.recvDouble(0, TAG), workers.remoteSize());
                }
            }
        });
    }

    private static void report(double area, int workers) {
        if (Math.abs(area - Math.PI) > 1e-9) {
            throw new IllegalStateException("the workers found " + area + ", which is not pi");
        }
        System.out.println(workers + " spawned workers found the area " + area);
    }

    /** The workers are a world of their own, and share the steps by their ranks in it. The first speaks for them. */
    static final class Worker {
        private Worker() {}

        public static void main(String[] args) {
            Mpj.run(world -> {
                InterCommunicator manager = world.job().parent().orElseThrow();
                int steps = world.bcast(world.rank() == 0 ? manager.recvInt(0, TAG) : 0, 0);
                ExactSum heights = new ExactSum();
                for (int step = world.rank(); step < steps; step += world.size()) {
                    double x = (step + 0.5) / steps;
                    heights.add(4 / (1 + x * x));
                }
                double area = world.allreduce(heights) / steps;
                if (world.rank() == 0) {
                    manager.send(area, 0, TAG);
                }
            });
        }
    }
}
