package org.mpj;

import java.util.Arrays;
import org.mpj.internal.collective.Invocation;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.memory.Data;
import org.mpj.internal.memory.Primitive;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/** The collectives that learn their counts from the other ranks, and allocate their results. */
final class Allocating {
    private Allocating() {}

    /** The lengths climb a tree first, so that the data can follow through the same tree. */
    static <A> Blocks<A> gatherv(Communicator comm, Buf<A> mine, int root) {
        Scope scope = comm.scope;
        scope.checkRank("gatherv", "root", root);
        long[] lengths = new long[comm.size()];
        Data own = Buf.of(new long[] {mine.sizeBytes()}).data;
        Data known = Buf.of(lengths).data;
        Call first = Call.of(Collective.GATHER_LENGTHS, root, own.bytes(), known.bytes());
        Collectives.run(scope, "gatherv", new Invocation(first, own, known, null, false));

        Blocks<A> all = allocate(comm, "gatherv", mine.type(), comm.rank() == root ? lengths : new long[comm.size()]);
        Call second = Call.of(Collective.GATHER_TREE, root, mine.sizeBytes(), all.data.bytes());
        Collectives.run(
                scope,
                "gatherv",
                new Invocation(second.inBlocks(Call.EQUAL, lengths), mine.data, all.data, null, false));
        return all;
    }

    static <A> Blocks<A> allgatherv(Communicator comm, Buf<A> mine) {
        Blocks<A> all = allocate(comm, "allgatherv", mine.type(), comm.allgather(mine.sizeBytes()));
        comm.allgatherv(mine, all);
        return all;
    }

    static <A> Blocks<A> alltoallv(Communicator comm, Blocks<A> out) {
        if (out.size() != comm.size()) {
            throw comm.scope.badArgument(
                    "alltoallv", "there are " + out.size() + " blocks for " + comm.size() + " ranks");
        }
        long[] lengths = new long[comm.size()];
        comm.alltoall(Buf.of(out.bytes), Buf.of(lengths));
        Blocks<A> in = allocate(comm, "alltoallv", out.get(comm.rank()).type(), lengths);
        comm.alltoallv(out, in);
        return in;
    }

    private static <A> Blocks<A> allocate(Communicator comm, String call, Datatype<A> type, long[] lengths) {
        Primitive element = type.element;
        long[] counts = new long[lengths.length];
        for (int peer = 0; peer < lengths.length; peer++) {
            if (lengths[peer] % element.bytes() != 0) {
                String problem = "rank " + peer + " sent " + lengths[peer] + " bytes, which are not " + element + "s";
                throw comm.scope.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
            }
            counts[peer] = lengths[peer] / element.bytes();
        }
        return Buf.allocate(type.elementType(), Arrays.stream(counts).sum()).blocks(counts);
    }
}
