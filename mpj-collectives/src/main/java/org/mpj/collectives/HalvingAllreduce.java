package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Rabenseifner's algorithm: {@link HalvingReduceScatter}, and then {@link DoublingAllgather}. For long vectors. In rank
 * order, and grouped as {@link DoublingAllreduce} groups them.
 *
 * <p>Cost, for a power of two: 2 lg P rounds, 2 (P - 1) n bytes. Otherwise at most two more rounds, and 2 n bytes for
 * each pair of the {@link Hypercube}.
 */
final class HalvingAllreduce {
    private HalvingAllreduce() {}

    static void write(Steps steps, Vector vector) {
        Hypercube cube = new Hypercube(steps, 0);
        Span partial = cube.foldIn(vector.input(), vector.output());
        if (!cube.isIdle()) {
            Parts result = vector.cut(vector.output(), cube.corners());
            HalvingReduceScatter.halve(cube.bitReversed(), result.over(partial), result);
            DoublingAllgather.write(cube.bitReversed(), result);
        }
        cube.foldOut(vector.output());
    }
}
