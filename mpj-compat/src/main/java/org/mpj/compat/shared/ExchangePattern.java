package org.mpj.compat.shared;

import org.mpj.internal.schedule.Collective;

/**
 * Who sends a block to whom, as two of the library's collectives: one for the headers, and one for the blocks. A rank's list
 * of blocks is empty if it sends or receives none.
 *
 * @param name the call, for messages
 * @param allHearEachSender whether, within one group, each rank that sends a block sends one to every rank
 */
public record ExchangePattern(String name, boolean allHearEachSender, Collective headers, Collective blocks, int root) {
    public static final ExchangePattern ALLGATHER =
            new ExchangePattern("allgather", true, Collective.ALLGATHER, Collective.ALLGATHERV, 0);
    public static final ExchangePattern ALLTOALL =
            new ExchangePattern("alltoall", true, Collective.ALLTOALL, Collective.ALLTOALLV, 0);

    public static ExchangePattern bcast(int root) {
        return new ExchangePattern("bcast", true, Collective.BCAST, Collective.BCAST, root);
    }

    public static ExchangePattern gather(int root) {
        return new ExchangePattern("gather", false, Collective.GATHER, Collective.GATHERV, root);
    }

    public static ExchangePattern scatter(int root) {
        return new ExchangePattern("scatter", true, Collective.SCATTER, Collective.SCATTERV, root);
    }

    /** One block for each edge of the communicator's topology. */
    public static ExchangePattern neighbors(String name) {
        return new ExchangePattern(name, false, Collective.NEIGHBOR_ALLTOALL, Collective.NEIGHBOR_ALLTOALL, 0);
    }
}
