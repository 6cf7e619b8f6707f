package org.mpj.examples;

import org.mpj.ExactSum;
import org.mpj.Mpj;

/**
 * Computes pi as the area under 4 / (1 + x * x) from 0 to 1. Each rank sums its share of the strips, and any number of ranks gives the
 * same digits.
 */
public final class Pi {
    private static final long STRIPS = 100_000_000;

    private Pi() {}

    /** Takes no arguments. */
    public static void main(String[] args) {
        Mpj.run(world -> {
            double width = 1.0 / STRIPS;
            ExactSum heights = new ExactSum();
            for (long strip = world.rank(); strip < STRIPS; strip += world.size()) {
                double x = (strip + 0.5) * width;
                heights.add(4 / (1 + x * x));
            }
            double pi = world.allreduce(heights) * width;

            if (Math.abs(pi - Math.PI) > 1e-9) {
                throw new IllegalStateException(pi + " is not pi");
            }
            if (world.rank() == 0) {
                System.out.println("pi is about " + pi);
            }
        });
    }
}
