package org.mpj.collectives;

import java.util.ArrayList;
import java.util.List;
import org.mpj.internal.schedule.Steps;

/**
 * One rank's place in a binomial tree. The ranks are halved along the hypercube's dimensions, the highest first, and each
 * half that lacks a leader gets its first rank as one. So every subtree is a range of ranks, whatever the root: its
 * blocks lie side by side, and it can be reduced in rank order.
 *
 * <pre>
 * 5 ranks, root 3:     3 -> 4      3 -> 0      3 -> 2, 0 -> 1
 * </pre>
 *
 * @param parent meaningless at the root
 * @param end one past the last rank of this rank's subtree, which starts with this rank unless it is the root
 * @param children the farthest first
 */
record Tree(int parent, int end, List<Child> children) {
    /** A subtree: the ranks from its leader, {@code rank}, up to but not including {@code end}. */
    record Child(int rank, int end) {}

    static Tree of(Steps steps, int root) {
        int rank = steps.rank();
        int parent = root;
        int end = steps.size();
        List<Child> children = new ArrayList<>();
        for (int leader = root, low = 0, high = end; high - low > 1; ) {
            int middle = low + Integer.highestOneBit(high - low - 1);
            Child other = leader < middle ? new Child(middle, high) : new Child(low, middle);
            if (rank == leader) {
                children.add(other);
            } else if (rank == other.rank) {
                parent = leader;
                end = other.end;
            }
            leader = (rank < middle) == (leader < middle) ? leader : other.rank;
            low = rank < middle ? low : middle;
            high = rank < middle ? middle : high;
        }
        return new Tree(parent, end, children);
    }
}
