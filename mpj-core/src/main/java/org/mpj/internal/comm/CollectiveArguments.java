package org.mpj.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/** The one place where the arguments of collectives are checked, and put in a {@link CollectiveCall}. Called under the lock. */
sealed class CollectiveArguments permits InterArguments {
    final CommState comm;

    @Nullable
    Neighborhood neighborhood;

    CollectiveArguments(CommState comm) {
        this.comm = comm;
    }

    /** The arguments are those of {@link CollectiveCalls#run}. */
    void checkAndSet(
            CollectiveCall call,
            String name,
            Collective kind,
            @Nullable Data in,
            @Nullable Data out,
            @Nullable ReduceOp op,
            int root) {
        if (kind.hasRoot) {
            comm.checkRank(name, "root", root);
            if (root != comm.rank()) {
                awayFromRoot(call, name, kind, in, out, op, root);
                return;
            }
        }
        // A chain of tests costs the JIT compiler less than a switch, which it compiles whole.
        if (kind == Collective.ALLREDUCE
                || kind == Collective.REDUCE
                || kind == Collective.SCAN
                || kind == Collective.EXSCAN) {
            reduction(call, name, kind, root, given(name, in), kind.hasRoot ? atRoot(name, out) : given(name, out), op);
        } else if (kind == Collective.BARRIER) {
            call.set(kind, 0, ArrayData.EMPTY, ArrayData.EMPTY);
        } else if (kind == Collective.BCAST) {
            call.set(kind, root, ArrayData.EMPTY, given(name, out));
        } else if (kind == Collective.ALLTOALL) {
            alltoall(call, name, given(name, in), given(name, out));
        } else if (kind == Collective.ALLTOALLV) {
            alltoallv(call, name, blocks(name, given(name, in), size()), blocks(name, given(name, out), size()));
        } else if (kind == Collective.GATHER || kind == Collective.ALLGATHER) {
            Data all = kind.hasRoot ? atRoot(name, out) : given(name, out);
            withOwnBlock(call.set(kind, root, given(name, in), all.writable()), name, call.input, all);
        } else if (kind == Collective.GATHERV || kind == Collective.ALLGATHERV) {
            BlockList all = blocks(name, kind.hasRoot ? atRoot(name, out) : given(name, out), size());
            call.set(kind, root, given(name, in), all.writable()).inBlocks(Call.EQUAL, all.starts());
            withOwnBlockOfList(call, name, call.input, all);
            nameOverlappingBlocks(call, all);
        } else if (kind == Collective.SCATTER) {
            call.set(kind, root, atRoot(name, in), given(name, out).writable());
            withOwnBlock(call, name, call.output, call.input);
        } else if (kind == Collective.SCATTERV) {
            BlockList all = blocks(name, atRoot(name, in), size());
            call.set(kind, root, all.data(), given(name, out).writable()).inBlocks(all.starts(), Call.EQUAL);
            withOwnBlockOfList(call, name, call.output, all);
        } else if (kind == Collective.REDUCE_SCATTER) {
            reduceScatter(call, name, blocks(name, given(name, in), size()), given(name, out), op);
        } else {
            requireNonNull(neighborhood).checkAndSet(call, name, kind, given(name, in), given(name, out));
        }
    }

    /** A rank that is not the root uses one side only. */
    final void awayFromRoot(
            CollectiveCall call,
            String name,
            Collective kind,
            @Nullable Data in,
            @Nullable Data out,
            @Nullable ReduceOp op,
            int root) {
        if (kind == Collective.BCAST) {
            call.set(kind, root, ArrayData.EMPTY, given(name, out).writable());
        } else if (kind == Collective.SCATTER || kind == Collective.SCATTERV) {
            checkOverlap(call.set(kind, root, ArrayData.EMPTY, given(name, out).writable()));
        } else {
            call.set(kind, root, given(name, in), ArrayData.EMPTY);
            if (kind == Collective.REDUCE) {
                call.reduceWith(bind(name, op, (UserData) call.input, 0, call.inputBytes));
            }
        }
    }

    private void reduction(
            CollectiveCall call,
            String name,
            Collective kind,
            int root,
            Data mine,
            Data result,
            @Nullable ReduceOp op) {
        Reduction reduction = bind(name, op, (UserData) mine, 0, mine.bytes());
        call.set(kind, root, mine, result.writable()).reduceWith(reduction);
        if (mine == result) {
            call.inPlace = true;
        } else {
            checkAlike(name, mine, 0, call.inputBytes, result, 0, call.outputBytes);
            call.inPlace = result.contains(mine, 0);
            call.overlapping = !call.inPlace && mine.mayOverlap(result);
        }
    }

    /** For a call in which {@code mine} pairs with this rank's block among the equal blocks of {@code all}. */
    private void withOwnBlock(CollectiveCall call, String name, Data mine, Data all) {
        long bytes = mine.bytes();
        long at = comm.rank() * bytes;
        if (all.bytes() != bytes * size()) {
            throw comm.badArgument(
                    name,
                    "the buffer must hold exactly " + size() + " blocks of " + mine.describe() + ", but it holds "
                            + all.describe());
        }
        if (bytes > 0 && !Signature.fits(mine.signature(0, bytes), all.signature(at, bytes))) {
            throw otherTypes(name, mine.describe(), all.describe());
        }
        checkOverlap(call);
        findInPlace(call, mine, all, at);
    }

    private void withOwnBlockOfList(CollectiveCall call, String name, Data mine, BlockList all) {
        int rank = comm.rank();
        checkAlike(name, mine, 0, mine.bytes(), all.source(rank), all.offset(rank), all.size(rank));
        checkOverlap(call);
        findInPlace(call, mine, all, all.start(rank));
    }

