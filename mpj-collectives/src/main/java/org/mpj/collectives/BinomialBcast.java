package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The data flows down a {@link Tree}.
 *
 * <p>Cost: at most lg P rounds, (P - 1) n bytes. The root sends n lg P of them.
 */
final class BinomialBcast {
    private BinomialBcast() {}

    static void write(Steps steps, Span data, int root) {
        Tree tree = Tree.of(steps, root);
        if (steps.rank() != root) {
            steps.receive(tree.parent(), data);
            steps.await();
        }
        for (Tree.Child child : tree.children()) {
            steps.send(child.rank(), data);
        }
        steps.await();
    }
}
