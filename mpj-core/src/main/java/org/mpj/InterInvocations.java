package org.mpj;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/** The arguments of collectives between two groups. A root is passed on by its number among the members of both. */
final class InterInvocations extends Invocations {
    private final Sides sides;

    InterInvocations(Scope scope, Sides sides) {
        super(scope);
        this.sides = sides;
    }

    @Override
    Invocation bcast(Buf<?> data, int root) {
        if (root == Comm.PROC_NULL) {
            return idle(Collective.BCAST);
        }
        Call call = Call.of(Collective.BCAST, member("bcast", root), 0, data.sizeBytes());
        return new Invocation(
                call, Data.EMPTY, root == InterCommunicator.ROOT ? data.data : data.writable(), null, false);
    }

    @Override
    Invocation gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        if (root != InterCommunicator.ROOT) {
            return contribution("gather", mine, root);
        }
        Buf<?> whole = atRoot("gather", all);
        return gathering(whole.writable(), equalBlocks("gather", whole));
    }

    @Override
    Invocation gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        if (root != InterCommunicator.ROOT) {
            return contribution("gatherv", mine, root);
        }
        Blocks<?> blocks = atRoot("gatherv", all);
        return gathering(blocks.writable(), sizes("gatherv", blocks, sides.remoteSize()));
    }

    private Invocation contribution(String name, Buf<?> mine, int root) {
        return root == Comm.PROC_NULL
                ? idle(Collective.GATHERV)
                : moving(Call.of(Collective.GATHERV, member(name, root), mine.sizeBytes(), 0), mine.data, Data.EMPTY);
    }

    private Invocation gathering(Data output, long[] sizes) {
        return moving(
                Call.of(Collective.GATHERV, sides.self(), 0, output.bytes()).inBlocks(Call.EQUAL, sizes),
                Data.EMPTY,
                output);
    }

    @Override
    Invocation scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        if (root != InterCommunicator.ROOT) {
            return share("scatter", mine, root);
        }
        Buf<?> whole = atRoot("scatter", all);
        return scattering(whole.data, equalBlocks("scatter", whole));
    }

    @Override
    Invocation scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        if (root != InterCommunicator.ROOT) {
            return share("scatterv", mine, root);
        }
        Blocks<?> blocks = atRoot("scatterv", all);
        return scattering(blocks.data, sizes("scatterv", blocks, sides.remoteSize()));
    }

    private Invocation share(String name, Buf<?> mine, int root) {
        return root == Comm.PROC_NULL
                ? idle(Collective.SCATTERV)
                : moving(
                        Call.of(Collective.SCATTERV, member(name, root), 0, mine.sizeBytes()),
                        Data.EMPTY,
                        mine.writable());
    }

    private Invocation scattering(Data input, long[] sizes) {
        return moving(
                Call.of(Collective.SCATTERV, sides.self(), input.bytes(), 0).inBlocks(sizes, Call.EQUAL),
                input,
                Data.EMPTY);
    }

    @Override
    Invocation allgather(Buf<?> mine, Buf<?> all) {
        return exchange(
                Collective.ALLGATHER_ACROSS, mine.data, Call.EQUAL, all.writable(), equalBlocks("allgather", all));
    }

    @Override
    Invocation allgatherv(Buf<?> mine, Blocks<?> all) {
        return exchange(
                Collective.ALLGATHER_ACROSS,
                mine.data,
                Call.EQUAL,
                all.writable(),
                sizes("allgatherv", all, sides.remoteSize()));
    }

    @Override
    Invocation alltoall(Buf<?> out, Buf<?> in) {
        return exchange(
                Collective.ALLTOALLV,
                out.data,
                equalBlocks("alltoall", out),
                in.writable(),
                equalBlocks("alltoall", in));
    }

    @Override
    Invocation alltoallv(Blocks<?> out, Blocks<?> in) {
        int peers = sides.remoteSize();
        return exchange(
                Collective.ALLTOALLV,
                out.data,
                sizes("alltoallv", out, peers),
                in.writable(),
                sizes("alltoallv", in, peers));
    }

    private static Invocation exchange(Collective collective, Data input, long[] sent, Data output, long[] received) {
        return moving(Call.of(collective, 0, input.bytes(), output.bytes()).inBlocks(sent, received), input, output);
    }

    @Override
    Invocation reduce(Buf<?> mine, @Nullable Buf<?> result, Op<?> op, int root) {
        if (root == Comm.PROC_NULL) {
            return idle(Collective.REDUCE);
        }
        // The root's input is never read. It only gives the call the size that the other group's has.
        boolean isRoot = root == InterCommunicator.ROOT;
        Buf<?> vector = isRoot ? atRoot("reduce", result) : mine;
        Data output = isRoot ? vector.writable() : Data.EMPTY;
        Reduction reduction = bind("reduce", op, vector);
        Call call = Call.of(Collective.REDUCE, member("reduce", root), vector.sizeBytes(), output.bytes());
        return new Invocation(reducing(call, reduction), vector.data, output, reduction, false);
    }

    @Override
    Invocation scan(Buf<?> mine, Buf<?> result, Op<?> op) {
        throw new UnsupportedOperationException(scope.message("a scan", "it has no meaning between two groups"));
    }

    @Override
    Invocation exscan(Buf<?> mine, Buf<?> result, Op<?> op) {
        return scan(mine, result, op);
    }

    /** An allreduce and a reduceScatter are checked as if the local group were alone. */
    @Override
    int size() {
        return sides.localSize();
    }

    private static Invocation idle(Collective collective) {
        return moving(Call.of(collective, Sides.NOBODY, 0, 0), Data.EMPTY, Data.EMPTY);
    }

    private int member(String name, int root) {
        if (root == InterCommunicator.ROOT) {
            return sides.self();
        }
        scope.checkRank(name, "root", root);
        return sides.remote(root);
    }

    private long[] equalBlocks(String name, Buf<?> all) {
        long[] sizes = new long[sides.remoteSize()];
        checkEqualBlocks(name, all, sizes.length);
        Arrays.fill(sizes, all.sizeBytes() / sizes.length);
        return sizes;
    }
}
