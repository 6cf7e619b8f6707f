package org.mpj.topology;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.mpj.Comm;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.EqualBlocks;
import org.mpj.internal.comm.Neighborhood;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/** The arguments of the neighbour collectives, and their one algorithm: all receives, and then all sends, in one round. */
final class NeighborExchange implements Neighborhood {
    private final CommState comm;
    private final Neighbors neighbors;
    private final EqualBlocks sentBlocks;
    private final EqualBlocks receivedBlocks;

    NeighborExchange(CommState comm, Neighbors neighbors) {
        this.comm = comm;
        this.neighbors = neighbors;
        this.sentBlocks = new EqualBlocks(neighbors.destinations.length);
        this.receivedBlocks = new EqualBlocks(neighbors.sources.length);
    }

    @Override
    public void checkAndSet(CollectiveCall call, String name, Collective kind, Data in, Data out) {
        if (kind == Collective.HALO) {
            Halo halo = (Halo) out;
            call.set(kind, 0, in, halo).inBlocks(halo.digests, halo.starts);
            return;
        }
        long[] sent = kind == Collective.NEIGHBOR_ALLGATHER
                ? Call.EQUAL
                : starts(name, in, sentBlocks, neighbors.destinations.length, "destinations");
        long[] received = starts(name, out, receivedBlocks, neighbors.sources.length, "sources");
        call.set(kind, 0, in instanceof BlockList blocks ? blocks.data() : in, out.writable())
                .inBlocks(sent, received);
        if (call.output.overlapsItself() && writtenBlocks(out, received).overlapsItself()) {
            call.failForOverlap("");
        } else {
            call.overlapping = call.input.mayOverlap(call.output);
        }
    }

    private long[] starts(String name, Data all, EqualBlocks equal, int edges, String role) {
        if (all instanceof BlockList blocks) {
            if (blocks.parts() != edges) {
                throw comm.badArgument(name, "there are " + blocks.parts() + " blocks for " + edges + " " + role);
            }
            return blocks.starts();
        }
        long items = all.bytes() / ((UserData) all).item().size();
        if (edges > 0 && items % edges != 0) {
            throw comm.badArgument(name, items + " items do not make equal blocks for " + edges + " neighbours");
        }
        return equal.starts(all.bytes());
    }

    /** The blocks of neighbours that are not there are never written, and may well be one. */
    private BlockList writtenBlocks(Data all, long[] starts) {
        BlockList blocks = all instanceof BlockList given ? given : BlockList.backToBack((UserData) all, starts);
        return BlockList.of(
                IntStream.range(0, blocks.parts())
                        .filter(edge -> neighbors.sources[edge] != Comm.PROC_NULL)
                        .mapToObj(blocks::block)
                        .toList(),
                null);
    }

    @Override
    public void plan(Collective collective, int root, Steps steps) {
        if (collective == Collective.HALO) {
            Halo.plan(steps, neighbors.sources);
            return;
        }
        for (int edge = 0; edge < neighbors.sources.length; edge++) {
            if (neighbors.sources[edge] != Comm.PROC_NULL) {
                steps.receive(neighbors.sources[edge], block(steps.output(), Size::receivedStart, edge));
            }
        }
        for (int i = 0; i < neighbors.destinations.length; i++) {
            int edge = neighbors.sendOrder.applyAsInt(i);
            if (neighbors.destinations[edge] != Comm.PROC_NULL) {
                steps.send(
                        neighbors.destinations[edge],
                        collective == Collective.NEIGHBOR_ALLGATHER
                                ? steps.input()
                                : block(steps.input(), Size::sentStart, edge));
            }
        }
    }

    static Span block(Span whole, IntFunction<Size> start, int edge) {
        return whole.slice(start.apply(edge), start.apply(edge + 1).minus(start.apply(edge)));
    }
}