    private static void findInPlace(CollectiveCall call, Data mine, Data all, long at) {
        if (call.overlapping && mine.bytes() > 0 && all.contains(mine, at)) {
            call.inPlace = true;
            call.overlapping = false;
        }
    }

    private void alltoall(CollectiveCall call, String name, Data sent, Data received) {
        checkAlike(name, sent, 0, sent.bytes(), received, 0, received.bytes());
        checkEqualBlocks(name, sent, size());
        checkOverlap(call.set(Collective.ALLTOALL, 0, sent, received.writable()));
    }

    private void alltoallv(CollectiveCall call, String name, BlockList sent, BlockList received) {
        int rank = comm.rank();
        checkAlike(
                name,
                sent.source(rank),
                sent.offset(rank),
                sent.size(rank),
                received.source(rank),
                received.offset(rank),
                received.size(rank));
        checkOverlap(call.set(Collective.ALLTOALLV, 0, sent.data(), received.writable())
                .inBlocks(sent.starts(), received.starts()));
        nameOverlappingBlocks(call, received);
    }

    private void reduceScatter(CollectiveCall call, String name, BlockList parts, Data result, @Nullable ReduceOp op) {
        int rank = comm.rank();
        checkAlike(name, parts.source(rank), parts.offset(rank), parts.size(rank), result, 0, result.bytes());
        Reduction reduction = bind(name, op, parts.source(rank), parts.offset(rank), parts.size(rank));
        for (int peer = 0; peer < size(); peer++) {
            if (!bind(name, op, parts.source(peer), parts.offset(peer), parts.size(peer))
                    .isSameAs(reduction)) {
                throw comm.badArgument(name, "block " + peer + " holds other types than block " + rank);
            }
        }
        call.set(Collective.REDUCE_SCATTER, 0, parts.data(), result.writable())
                .inBlocks(parts.starts(), Call.EQUAL)
                .reduceWith(reduction);
        call.overlapping = call.input.mayOverlap(result);
    }

    /** A rank whose blocks overlap still takes part, so that the others neither wait for it nor get out of step. */
    static void checkOverlap(CollectiveCall call) {
        if (call.output.overlapsItself()) {
            call.failForOverlap(", or one overlaps itself");
        } else {
            call.overlapping = call.input.mayOverlap(call.output);
        }
    }

    /** Names the first two blocks that overlap, if the call fails for that. */
    private static void nameOverlappingBlocks(CollectiveCall call, BlockList blocks) {
        for (int second = 1; call.localFault != null && second < blocks.parts(); second++) {
            for (int first = 0; first < second; first++) {
                if (BlockList.of(List.of(blocks.block(first), blocks.block(second)), null)
                        .overlapsItself()) {
                    call.failForOverlap(": " + describeBlock(blocks, first) + ", and " + describeBlock(blocks, second));
                    return;
                }
            }
        }
    }

    private static String describeBlock(BlockList blocks, int peer) {
        return "that of rank " + peer + ", " + blocks.block(peer).describe() + " at index " + blocks.arrayIndex(peer);
    }

    final Reduction bind(String name, @Nullable ReduceOp op, UserData data, long at, long bytes) {
        if (op == null) {
            throw new NullPointerException(comm.message(name, "the operation is null"));
        }
        try {
            return op.bind(data, at, bytes);
        } catch (IllegalArgumentException e) {
            throw comm.badArgument(name, String.valueOf(e.getMessage()));
        }
    }

    final Data given(String name, @Nullable Data argument) {
        if (argument == null) {
            throw new NullPointerException(comm.message(name, "every rank needs a buffer, but this is null"));
        }
        return argument;
    }

    final Data atRoot(String name, @Nullable Data argument) {
        if (argument == null) {
            throw new NullPointerException(comm.message(name, "the root's buffer is null"));
        }
        return argument;
    }

    /** Checks that there is a block for each of these ranks. */
    final BlockList blocks(String name, Data argument, int ranks) {
        BlockList blocks = (BlockList) argument;
        if (blocks.parts() != ranks) {
            throw comm.badArgument(name, "there are " + blocks.parts() + " blocks for " + ranks + " ranks");
        }
        return blocks;
    }

    final void checkEqualBlocks(String name, Data all, int count) {
        long bytes = all.bytes();
        if (Signature.elements(all.signature(0, bytes), bytes) % count != 0 || bytes % count != 0) {
            throw comm.badArgument(name, all.describe() + " do not make " + count + " equal blocks");
        }
    }

    /** Checks the two sides of what this rank passes to itself. */
    private void checkAlike(String name, Data one, long oneAt, long bytes, Data other, long otherAt, long otherBytes) {
        if (bytes != otherBytes
                || (bytes > 0 && !Signature.fits(one.signature(oneAt, bytes), other.signature(otherAt, bytes)))) {
            String first = Signature.describe(one.signature(oneAt, bytes), bytes);
            String second = Signature.describe(other.signature(otherAt, otherBytes), otherBytes);
            throw bytes != otherBytes
                    ? comm.badArgument(name, bothSides(first, second))
                    : otherTypes(name, first, second);
        }
    }

    private RuntimeException otherTypes(String name, String one, String other) {
        return comm.failure(name, Fault.of(Fault.Kind.TYPE_MISMATCH, bothSides(one, other)));
    }

    private static String bothSides(String one, String other) {
        return "one side holds " + one + ", but the other " + other;
    }

    /** The number of ranks in this rank's own group. */
    int size() {
        return comm.size();
    }
}
