package org.mpj.internal.comm;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/**
 * The arguments of collectives between two groups. The groups may differ in size, so every call with blocks becomes its "v"
 * form. A root is passed on by its number among the members of both groups.
 */
final class InterArguments extends CollectiveArguments {
    private final Sides sides;
    private final EqualBlocks sentBlocks;
    private final EqualBlocks receivedBlocks;

    InterArguments(CommState comm, Sides sides) {
        super(comm);
        this.sides = sides;
        this.sentBlocks = new EqualBlocks(sides.remoteSize());
        this.receivedBlocks = new EqualBlocks(sides.remoteSize());
    }

    @Override
    void checkAndSet(
            CollectiveCall call,
            String name,
            Collective kind,
            @Nullable Data in,
            @Nullable Data out,
            @Nullable ReduceOp op,
            int root) {
        Collective across = switch (kind) {
            case GATHER -> Collective.GATHERV;
            case SCATTER -> Collective.SCATTERV;
            case ALLGATHER, ALLGATHERV -> Collective.ALLGATHER_ACROSS;
            case ALLTOALL -> Collective.ALLTOALLV;
            case SCAN, EXSCAN ->
                throw new UnsupportedOperationException(comm.message("a scan", "it has no meaning between two groups"));
            default -> kind;
        };
        if (!kind.hasRoot) {
            if (across == Collective.ALLGATHER_ACROSS || across == Collective.ALLTOALLV) {
                exchange(call, name, across, given(name, in), given(name, out));
            } else {
                super.checkAndSet(call, name, kind, in, out, op, root); // as if the local group were alone
            }
        } else if (root == Context.PROC_NULL) {
            call.set(across, Sides.NOBODY, ArrayData.EMPTY, ArrayData.EMPTY);
        } else if (root == CommState.ROOT) {
            asRoot(call, name, across, atRoot(name, across == Collective.SCATTERV ? in : out), op);
        } else {
            comm.checkRank(name, "root", root);
            awayFromRoot(call, name, across, in, out, op, sides.remote(root));
        }
    }

    private void asRoot(CollectiveCall call, String name, Collective kind, Data data, @Nullable ReduceOp op) {
        switch (kind) {
            case GATHERV ->
                checkOverlap(call.set(kind, sides.self(), ArrayData.EMPTY, data.writable())
                        .inBlocks(Call.EQUAL, starts(name, data, receivedBlocks)));
            case SCATTERV ->
                call.set(kind, sides.self(), joined(data), ArrayData.EMPTY)
                        .inBlocks(starts(name, data, sentBlocks), Call.EQUAL);
            // The root's input is never read. It only gives the call the size that the other group's has.
            case REDUCE ->
                call.set(kind, sides.self(), data, data.writable())
                        .reduceWith(bind(name, op, (UserData) data, 0, data.bytes()));
            default -> call.set(kind, sides.self(), ArrayData.EMPTY, data);
        }
    }

    private void exchange(CollectiveCall call, String name, Collective kind, Data in, Data out) {
        long[] sent = kind == Collective.ALLTOALLV ? starts(name, in, sentBlocks) : Call.EQUAL;
        checkOverlap(call.set(kind, 0, joined(in), out.writable()).inBlocks(sent, starts(name, out, receivedBlocks)));
    }

    private static Data joined(Data data) {
        return data instanceof BlockList blocks ? blocks.data() : data;
    }

    /** Those of the blocks for the remote ranks. */
    private long[] starts(String name, Data all, EqualBlocks equal) {
        if (all instanceof BlockList) {
            return blocks(name, all, sides.remoteSize()).starts();
        }
        checkEqualBlocks(name, all, sides.remoteSize());
        return equal.starts(all.bytes());
    }

    @Override
    int size() {
        return sides.localSize();
    }
}
