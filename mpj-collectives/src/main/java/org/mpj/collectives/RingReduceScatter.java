package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Each block goes once round the ring, and ends at its own rank with everyone's share added. For commutative operations
 * only, since each block starts at another rank.
 *
 * <p>Cost: P - 1 rounds, (P - 1) n bytes.
 */
final class RingReduceScatter {
    private RingReduceScatter() {}

    static void write(Steps steps, Parts input, Span output) {
        Span before = steps.scratch(input.bytes(0, steps.rank()));
        Span after = steps.scratch(input.bytes(steps.rank() + 1, steps.size()));
        circulate(steps, input, input.over(before.then(output).then(after)));
    }

    /** Leaves each rank's block of the result in its place in {@code work}, which may be the input. */
    static void circulate(Steps steps, Parts input, Parts work) {
        int rank = steps.rank();
        int size = steps.size();
        int previous = Math.floorMod(rank - 1, size);
        Span partial = input.get(previous);
        for (int round = 1; round < size; round++) {
            int block = Math.floorMod(previous - round, size);
            steps.send((rank + 1) % size, partial);
            steps.receiveLeft(previous, input.get(block), work.get(block));
            steps.await();
            partial = work.get(block);
        }
        steps.copy(partial, work.get(rank));
        steps.await();
    }
}
