package org.mpj;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/** The one place where the arguments of collectives are checked, and turned into what the schedule runner takes. */
sealed class Invocations permits InterInvocations {
    static final Invocation BARRIER =
            new Invocation(Call.of(Collective.BARRIER, 0, 0, 0), Data.EMPTY, Data.EMPTY, null, false);

    final Scope scope;

    Invocations(Scope scope) {
        this.scope = scope;
    }

    Invocation bcast(Buf<?> data, int root) {
        if (data == null) {
            throw new NullPointerException(scope.message("bcast", "every rank needs a buffer, but this is null"));
        }
        Data output = isRoot("bcast", root) ? data.data : data.writable();
        return new Invocation(Call.of(Collective.BCAST, root, 0, output.bytes()), Data.EMPTY, output, null, false);
    }

    Invocation gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        if (!isRoot("gather", root)) {
            return moving(Call.of(Collective.GATHER, root, mine.sizeBytes(), 0), mine.data, Data.EMPTY);
        }
        return gathering("gather", Collective.GATHER, root, mine, atRoot("gather", all));
    }

    Invocation allgather(Buf<?> mine, Buf<?> all) {
        return gathering("allgather", Collective.ALLGATHER, 0, mine, all);
    }

    private Invocation gathering(String name, Collective collective, int root, Buf<?> mine, Buf<?> all) {
        Call call = Call.of(collective, root, mine.sizeBytes(), all.sizeBytes());
        return withOwnBlock(name, call, mine.data, all.writable(), mine, all);
    }

    Invocation scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        if (!isRoot("scatter", root)) {
            return moving(Call.of(Collective.SCATTER, root, 0, mine.sizeBytes()), Data.EMPTY, mine.writable());
        }
        Buf<?> whole = atRoot("scatter", all);
        Call call = Call.of(Collective.SCATTER, root, whole.sizeBytes(), mine.sizeBytes());
        return withOwnBlock("scatter", call, whole.data, mine.writable(), mine, whole);
    }

    /** For a call in which {@code mine} pairs with this rank's block among the equal blocks of {@code all}. */
    private Invocation withOwnBlock(String name, Call call, Data input, Data output, Buf<?> mine, Buf<?> all) {
        long bytes = mine.sizeBytes();
        if (all.sizeBytes() != bytes * size()) {
            throw scope.badArgument(
                    name,
                    "the buffer must hold exactly " + size() + " blocks of " + describe(mine.data) + ", but it holds "
                            + describe(all.data));
        }
        checkTypes(name, mine.data, 0, all.data, rank() * bytes, bytes);
        if (output.overlapsItself() || !input.mayOverlap(output)) {
            return moving(call, input, output);
        }
        long items = all.count() / size();
        boolean inPlace = all.count() % size() == 0 && mine.isSameAs(all.slice(rank() * items, items));
        return new Invocation(inPlace ? call.inPlaceAt(rank() * bytes) : call, input, output, null, !inPlace);
    }

    Invocation gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        if (!isRoot("gatherv", root)) {
            return moving(Call.of(Collective.GATHERV, root, mine.sizeBytes(), 0), mine.data, Data.EMPTY);
        }
        return gathering("gatherv", Collective.GATHERV, root, mine, atRoot("gatherv", all));
    }

    Invocation allgatherv(Buf<?> mine, Blocks<?> all) {
        return gathering("allgatherv", Collective.ALLGATHERV, 0, mine, all);
    }

    private Invocation gathering(String name, Collective collective, int root, Buf<?> mine, Blocks<?> all) {
        Call call =
                Call.of(collective, root, mine.sizeBytes(), all.data.bytes()).inBlocks(Call.EQUAL, all.bytes);
        return intoBlocks(withOwnBlock(name, call, mine.data, all.writable(), mine, all), all);
    }

    Invocation scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        if (!isRoot("scatterv", root)) {
            return moving(Call.of(Collective.SCATTERV, root, 0, mine.sizeBytes()), Data.EMPTY, mine.writable());
        }
        Blocks<?> blocks = atRoot("scatterv", all);
        Call call = Call.of(Collective.SCATTERV, root, blocks.data.bytes(), mine.sizeBytes());
        return withOwnBlock(
                "scatterv", call.inBlocks(blocks.bytes, Call.EQUAL), blocks.data, mine.writable(), mine, blocks);
    }

    private Invocation withOwnBlock(String name, Call call, Data input, Data output, Buf<?> mine, Blocks<?> all) {
        Buf<?> own = ownBlock(name, all);
        checkAlike(name, mine.data, own.data);
        boolean inPlace = mine.isSameAs(own) && mine.sizeBytes() > 0 && !output.overlapsItself();
        return inPlace
                ? new Invocation(call.inPlaceAt(all.packedOffset(rank())), input, output, null, false)
                : moving(call, input, output);
    }

    Invocation alltoall(Buf<?> out, Buf<?> in) {
        checkAlike("alltoall", out.data, in.data);
        checkEqualBlocks("alltoall", out, size());
        return moving(Call.of(Collective.ALLTOALL, 0, out.sizeBytes(), in.sizeBytes()), out.data, in.writable());
    }

    Invocation alltoallv(Blocks<?> out, Blocks<?> in) {
        checkAlike("alltoallv", ownBlock("alltoallv", out).data, ownBlock("alltoallv", in).data);
        Call call = Call.of(Collective.ALLTOALLV, 0, out.data.bytes(), in.data.bytes());
        return intoBlocks(moving(call.inBlocks(out.bytes, in.bytes), out.data, in.writable()), in);
    }

    static Invocation neighbors(Blocks<?> out, Blocks<?> in, int[] sources) {
        Call call = Call.of(Collective.NEIGHBORS, 0, out.data.bytes(), in.data.bytes())
                .inBlocks(out.bytes, in.bytes);
        Data output = in.writable();
        if (output.overlapsItself() && written(in, sources).data.overlapsItself()) {
            return overlapped(call, "");
        }
        return new Invocation(call, out.data, output, null, out.data.mayOverlap(output));
    }

    /** The blocks of neighbours that are not there are never written, and may well be one. */
    private static Blocks<?> written(Blocks<?> in, int[] sources) {
        return Blocks.of(IntStream.range(0, in.size())
                .filter(edge -> sources[edge] != Comm.PROC_NULL)
                .mapToObj(in::get)
                .toList());
    }

    /** Names the first two blocks that overlap, if that has doomed a call. */
    private static Invocation intoBlocks(Invocation invocation, Blocks<?> in) {
        for (int second = 1; invocation.doom() != null && second < in.size(); second++) {
            for (int first = 0; first < second; first++) {
                if (Blocks.of(List.<Buf<?>>of(in.get(first), in.get(second)))
                        .data
                        .overlapsItself()) {
                    return overlapped(invocation.call(), ": " + describe(in, first) + ", and " + describe(in, second));
                }
            }
        }
        return invocation;
    }

    private static String describe(Blocks<?> blocks, int peer) {
        return "that of rank " + peer + ", " + describe(blocks.get(peer).data) + " at index " + blocks.offset(peer);
    }

    /** The rank still takes part, so that the others neither wait for it nor get out of step. */
    private static Invocation overlapped(Call call, String which) {
        return Invocation.doomed(
                call, Fault.of(Fault.Kind.OTHER, "two of the blocks that it receives into overlap" + which));
    }

    Invocation reduce(Buf<?> mine, @Nullable Buf<?> result, Op<?> op, int root) {
        if (isRoot("reduce", root)) {
            return reducing("reduce", Collective.REDUCE, root, mine, atRoot("reduce", result), op);
        }
        Reduction reduction = bind("reduce", op, mine);
        Call call = reducing(Call.of(Collective.REDUCE, root, mine.sizeBytes(), 0), reduction);
        return new Invocation(call, mine.data, Data.EMPTY, reduction, false);
    }

    Invocation allreduce(Buf<?> mine, Buf<?> result, Op<?> op) {
        return reducing("allreduce", Collective.ALLREDUCE, 0, mine, result, op);
    }

    Invocation scan(Buf<?> mine, Buf<?> result, Op<?> op) {
        return reducing("scan", Collective.SCAN, 0, mine, result, op);
    }

    Invocation exscan(Buf<?> mine, Buf<?> result, Op<?> op) {
        return reducing("exscan", Collective.EXSCAN, 0, mine, result, op);
    }

    private Invocation reducing(String name, Collective collective, int root, Buf<?> mine, Buf<?> result, Op<?> op) {
        Reduction reduction = bind(name, op, mine);
        checkAlike(name, mine.data, result.data);
        Call call = reducing(Call.of(collective, root, mine.sizeBytes(), result.sizeBytes()), reduction);
        Data output = result.writable();
        return mine.isSameAs(result)
                ? new Invocation(call.inPlaceAt(0), mine.data, output, reduction, false)
                : new Invocation(call, mine.data, output, reduction, mine.data.mayOverlap(output));
    }

    Invocation reduceScatter(Blocks<?> parts, Buf<?> result, Op<?> op) {
        Buf<?> own = ownBlock("reduceScatter", parts);
        checkAlike("reduceScatter", own.data, result.data);
        Reduction reduction = bind("reduceScatter", op, own);
        for (int peer = 0; peer < size(); peer++) {
            if (!bind("reduceScatter", op, parts.get(peer)).equals(reduction)) {
                throw scope.badArgument("reduceScatter", "block " + peer + " holds other types than block " + rank());
            }
        }
        Call call = Call.of(Collective.REDUCE_SCATTER, 0, parts.data.bytes(), result.sizeBytes());
        call = reducing(call.inBlocks(parts.bytes, Call.EQUAL), reduction);
        return new Invocation(call, parts.data, result.writable(), reduction, parts.data.mayOverlap(result.data));
    }

    static Call reducing(Call call, Reduction reduction) {
        return call.reducing(reduction.item().size(), reduction.commutative());
    }

    static Invocation moving(Call call, Data input, Data output) {
        return output.overlapsItself()
                ? overlapped(call, ", or one overlaps itself")
                : new Invocation(call, input, output, null, input.mayOverlap(output));
    }

    Reduction bind(String name, Op<?> op, Buf<?> data) {
        try {
            return op.bind(data);
        } catch (IllegalArgumentException e) {
            throw scope.badArgument(name, String.valueOf(e.getMessage()));
        }
    }

    private boolean isRoot(String name, int root) {
        scope.checkRank(name, "root", root);
        return rank() == root;
    }

    <T> T atRoot(String name, @Nullable T argument) {
        if (argument == null) {
            throw new NullPointerException(scope.message(name, "the root's buffer is null"));
        }
        return argument;
    }

    private Buf<?> ownBlock(String name, Blocks<?> blocks) {
        sizes(name, blocks, size());
        return blocks.get(rank());
    }

    /** Checks that there is a block for each of these ranks, and returns the blocks' sizes. */
    long[] sizes(String name, Blocks<?> blocks, int ranks) {
        if (blocks.size() != ranks) {
            throw scope.badArgument(name, "there are " + blocks.size() + " blocks for " + ranks + " ranks");
        }
        return blocks.bytes;
    }

    void checkEqualBlocks(String name, Buf<?> all, int count) {
        long elements = Signature.elements(all.data.signature(0, all.sizeBytes()), all.sizeBytes());
        if (elements % count != 0 || all.sizeBytes() % count != 0) {
            throw scope.badArgument(name, describe(all.data) + " do not make " + count + " equal blocks");
        }
    }

    /** Checks two sides of what this rank passes to itself. */
    private void checkAlike(String name, Data one, Data other) {
        if (one.bytes() != other.bytes()) {
            throw scope.badArgument(name, "one side holds " + describe(one) + ", but the other " + describe(other));
        }
        checkTypes(name, one, 0, other, 0, one.bytes());
    }

    private void checkTypes(String name, Data one, long oneAt, Data other, long otherAt, long bytes) {
        if (bytes > 0 && !Signature.fits(one.signature(oneAt, bytes), other.signature(otherAt, bytes))) {
            String problem = "one side holds " + describe(one) + ", but the other " + describe(other);
            throw scope.failure(name, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
        }
    }

    private static String describe(Data data) {
        return Signature.describe(data.signature(0, data.bytes()), data.bytes());
    }

    private int rank() {
        return scope.context.rank();
    }

    int size() {
        return scope.context.size();
    }
}
