package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Each rank sends its block straight to the root. For long blocks, and for those whose sizes only the root knows.
 *
 * <p>Cost: 1 round, in which the root takes P - 1 messages; (P - 1) b bytes.
 */
final class DirectGather {
    private DirectGather() {}

    static void write(Steps steps, Span mine, Parts all, int root) {
        if (steps.rank() == root) {
            for (int peer = 0; peer < steps.size(); peer++) {
                if (peer != root) {
                    steps.receive(peer, all.get(peer));
                }
            }
            steps.copy(mine, all.get(root));
        } else {
            steps.send(root, mine);
        }
        steps.await();
    }
}
