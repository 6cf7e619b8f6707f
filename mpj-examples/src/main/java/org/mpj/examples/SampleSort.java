package org.mpj.examples;

import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.Op;

/**
 * Sorts random longs across the ranks. Each sorts its share; samples of all shares give the values at which to cut; and
 * one exchange sends every value to the rank that owns its range.
 */
public final class SampleSort {
    private static final int SAMPLES_PER_RANK = 64;

    private SampleSort() {}

    /** Takes the number of values; 10 million by default. */
    public static void main(String[] args) {
        long total = args.length > 0 ? Long.parseLong(args[0]) : 10_000_000;
        Mpj.run(world -> {
            long share = total / world.size() + (world.rank() < total % world.size() ? 1 : 0);
            long[] values = new SplittableRandom(world.rank()).longs(share).toArray();
            long checksum = checksum(world, values);

            double start = Mpj.wtime();
            long[] sorted = sort(world, values);
            double seconds = world.allreduce(Mpj.wtime() - start, Op.MAX);

            check(world, sorted, total, checksum);
            if (world.rank() == 0) {
                System.out.printf(
                        Locale.ROOT, "sorted %,d longs on %d ranks in %.2f s: correct%n", total, world.size(), seconds);
            }
        });
    }

    /** Returns this rank's part of the result. Lower ranks get lower values. */
    private static long[] sort(Communicator world, long[] values) {
        Arrays.sort(values);
        long[] samples = new long[values.length == 0 ? 0 : SAMPLES_PER_RANK];
        Arrays.setAll(samples, i -> values[(int) ((long) i * values.length / SAMPLES_PER_RANK)]);
        long[] allSamples = world.allgatherv(Buf.of(samples)).array();
        Arrays.sort(allSamples);

        int[] counts = new int[world.size()];
        int owner = 0;
        for (long value : values) {
            while (owner + 1 < world.size() && value >= allSamples[(owner + 1) * (allSamples.length / world.size())]) {
                owner++;
            }
            counts[owner]++;
        }
        long[] mine = world.alltoallv(Buf.of(values).blocks(counts)).array();
        Arrays.sort(mine);
        return mine;
    }

    private static void check(Communicator world, long[] sorted, long total, long checksum) {
        long largest = sorted.length == 0 ? Long.MIN_VALUE : sorted[sorted.length - 1];
        long previous = world.exscan(largest, Op.MAX);
        for (long value : sorted) {
            if (value < previous) {
                throw new IllegalStateException(value + " follows " + previous);
            }
            previous = value;
        }
        if (world.allreduce((long) sorted.length, Op.SUM) != total || checksum(world, sorted) != checksum) {
            throw new IllegalStateException("the sorted values are not the ones that were given");
        }
    }

    /** A number that depends on all ranks' values, and not on their order. */
    private static long checksum(Communicator world, long[] values) {
        return world.allreduce(
                Arrays.stream(values).map(value -> value * (value >>> 29)).sum(), Op.SUM);
    }
}
