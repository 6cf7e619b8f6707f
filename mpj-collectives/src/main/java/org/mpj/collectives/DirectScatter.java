package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The root sends each block straight to its rank. For long blocks, and for those whose sizes only the root knows.
 *
 * <p>Cost: 1 round, in which the root sends P - 1 messages; (P - 1) b bytes.
 */
final class DirectScatter {
    private DirectScatter() {}

    static void write(Steps steps, Parts all, Span mine, int root) {
        if (steps.rank() == root) {
            for (int peer = 0; peer < steps.size(); peer++) {
                if (peer != root) {
                    steps.send(peer, all.get(peer));
                }
            }
            steps.copy(all.get(root), mine);
        } else {
            steps.receive(root, mine);
        }
        steps.await();
    }
}
