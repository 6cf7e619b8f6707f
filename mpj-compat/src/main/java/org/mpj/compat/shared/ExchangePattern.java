package org.mpj.compat.shared;

import java.util.List;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.comm.CollectiveCalls;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.schedule.Collective;

/**
 * Who sends a block to whom, as two of the library's collectives: one for the headers, and one for the blocks. A rank's list
 * of blocks is empty if it sends or receives none.
 *
 * @param name the call, for messages
 * @param allHearEachSender whether, within one group, each rank that sends a block sends one to every rank
 */
public record ExchangePattern(String name, boolean allHearEachSender, Collective headers, Collective blocks, int root) {
    static final Buf<?> EMPTY = Buf.of(new byte[0]);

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

    void describeHeaders(CollectiveCalls calls, CollectiveCall call, Headers out, Headers in) {
        calls.checkAndSet(
                call,
                name,
                headers,
                out.data(),
                (headers == Collective.BCAST && out.size() > 0 ? out : in).data(),
                root);
    }

    void describeBlocks(CollectiveCalls calls, CollectiveCall call, List<Buf<?>> out, List<Buf<?>> in) {
        switch (blocks) {
            case BCAST -> calls.checkAndSet(call, name, blocks, only(out), only(out.isEmpty() ? in : out), root);
            case GATHERV, ALLGATHERV -> calls.checkAndSet(call, name, blocks, only(out), all(in), root);
            case SCATTERV -> calls.checkAndSet(call, name, blocks, all(out), only(in), root);
            default -> calls.checkAndSet(call, name, blocks, all(out), all(in), root);
        }
    }

    private static Data only(List<Buf<?>> blocks) {
        return Handles.data(blocks.isEmpty() ? EMPTY : blocks.get(0));
    }

    private static Data all(List<Buf<?>> blocks) {
        return Handles.data(Blocks.of(blocks));
    }
}
