package org.mpj.collectives;

import org.mpj.internal.schedule.Steps;

/**
 * {@link RingReduceScatter}, and then {@link RingAllgather}. For long vectors and commutative operations.
 *
 * <p>Cost: 2 (P - 1) rounds, 2 (P - 1) n bytes.
 */
final class RingAllreduce {
    private RingAllreduce() {}

    static void write(Steps steps, Vector vector) {
        Parts result = vector.cut(vector.output(), steps.size());
        RingReduceScatter.circulate(steps, result.over(vector.input()), result);
        RingAllgather.write(steps, result);
    }
}
