package org.mpj.collectives;

import org.mpj.internal.schedule.Steps;

/**
 * Each rank passes the block that it got last to the next rank. For long blocks, since it uses the links between
 * neighbours only. Each rank's block must be in its place.
 *
 * <p>Cost: P - 1 rounds, P (P - 1) b bytes.
 */
final class RingAllgather {
    private RingAllgather() {}

    static void write(Steps steps, Parts all) {
        int rank = steps.rank();
        int size = steps.size();
        for (int round = 0; round < size - 1; round++) {
            steps.send((rank + 1) % size, all.get(Math.floorMod(rank - round, size)));
            steps.receive(Math.floorMod(rank - 1, size), all.get(Math.floorMod(rank - round - 1, size)));
            steps.await();
        }
    }
}
