package org.mpj.collectives;

import java.util.List;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * Partial results climb a {@link Tree}, in rank order.
 *
 * <p>Cost: at most lg P rounds, (P - 1) n bytes. The root combines n lg P of them.
 */
final class BinomialReduce {
    private BinomialReduce() {}

    static void write(Steps steps, Vector vector, int root) {
        Tree tree = Tree.of(steps, root);
        List<Tree.Child> children = tree.children();
        boolean isRoot = steps.rank() == root;
        Span work = isRoot || children.isEmpty() ? vector.output() : steps.scratch(vector.bytes());
        Span partial = vector.input();
        for (int nearest = children.size() - 1; nearest >= 0; nearest--) {
            steps.receiveInRankOrder(children.get(nearest).rank(), partial, work);
            steps.await();
            partial = work;
        }
        if (isRoot) {
            steps.copy(partial, vector.output());
        } else {
            steps.send(tree.parent(), partial);
        }
        steps.await();
    }
}
