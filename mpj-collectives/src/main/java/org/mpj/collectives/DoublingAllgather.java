package org.mpj.collectives;

import org.mpj.internal.schedule.Steps;

/**
 * Along each dimension of the hypercube, neighbours swap all that they have. P must be a power of two, and each rank's
 * block must be in its place.
 *
 * <p>Cost: lg P rounds, P (P - 1) b bytes.
 */
final class DoublingAllgather {
    private DoublingAllgather() {}

    static void write(Steps steps, Parts all) {
        for (int bit = 1; bit < steps.size(); bit *= 2) {
            int peer = steps.rank() ^ bit;
            int mine = steps.rank() & -bit;
            int theirs = peer & -bit;
            steps.send(peer, all.range(mine, mine + bit));
            steps.receive(peer, all.range(theirs, theirs + bit));
            steps.await();
        }
    }
}
