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
        org.mpj.Request submit(Collectives<org.mpj.Request> form) throws MPIException;
    }

    /** The same for the neighbours of a topology. */
    interface NeighborPlan {
        org.mpj.Request submit(NeighborCollectives<org.mpj.Request> form, int destinations, int sources)
                throws MPIException;
    }

    /** The arguments that name one block. */
    record One(@Nullable Object buffer, int count, Datatype type) {
        Buf<Object> view(int times) throws MPIException {
            return Memory.view(buffer, (long) count * times, type);
        }
    }

    /** The arguments that name a block for each peer. */
    interface Many {
        Blocks<Object> blocks(int peers) throws MPIException;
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
        return peers -> Memory.blocks(buffer, counts, displacements, type, peers);
    }

    static Many many(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        return peers -> Memory.blocks(buffer, counts, displacements, types, peers);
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
    private static Buf<Object> own(One mine, int root) throws MPIException {
        return root < 0 ? UNUSED : mine.view(1);
    }

    private Buf<Object> ownIn(Buf<Object> all, One block) throws MPIException {
        return all.slice((long) rank() * block.count, block.count);
    }

    Plan bcast(One data, int root) {
        return form -> form.bcast(isRoot(root) ? data.view(1) : own(data, root), root);
    }

    Plan gather(One mine, One all, int root) {
        return form -> form.gather(own(mine, root), isRoot(root) ? all.view(comm.peers()) : null, root);
    }

    Plan gather(One data, int root) {
        return form -> {
            Buf<Object> all = isRoot(root) ? data.view(comm.peers()) : null;
            return form.gather(all == null ? data.view(1) : ownIn(all, data), all, root);
        };
    }

    Plan gatherv(One mine, @Nullable Many all, int root) {
        return form ->
                form.gatherv(own(mine, root), isRoot(root) && all != null ? all.blocks(comm.peers()) : null, root);
    }

    Plan gatherv(Many all, int root) {
        return form -> {
            Blocks<Object> blocks = all.blocks(comm.peers());
            return form.gatherv(blocks.get(rank()), blocks, root);
        };
    }

    Plan scatter(One all, One mine, int root) {
        return form -> form.scatter(isRoot(root) ? all.view(comm.peers()) : null, own(mine, root), root);
    }

    Plan scatter(One data, int root) {
        return form -> {
            Buf<Object> all = isRoot(root) ? data.view(comm.peers()) : null;
            return form.scatter(all, all == null ? data.view(1) : ownIn(all, data), root);
        };
    }

    Plan scatterv(@Nullable Many all, One mine, int root) {
        return form ->
                form.scatterv(isRoot(root) && all != null ? all.blocks(comm.peers()) : null, own(mine, root), root);
    }

    Plan scatterv(Many all, int root) {
        return form -> {
            Blocks<Object> blocks = all.blocks(comm.peers());
            return form.scatterv(blocks, blocks.get(rank()), root);
        };
    }

    Plan allGather(One mine, One all) {
        return form -> form.allgather(mine.view(1), all.view(comm.peers()));
    }

    Plan allGather(One data) {
        return form -> {
            Buf<Object> all = data.view(comm.peers());
            return form.allgather(ownIn(all, data), all);
        };
    }

    Plan allGatherv(One mine, Many all) {
        return form -> form.allgatherv(mine.view(1), all.blocks(comm.peers()));
    }

    Plan allGatherv(Many all) {
        return form -> {
            Blocks<Object> blocks = all.blocks(comm.peers());
            return form.allgatherv(blocks.get(rank()), blocks);
        };
    }

    Plan allToAll(One out, One in) {
        return form -> form.alltoall(out.view(comm.peers()), in.view(comm.peers()));
    }

    Plan allToAll(Many out, Many in) {
        return form -> form.alltoallv(out.blocks(comm.peers()), in.blocks(comm.peers()));
    }

    /** Without {@code mine}, it is in place. */
    Plan reduce(@Nullable One mine, One result, Op op, int root) {
        return form -> {
            Buf<Object> target = isRoot(root) ? result.view(1) : null;
            Buf<Object> source = mine == null && target != null ? target : own(mine != null ? mine : result, root);
            return form.reduce(source, target, op.on(result.type, result.count), root);
        };
    }

    /** One of the reductions in which every rank gets a whole vector. */
    interface Reduction {
        org.mpj.Request submit(
                Collectives<org.mpj.Request> form, Buf<Object> mine, Buf<Object> result, org.mpj.Op<Object> op);
    }

    static Plan reduce(Reduction reduction, @Nullable One mine, One result, Op op) {
        return form -> {
            Buf<Object> target = result.view(1);
            return reduction.submit(
                    form, mine == null ? target : mine.view(1), target, op.on(result.type, result.count));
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
        return form -> {
            int[] sizes = IntStream.range(0, comm.comm().size()).map(counts).toArray();
            long total = IntStream.of(sizes).asLongStream().sum();
            Buf<Object> whole = Memory.view(inPlace ? recvbuf : sendbuf, total, type);
            Buf<Object> result = inPlace ? whole.slice(0, sizes[rank()]) : Memory.view(recvbuf, sizes[rank()], type);
            return form.reduceScatter(whole.blocks(sizes), result, op.on(type, 1));
        };
    }

    static NeighborPlan neighborAllGather(One mine, One all) {
        return (form, destinations, sources) -> form.neighborAllgather(mine.view(1), all.view(sources));
    }

    static NeighborPlan neighborAllGather(One mine, Many all) {
        return (form, destinations, sources) -> form.neighborAllgatherv(mine.view(1), all.blocks(sources));
    }

    static NeighborPlan neighborAllToAll(One out, One in) {
        return (form, destinations, sources) -> form.neighborAlltoall(out.view(destinations), in.view(sources));
    }

    static NeighborPlan neighborAllToAll(Many out, Many in) {
        return (form, destinations, sources) -> form.neighborAlltoallv(out.blocks(destinations), in.blocks(sources));
    }
}
