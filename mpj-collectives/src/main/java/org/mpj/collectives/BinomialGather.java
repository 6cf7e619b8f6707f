package org.mpj.collectives;

import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The blocks climb a {@link Tree}. Each rank must know the sizes of the blocks in its subtree. It keeps them in their
 * places in {@code all} if it has that memory, and else in scratch memory.
 *
 * <p>Cost: at most lg P rounds, and at most b (P / 2) lg P bytes for root 0.
 */
final class BinomialGather {
    private BinomialGather() {}

    static void write(Steps steps, Span mine, Parts all, int root) {
        int rank = steps.rank();
        Tree tree = Tree.of(steps, root);
        if (rank == root) {
            collect(steps, tree, all, 0);
            steps.copy(mine, all.get(rank));
        } else {
            int next = rank + 1;
            Span below = steps.isAtMost(all.whole().bytes(), 0)
                    ? steps.scratch(all.bytes(next, tree.end()))
                    : all.range(next, tree.end());
            collect(steps, tree, all.from(next, below), next);
            steps.await();
            steps.send(tree.parent(), mine.then(below));
        }
        steps.await();
    }

    private static void collect(Steps steps, Tree tree, Parts room, int firstInRoom) {
        for (Tree.Child child : tree.children()) {
            steps.receive(child.rank(), room.range(child.rank() - firstInRoom, child.end() - firstInRoom));
        }
    }
}
