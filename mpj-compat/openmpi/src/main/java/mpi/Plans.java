package mpi;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.InterCommunicator;
import org.mpj.topology.NeighborCollectives;

/**
 * The collectives of one communicator, each written once for both forms. The methods that take fewer buffers are MPI's
 * "in place".
 */
final class Plans {
    /** A collective with its arguments. */
    interface Plan {
        org.mpj.Request submit(Collectives<org.mpj.Request> form, Memory memory) throws MPIException;
    }

    /** The same for the neighbours of a topology. */
    interface NeighborPlan {
        org.mpj.Request submit(NeighborCollectives<org.mpj.Request> form, Memory memory, int destinations, int sources)
                throws MPIException;
    }

    /** The arguments that name one block. */
    record One(@Nullable Object buffer, int count, Datatype type) {
        Buf<Object> in(Memory memory, int times) throws MPIException {
            return memory.in(buffer, (long) count * times, type);
        }

        Buf<Object> out(Memory memory, int times) throws MPIException {
            return memory.out(buffer, (long) count * times, type);
        }
    }

    /** The arguments that name a block for each peer. */
    interface Many {
        Blocks<Object> blocks(Memory memory, int peers, boolean written) throws MPIException;
    }

    private static final Buf<Object> UNUSED = unused();

    private final CommBase comm;

    Plans(CommBase comm) {
        this.comm = comm;
    }

    @SuppressWarnings("unchecked")
    private static Buf<Object> unused() {
        return (Buf<Object>) (Buf<?>) Buf.of(new byte[0]);
    }

    static Many many(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
        return (memory, peers, written) -> memory.blocks(buffer, counts, displacements, type, peers, written);
    }

    static Many many(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        return (memory, peers, written) -> memory.blocks(buffer, counts, displacements, types, peers, written);
    }

    private boolean isRoot(int root) throws MPIException {
        boolean inter = comm.comm() instanceof InterCommunicator;
        if (root >= comm.peers() || (root < 0 && !(inter && (root == MPI.ROOT || root == MPI.PROC_NULL)))) {
            throw new MPIException(MPI.ERR_ROOT, "there is no root " + root + " among " + comm.peers() + " ranks");
        }
        return root == (inter ? MPI.ROOT : rank());
    }

    private int rank() throws MPIException {
        return comm.comm().rank();
    }

    /** In the root's group of an intercommunicator, nobody has a block of its own. */
    private static Buf<Object> own(One mine, Memory memory, int root, boolean written) throws MPIException {
        return root < 0 ? UNUSED : written ? mine.out(memory, 1) : mine.in(memory, 1);
    }

    private Buf<Object> ownIn(Buf<Object> all, One block) throws MPIException {
        return all.slice((long) rank() * block.count, block.count);
    }

    Plan bcast(One data, int root) {
        return (form, memory) -> form.bcast(isRoot(root) ? data.in(memory, 1) : own(data, memory, root, true), root);
    }

    Plan gather(One mine, One all, int root) {
        return (form, memory) ->
                form.gather(own(mine, memory, root, false), isRoot(root) ? all.out(memory, comm.peers()) : null, root);
    }

    Plan gather(One data, int root) {
        return (form, memory) -> {
            Buf<Object> all = isRoot(root) ? data.out(memory, comm.peers()) : null;
            return form.gather(all == null ? data.in(memory, 1) : ownIn(all, data), all, root);
        };
    }

    Plan gatherv(One mine, @Nullable Many all, int root) {
        return (form, memory) -> form.gatherv(
                own(mine, memory, root, false),
                isRoot(root) && all != null ? all.blocks(memory, comm.peers(), true) : null,
                root);
    }

    Plan gatherv(Many all, int root) {
        return (form, memory) -> {
            Blocks<Object> blocks = all.blocks(memory, comm.peers(), true);
            return form.gatherv(blocks.get(rank()), blocks, root);
        };
    }

    Plan scatter(One all, One mine, int root) {
        return (form, memory) ->
                form.scatter(isRoot(root) ? all.in(memory, comm.peers()) : null, own(mine, memory, root, true), root);
    }

    Plan scatter(One data, int root) {
        return (form, memory) -> {
            Buf<Object> all = isRoot(root) ? data.in(memory, comm.peers()) : null;
            return form.scatter(all, all == null ? data.out(memory, 1) : ownIn(all, data), root);
        };
    }

