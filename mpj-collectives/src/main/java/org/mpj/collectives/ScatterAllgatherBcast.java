package org.mpj.collectives;

import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/**
 * The root scatters the data over the other ranks, which then allgather it. For long data, since the root sends it only
 * once.
 *
 * <p>Cost: at most lg P rounds and n lg P bytes, and then an allgather of n bytes on P - 1 ranks.
 */
final class ScatterAllgatherBcast {
    private ScatterAllgatherBcast() {}

    static void write(Dispatch dispatch, Steps steps, Span data, int root) {
        Steps rooted = steps.rootedAt(root);
        int rank = rooted.rank();
        int others = steps.size() - 1;
        Parts shares = Parts.even(data, others, Size.of(Long.BYTES));
        if (others > 0) {
            Parts withRoot = new Parts(data, member -> shares.start().apply(Math.max(0, member - 1)));
            BinomialScatter.write(rooted, withRoot, withRoot.get(rank), 0);
        }
        if (rank > 0) {
            dispatch.allgather(rooted.among(others, rank - 1, member -> member + 1), shares.get(rank - 1), shares);
        }
    }
}
