package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The blocks descend a {@link Tree}: {@link BinomialGather} backwards, on the same terms and at the same cost.
 */
final class BinomialScatter {
    private BinomialScatter() {}

    static void write(Steps steps, Parts all, Span mine, int root) {
        int rank = steps.rank();
        Tree tree = Tree.of(steps, root);
        if (rank == root) {
            distribute(steps, tree, all, 0);
            steps.copy(all.get(rank), mine);
        } else {
            int next = rank + 1;
            Span below = steps.isAtMost(all.whole().bytes(), 0)
                    ? steps.scratch(all.bytes(next, tree.end()))
                    : all.range(next, tree.end());
            steps.receive(tree.parent(), mine.then(below));
            steps.await();
            distribute(steps, tree, all.from(next, below), next);
        }
        steps.await();
    }

    private static void distribute(Steps steps, Tree tree, Parts held, int firstHeld) {
        for (Tree.Child child : tree.children()) {
            steps.send(child.rank(), held.range(child.rank() - firstHeld, child.end() - firstHeld));
        }
    }
}
