package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Rabenseifner's algorithm: {@link HalvingReduceScatter}, and then a gather. For long vectors, since all ranks share the
 * arithmetic. In rank order.
 *
 * <p>Cost, for a power of two: 2 lg P rounds; (P - 1) n + (n / 2) lg P bytes. Otherwise one more round, and n bytes for
 * each pair of the {@link Hypercube}.
 */
final class HalvingReduce {
    private HalvingReduce() {}

    static void write(Steps steps, Vector vector, int root) {
        Hypercube cube = new Hypercube(steps, root);
        Span work = steps.rank() == root || cube.isIdle() ? vector.output() : steps.scratch(vector.bytes());
        Span partial = cube.foldIn(vector.input(), work);
        if (!cube.isIdle()) {
            Steps corners = cube.bitReversed();
            Parts result = vector.cut(work, cube.corners());
            HalvingReduceScatter.halve(corners, result.over(partial), result);
            BinomialGather.write(corners, result.get(corners.rank()), result, cube.bitReverse(cube.cornerOf(root)));
        }
    }
}
