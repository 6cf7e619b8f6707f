package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Bruck's algorithm. A rank that has the d blocks from its own on, round a ring, gets the next d from the rank d ahead.
 * Each rank's block must be in its place.
 *
 * <p>Cost: lg P rounds, P (P - 1) b bytes.
 */
final class BruckAllgather {
    private BruckAllgather() {}

    static void write(Steps steps, Parts all) {
        int rank = steps.rank();
        int size = steps.size();
        for (int have = 1; have < size; have *= 2) {
            int count = Math.min(have, size - have);
            int ahead = (rank + have) % size;
            steps.send((rank - have + size) % size, roundRing(all, size, rank, count));
            steps.receive(ahead, roundRing(all, size, ahead, count));
            steps.await();
        }
    }

    private static Span roundRing(Parts all, int size, int first, int count) {
        int end = first + count;
        return all.range(first, Math.min(end, size)).then(all.range(0, Math.max(0, end - size)));
    }
}
