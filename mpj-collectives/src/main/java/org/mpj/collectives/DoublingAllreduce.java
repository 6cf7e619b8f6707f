package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Along each dimension of the {@link Hypercube}, neighbours swap their partial results and both combine them. In rank order,
 * so both get the same bits.
 *
 * <p>Cost, for a power of two: lg P rounds, n P lg P bytes. Otherwise at most two more rounds, and 2 n bytes for each
 * pair.
 */
final class DoublingAllreduce {
    private DoublingAllreduce() {}

    static void write(Steps steps, Vector vector) {
        Hypercube cube = new Hypercube(steps, 0);
        Span partial = cube.foldIn(vector.input(), vector.output());
        if (!cube.isIdle()) {
            Steps corners = cube.inOrder();
            for (int bit = 1; bit < corners.size(); bit *= 2) {
                int peer = corners.rank() ^ bit;
                corners.send(peer, partial);
                corners.receiveInRankOrder(peer, partial, vector.output());
                corners.await();
                partial = vector.output();
            }
            steps.copy(partial, vector.output());
        }
        cube.foldOut(vector.output());
    }
}
