package org.mpj.internal.comm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.UserData;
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
    public record Result(Object array, long[] starts) {}

    /** Runs a collective into new memory for blocks with these {@link BlockList#starts()}, and returns that memory. */
    private interface Receiver<R> {
        R receive(CommState comm, String name, long[] starts, BiConsumer<CollectiveCall, Data> setter);
    }

    private AllocatingCollectives() {}

    public static Result gatherv(CommState comm, Data mine, Primitive element, int root) {
        return gatherv(comm, mine, root, intoOneArray(() -> element));
    }

    public static Result allgatherv(CommState comm, Data mine, Primitive element) {
        return allgatherv(comm, mine, intoOneArray(() -> element));
    }

    /** {@code element} is asked once the blocks have been checked. */
    public static Result alltoallv(CommState comm, BlockList sent, Supplier<Primitive> element) {
        return alltoallv(comm, sent, intoOneArray(element));
    }

    /** Gives the root each rank's bytes in an array of their own, so that the total may exceed what one array holds. */
    public static byte[][] gatherBytes(CommState comm, Data mine, int root) {
        return gatherv(comm, mine, root, AllocatingCollectives::intoArrayPerBlock);
    }

    /** As {@link #gatherBytes}, to every rank. */
    public static byte[][] allgatherBytes(CommState comm, Data mine) {
        return allgatherv(comm, mine, AllocatingCollectives::intoArrayPerBlock);
    }

    /** As {@link #gatherBytes}, with a block for each rank. */
    public static byte[][] alltoallBytes(CommState comm, BlockList sent) {
        return alltoallv(comm, sent, AllocatingCollectives::intoArrayPerBlock);
    }

    /** The lengths climb a tree first, so that the data can follow through the same tree. */
    private static <R> R gatherv(CommState comm, Data mine, int root, Receiver<R> receiver) {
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
            return receiver.receive(
                    comm,
                    "gatherv",
                    kept,
                    (call, out) ->
                            call.set(Collective.GATHER_TREE, root, mine, out).inBlocks(Call.EQUAL, starts));
        });
    }

    private static <R> R allgatherv(CommState comm, Data mine, Receiver<R> receiver) {
        return comm.collectives.exclusive("allgatherv", () -> {
            long[] starts = BlockList.startsOf(
                    comm.collectives.checked("allgatherv", () -> InternalCollectives.allgather(comm, mine.bytes())));
            return receiver.receive(
                    comm,
                    "allgatherv",
                    starts,
                    (call, out) -> call.set(Collective.ALLGATHERV, 0, mine, out).inBlocks(Call.EQUAL, starts));
        });
    }

    private static <R> R alltoallv(CommState comm, BlockList sent, Receiver<R> receiver) {
        return comm.collectives.exclusive("alltoallv", () -> {
            long[] starts = comm.collectives.checked("alltoallv", () -> {
                long[] sizes = new long[comm.size()];
                Arrays.setAll(sizes, comm.collectives.arguments.blocks("alltoallv", sent, sizes.length)::size);
                long[] lengths = new long[sizes.length];
                comm.collectives.run("alltoall", Collective.ALLTOALL, Data.of(sizes), Data.of(lengths), null, 0);
                return BlockList.startsOf(lengths);
            });
            return receiver.receive(
                    comm,
                    "alltoallv",
                    starts,
                    (call, out) ->
                            call.set(Collective.ALLTOALLV, 0, sent.data(), out).inBlocks(sent.starts(), starts));
        });
    }

    /** A rank's part in a bcast or a scatterv of bytes, away from the root. */
    public static byte[] receive(CommState comm, Collective kind, int root, long length) {
        return (byte[]) intoOneArray(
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

    private static Receiver<Result> intoOneArray(Supplier<Primitive> element) {
        return (comm, name, starts, setter) -> intoOneArray(comm, name, element.get(), starts, setter);
    }

    private static Result intoOneArray(
            CommState comm, String name, Primitive element, long[] starts, BiConsumer<CollectiveCall, Data> setter) {
        long count = starts[starts.length - 1] >> element.shift;
        Fault fault = misfit(element, starts);
        Object array;
        try {
            array = element.newArray(fault == null ? count : 0);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            array = element.newArray(0);
            fault = noRoom(e);
        }
        Data out = fault == null ? new ArrayData(array, element, 0, (int) count) : ArrayData.EMPTY;
        run(comm, name, starts, setter, out, fault);
        return new Result(array, starts);
    }

    private static byte[][] intoArrayPerBlock(
            CommState comm, String name, long[] starts, BiConsumer<CollectiveCall, Data> setter) {
        byte[][] arrays = new byte[starts.length - 1][];
        Data out = ArrayData.EMPTY;
        Fault fault = null;
        try {
            List<UserData> blocks = new ArrayList<>(arrays.length);
            for (int block = 0; block < arrays.length; block++) {
                arrays[block] = (byte[]) Primitive.BYTE.newArray(starts[block + 1] - starts[block]);
                blocks.add(Data.of(arrays[block]));
            }
            out = BlockList.of(blocks, null);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            Arrays.fill(arrays, null);
            fault = noRoom(e);
        }
        run(comm, name, starts, setter, out, fault);
        return arrays;
    }

    private static Fault noRoom(Throwable cause) {
        return Fault.causedBy("cannot make room for the result", cause);
    }

    /** A rank that cannot allocate still takes part, so that the others neither wait for it nor get out of step. */
    private static void run(
            CommState comm,
            String name,
            long[] starts,
            BiConsumer<CollectiveCall, Data> setter,
            Data out,
            @Nullable Fault localFault) {
        comm.collectives.run(name, call -> {
            setter.accept(call, out);
            call.outputBytes = starts[starts.length - 1];
            call.localFault = localFault;
        });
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
