package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/** The collectives that learn their counts from the other ranks, and allocate their results. */
final class Allocating {
    private Allocating() {}

    /** The lengths climb a tree first, so that the data can follow through the same tree. */
    static <A> Blocks<A> gatherv(Communicator comm, Buf<A> mine, int root) {
        Scope scope = comm.scope;
        long[] lengths = scope.checked("gatherv", () -> gatherLengths(comm, mine, root));
        long[] kept = comm.rank() == root ? lengths : new long[comm.size()];
        Call second = Call.of(Collective.GATHER_TREE, root, mine.sizeBytes(), sum(kept));
        return run(scope, second.inBlocks(Call.EQUAL, lengths), mine.data, mine.type(), kept);
    }

    private static long[] gatherLengths(Communicator comm, Buf<?> mine, int root) {
        comm.scope.checkRank("gatherv", "root", root);
        long[] lengths = new long[comm.size()];
        Data own = Buf.of(new long[] {mine.sizeBytes()}).data;
        Data known = Buf.of(lengths).data;
        Call call = Call.of(Collective.GATHER_LENGTHS, root, own.bytes(), known.bytes());
        Collectives.run(comm.scope, "gatherv", new Invocation(call, own, known, null, false));
        return lengths;
    }

    static <A> Blocks<A> allgatherv(Communicator comm, Buf<A> mine) {
        long[] lengths = comm.scope.checked("allgatherv", () -> comm.allgather(mine.sizeBytes()));
        Call call = Call.of(Collective.ALLGATHERV, 0, mine.sizeBytes(), sum(lengths));
        return run(comm.scope, call.inBlocks(Call.EQUAL, lengths), mine.data, mine.type(), lengths);
    }

    static <A> Blocks<A> alltoallv(Communicator comm, Blocks<A> out) {
        long[] lengths = comm.scope.checked("alltoallv", () -> exchangeLengths(comm, out));
        Call call = Call.of(Collective.ALLTOALLV, 0, out.data.bytes(), sum(lengths));
        return run(
                comm.scope,
                call.inBlocks(out.bytes, lengths),
                out.data,
                out.get(comm.rank()).type(),
                lengths);
    }

    private static long[] exchangeLengths(Communicator comm, Blocks<?> out) {
        long[] lengths = new long[comm.size()];
        comm.alltoall(Buf.of(comm.scope.invocations.sizes("alltoallv", out, comm.size())), Buf.of(lengths));
        return lengths;
    }

    /** A rank's part in a bcast or a scatterv of bytes, away from the root. */
    static Buf<byte[]> receive(Scope scope, Collective collective, int root, long length) {
        return run(scope, Call.of(collective, root, 0, length), Data.EMPTY, Datatype.BYTE, new long[] {length})
                .get(0);
    }

    /** A rank that cannot allocate still takes part, so that the others neither wait for it nor get out of step. */
    private static <A> Blocks<A> run(Scope scope, Call call, Data input, Datatype<A> type, long[] lengths) {
        Blocks<A> result = null;
        Fault doom = misfit(type.element, lengths);
        try {
            if (doom == null) {
                long[] counts = Arrays.stream(lengths)
                        .map(bytes -> bytes / type.element.bytes())
                        .toArray();
                result = Buf.allocate(type.elementType(), sum(counts)).blocks(counts);
            }
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            doom = Fault.causedBy("cannot make room for the result", e);
        }
        Invocation invocation = doom != null
                ? Invocation.doomed(call, doom)
                : new Invocation(call, input, requireNonNull(result).data, null, false);
        Collectives.run(
                scope,
                call.collective() == Collective.GATHER_TREE
                        ? "gatherv"
                        : call.collective().toString(),
                invocation);
        return requireNonNull(result);
    }

    private static @Nullable Fault misfit(Primitive element, long[] lengths) {
        for (int peer = 0; peer < lengths.length; peer++) {
            if (lengths[peer] % element.bytes() != 0) {
                String problem = "rank " + peer + " sent " + lengths[peer] + " bytes, which are not " + element + "s";
                return Fault.of(Fault.Kind.TYPE_MISMATCH, problem);
            }
        }
        return null;
    }

    private static long sum(long[] numbers) {
        return Arrays.stream(numbers).sum();
    }
}
