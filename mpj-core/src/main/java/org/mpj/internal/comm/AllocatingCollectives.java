package org.mpj.internal.comm;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/** The collectives that learn their counts from the other ranks, and allocate their results. */
public final class AllocatingCollectives {
    /**
     * A block from each rank, back to back in a new array.
     *
     * @param starts in bytes, as {@link BlockList#starts()} has them
     */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    public record Result(Object array, long[] starts) {
        /** One block of an array of bytes. */
        public ByteBuffer block(int rank) {
            return ByteBuffer.wrap((byte[]) array).slice((int) starts[rank], (int) (starts[rank + 1] - starts[rank]));
        }
    }

    private AllocatingCollectives() {}

    /** The lengths climb a tree first, so that the data can follow through the same tree. */
    public static Result gatherv(CommState comm, Data mine, Primitive element, int root) {
        return comm.collectives.exclusive("gatherv", () -> {
            long[] starts = comm.collectives.checked("gatherv", () -> {
                comm.checkRank("gatherv", "root", root);
                long[] lengths = new long[comm.size()];
                Data own = Data.of(new long[] {mine.bytes()});
                comm.collectives.run(
                        "gatherv", call -> call.set(Collective.GATHER_LENGTHS, root, own, Data.of(lengths)));
                return BlockList.startsOf(lengths);
            });
            long[] kept = comm.rank() == root ? starts : new long[starts.length];
            return run(
                    comm,
                    "gatherv",
                    element,
                    kept,
                    (call, out) ->
                            call.set(Collective.GATHER_TREE, root, mine, out).inBlocks(Call.EQUAL, starts));
        });
    }

    public static Result allgatherv(CommState comm, Data mine, Primitive element) {
        return comm.collectives.exclusive("allgatherv", () -> {
            long[] starts = BlockList.startsOf(
                    comm.collectives.checked("allgatherv", () -> InternalCollectives.allgather(comm, mine.bytes())));
            return run(
                    comm,
                    "allgatherv",
                    element,
                    starts,
                    (call, out) -> call.set(Collective.ALLGATHERV, 0, mine, out).inBlocks(Call.EQUAL, starts));
        });
    }

    /** {@code element} is asked once the blocks have been checked. */
    public static Result alltoallv(CommState comm, BlockList sent, Supplier<Primitive> element) {
        return comm.collectives.exclusive("alltoallv", () -> {
            long[] starts = comm.collectives.checked("alltoallv", () -> {
                long[] sizes = new long[comm.size()];
                Arrays.setAll(sizes, comm.collectives.arguments.blocks("alltoallv", sent, sizes.length)::size);
                long[] lengths = new long[sizes.length];
                comm.collectives.run("alltoall", Collective.ALLTOALL, Data.of(sizes), Data.of(lengths), null, 0);
                return BlockList.startsOf(lengths);
            });
            return run(
                    comm,
                    "alltoallv",
                    element.get(),
                    starts,
                    (call, out) ->
                            call.set(Collective.ALLTOALLV, 0, sent.data(), out).inBlocks(sent.starts(), starts));
        });
    }

    /** A rank's part in a bcast or a scatterv of bytes, away from the root. */
    public static byte[] receive(CommState comm, Collective kind, int root, long length) {
        return (byte[]) run(
                        comm,
                        kind.label,
                        Primitive.BYTE,
                        new long[] {0, length},
                        (call, out) -> call.set(kind, root, ArrayData.EMPTY, out))
                .array;
    }

    /** Gives every rank the root's bytes. The others' argument does not count. */
    public static byte[] bcast(CommState comm, byte[] bytes, int root) {
        long length = InternalCollectives.bcast(comm, bytes.length, root);
        if (comm.rank() != root) {
            return receive(comm, Collective.BCAST, root, length);
        }
        comm.collectives.run("bcast", Collective.BCAST, null, Data.of(bytes), null, root);
        return bytes;
    }

    /** A rank that cannot allocate still takes part, so that the others neither wait for it nor get out of step. */
    private static Result run(
            CommState comm, String name, Primitive element, long[] starts, BiConsumer<CollectiveCall, Data> setter) {
        long bytes = starts[starts.length - 1];
        Fault misfit = misfit(element, starts);
        Object array;
        try {
            array = element.newArray(misfit == null ? bytes >> element.shift : 0);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            array = element.newArray(0);
            misfit = Fault.causedBy("cannot make room for the result", e);
        }
        Fault localFault = misfit;
        Data out =
                localFault == null ? new ArrayData(array, element, 0, (int) (bytes >> element.shift)) : ArrayData.EMPTY;
        comm.collectives.run(name, call -> {
            setter.accept(call, out);
            call.outputBytes = bytes;
            call.localFault = localFault;
        });
        return new Result(array, starts);
    }

    private static @Nullable Fault misfit(Primitive element, long[] starts) {
        for (int peer = 0; peer + 1 < starts.length; peer++) {
            long length = starts[peer + 1] - starts[peer];
            if (length % element.bytes() != 0) {
                return Fault.of(
                        Fault.Kind.TYPE_MISMATCH,
                        "rank " + peer + " sent " + length + " bytes, which are not " + element + "s");
            }
        }
        return null;
    }
}
