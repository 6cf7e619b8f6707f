package org.mpj.examples;

import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.InterCommunicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;

/**
 * A manager that starts its own workers, and has them integrate 4 / (1 + x²) from 0 to 1. It needs no launcher:
 * {@code mpjava org.mpj.examples.Manager 3}.
 */
public final class Manager {
    private static final int STEPS = 50_000_000;

    private Manager() {}

    /** Takes the number of workers; 3 by default. */
    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 3;
        Mpj.run(world -> {
            try (InterCommunicator workers = world.spawn(Launch.of(Worker.class).ranks(count), 0)) {
                // If the manager has several ranks, the first speaks for them.
                int root = world.rank() == 0 ? InterCommunicator.ROOT : Comm.PROC_NULL;
                double[] area = new double[1];
                workers.bcast(Buf.of(new int[] {STEPS}), root);
                workers.reduce(Buf.of(area), Buf.of(area), Op.SUM, root);
                if (world.rank() == 0) {
                    report(area[0], workers.remoteSize());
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

    /** The workers are a world of their own, and share the steps by their ranks in it. */
    static final class Worker {
        private Worker() {}

        public static void main(String[] args) {
            Mpj.run(world -> {
                InterCommunicator manager = world.job().parent().orElseThrow();
                int[] steps = new int[1];
                manager.bcast(Buf.of(steps), 0);
                double area = 0;
                for (int step = world.rank(); step < steps[0]; step += world.size()) {
                    double x = (step + 0.5) / steps[0];
                    area += 4 / (1 + x * x) / steps[0];
                }
                manager.reduce(Buf.of(new double[] {area}), null, Op.SUM, 0);
            });
        }
    }
}