    Plan scatterv(@Nullable Many all, One mine, int root) {
        return (form, memory) -> form.scatterv(
                isRoot(root) && all != null ? all.blocks(memory, comm.peers(), false) : null,
                own(mine, memory, root, true),
                root);
    }

    Plan scatterv(Many all, int root) {
        return (form, memory) -> {
            Blocks<Object> blocks = all.blocks(memory, comm.peers(), false);
            return form.scatterv(blocks, blocks.get(rank()), root);
        };
    }

    Plan allGather(One mine, One all) {
        return (form, memory) -> form.allgather(mine.in(memory, 1), all.out(memory, comm.peers()));
    }

    Plan allGather(One data) {
        return (form, memory) -> {
            Buf<Object> all = data.out(memory, comm.peers());
            return form.allgather(ownIn(all, data), all);
        };
    }

    Plan allGatherv(One mine, Many all) {
        return (form, memory) -> form.allgatherv(mine.in(memory, 1), all.blocks(memory, comm.peers(), true));
    }

    Plan allGatherv(Many all) {
        return (form, memory) -> {
            Blocks<Object> blocks = all.blocks(memory, comm.peers(), true);
            return form.allgatherv(blocks.get(rank()), blocks);
        };
    }

    Plan allToAll(One out, One in) {
        return (form, memory) -> form.alltoall(out.in(memory, comm.peers()), in.out(memory, comm.peers()));
    }

    Plan allToAll(Many out, Many in) {
        return (form, memory) ->
                form.alltoallv(out.blocks(memory, comm.peers(), false), in.blocks(memory, comm.peers(), true));
    }

    /** Without {@code mine}, it is in place. */
    Plan reduce(@Nullable One mine, One result, Op op, int root) {
        return (form, memory) -> {
            Buf<Object> target = isRoot(root) ? result.out(memory, 1) : null;
            Buf<Object> source =
                    mine == null && target != null ? target : own(mine != null ? mine : result, memory, root, false);
            return form.reduce(source, target, op.on(result.type, result.count), root);
        };
    }

    /** One of the reductions in which every rank gets a whole vector. */
    interface Reduction {
        org.mpj.Request submit(
                Collectives<org.mpj.Request> form, Buf<Object> mine, Buf<Object> result, org.mpj.Op<Object> op);
    }

    static Plan reduce(Reduction reduction, @Nullable One mine, One result, Op op) {
        return (form, memory) -> {
            Buf<Object> target = result.out(memory, 1);
            return reduction.submit(
                    form, mine == null ? target : mine.in(memory, 1), target, op.on(result.type, result.count));
        };
    }

    /** {@code counts} gives the size of each rank's block. */
    Plan reduceScatter(
            boolean inPlace,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            IntUnaryOperator counts,
            Datatype type,
            Op op) {
        return (form, memory) -> {
            int[] sizes = IntStream.range(0, comm.comm().size()).map(counts).toArray();
            long total = IntStream.of(sizes).asLongStream().sum();
            Buf<Object> whole = inPlace ? memory.out(recvbuf, total, type) : memory.in(sendbuf, total, type);
            Buf<Object> result = inPlace ? whole.slice(0, sizes[rank()]) : memory.out(recvbuf, sizes[rank()], type);
            return form.reduceScatter(whole.blocks(sizes), result, op.on(type, 1));
        };
    }

    static NeighborPlan neighborAllGather(One mine, One all) {
        return (form, memory, destinations, sources) ->
                form.neighborAllgather(mine.in(memory, 1), all.out(memory, sources));
    }

    static NeighborPlan neighborAllGather(One mine, Many all) {
        return (form, memory, destinations, sources) ->
                form.neighborAllgatherv(mine.in(memory, 1), all.blocks(memory, sources, true));
    }

    static NeighborPlan neighborAllToAll(One out, One in) {
        return (form, memory, destinations, sources) ->
                form.neighborAlltoall(out.in(memory, destinations), in.out(memory, sources));
    }

    static NeighborPlan neighborAllToAll(Many out, Many in) {
        return (form, memory, destinations, sources) ->
                form.neighborAlltoallv(out.blocks(memory, destinations, false), in.blocks(memory, sources, true));
    }
}
