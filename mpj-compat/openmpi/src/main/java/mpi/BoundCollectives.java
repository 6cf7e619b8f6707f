package mpi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.InterCommunicator;
import org.mpj.compat.shared.Exchange;
import org.mpj.compat.shared.ExchangePattern;
import org.mpj.topology.Topology;

/**
 * The collectives of one communicator, bound to their arguments, so that the blocking and the nonblocking call share each. The
 * methods that take fewer buffers are MPI's "in place".
 */
final class BoundCollectives {
    /** A barrier or a reduction, with its arguments. */
    interface Plan {
        org.mpj.Request submit(Collectives<org.mpj.Request> form) throws MPIException;
    }

    /** A collective that only moves data, with its arguments. */
    interface Move {
        Exchange prepare() throws MPIException;
    }

    /** The arguments that name a block for each peer. */
    interface PeerBlocks {
        @Nullable
        Object buffer();

        int count(int peer);

        Datatype type(int peer);

        long offsetBytes(int peer) throws MPIException;

        default List<Buf<?>> blocks(int peers) throws MPIException {
            Memory memory = Memory.of(buffer());
            List<Buf<?>> blocks = new ArrayList<>(peers);
            for (int peer = 0; peer < peers; peer++) {
                blocks.add(memory.viewAt(offsetBytes(peer), count(peer), type(peer)));
            }
            return blocks;
        }

        default List<Buf<?>> rooms(int peers) throws MPIException {
            Memory memory = Memory.of(buffer());
            List<Buf<?>> rooms = new ArrayList<>(peers);
            for (int peer = 0; peer < peers; peer++) {
                rooms.add(memory.roomAt(offsetBytes(peer), count(peer), type(peer)));
            }
            return rooms;
        }
    }

    /** The arguments that name one block, or equal ones back to back. */
    record Block(@Nullable Object buffer, int count, Datatype type) implements PeerBlocks {
        Buf<Object> view() throws MPIException {
            return Memory.view(buffer, count, type);
        }

        @Override
        public int count(int peer) {
            return count;
        }

        @Override
        public Datatype type(int peer) {
            return type;
        }

        @Override
        public long offsetBytes(int peer) throws MPIException {
            return (long) peer * count * Memory.layout(type).extentBytes();
        }
    }

    /** A count and a displacement for each peer, as in {@code gatherv}. The arrays may be longer than there are peers. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record DisplacedBlocks(
            @Nullable Object buffer, int[] counts, int[] displacements, IntFunction<Datatype> types, boolean inBytes)
            implements PeerBlocks {
        @Override
        public int count(int peer) {
            return counts[peer];
        }

        @Override
        public Datatype type(int peer) {
            return types.apply(peer);
        }

        @Override
        public long offsetBytes(int peer) throws MPIException {
            return counts[peer] == 0
                    ? 0
                    : displacements[peer]
                            * (inBytes ? 1 : Memory.layout(type(peer)).extentBytes());
        }
    }

    private static final Buf<Object> UNUSED = unused();

    private final CommBase comm;

    BoundCollectives(CommBase comm) {
        this.comm = comm;
    }

    @SuppressWarnings("unchecked")
    private static Buf<Object> unused() {
        return (Buf<Object>) (Buf<?>) Buf.of(new byte[0]);
    }

    /** The displacements count items. */
    static PeerBlocks displaced(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type) {
        return new DisplacedBlocks(buffer, counts, displacements, peer -> type, false);
    }

    /** The displacements count bytes. */
    static PeerBlocks displaced(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        return new DisplacedBlocks(buffer, counts, displacements, peer -> types[peer], true);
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
    private static Buf<Object> own(Block mine, int root) throws MPIException {
        return root < 0 ? UNUSED : mine.view();
    }

    /** What a root sends itself when its block is in place. */
    private static Block noBlock() {
        return new Block(null, 0, MPI.BYTE);
    }

    private Exchange exchange(ExchangePattern pattern, List<Buf<?>> out, List<Buf<?>> in) throws MPIException {
        return new Exchange(comm.comm(), pattern, out, in);
    }

    /** The number of ranks that the root has a block for, at the root, and 0 elsewhere. */
    private int peersAtRoot(int root) throws MPIException {
        return isRoot(root) ? comm.peers() : 0;
    }

    /** The number of blocks that this rank exchanges with the root: in the root's group of an intercommunicator, none. */
    private static int withRoot(int root) {
        return root < 0 ? 0 : 1;
    }

    Move bcast(Block data, int root) {
        return () -> isRoot(root)
                ? exchange(ExchangePattern.bcast(root), data.blocks(1), List.of())
                : exchange(ExchangePattern.bcast(root), List.of(), data.rooms(withRoot(root)));
    }

    Move gather(Block mine, PeerBlocks all, int root) {
        return () -> {
            List<Buf<?>> rooms = all.rooms(peersAtRoot(root));
            return exchange(ExchangePattern.gather(root), mine.blocks(withRoot(root)), rooms);
        };
    }

    Move gather(Block data, int root) {
        return () -> gather(isRoot(root) ? noBlock() : data, data, root).prepare();
    }

    Move gatherv(PeerBlocks all, int root) {
        return () -> isRoot(root)
                ? gather(noBlock(), all, root).prepare()
                : exchange(
                        ExchangePattern.gather(root),
                        List.of(all.blocks(comm.peers()).get(rank())),
                        List.of());
    }

    Move gathervToRoot(Block mine, int root) {
        return () -> {
            MPIException.require(!isRoot(root), MPI.ERR_ARG, "the root needs a receive buffer");
            return gather(mine, noBlock(), root).prepare();
        };
    }

    Move scatter(PeerBlocks all, Block mine, int root) {
        return () -> exchange(ExchangePattern.scatter(root), all.blocks(peersAtRoot(root)), mine.rooms(withRoot(root)));
    }

    Move scatter(Block data, int root) {
        return () -> isRoot(root)
                ? scatterInPlace(data, root)
                : scatter(data, data, root).prepare();
    }

    Move scatterv(PeerBlocks all, int root) {
        return () -> isRoot(root)
                ? scatterInPlace(all, root)
                : exchange(
                        ExchangePattern.scatter(root),
                        List.of(),
                        List.of(all.rooms(comm.peers()).get(rank())));
    }

    Move scattervFromRoot(Block mine, int root) {
        return () -> {
            MPIException.require(!isRoot(root), MPI.ERR_ARG, "the root needs a send buffer");
            return scatter(noBlock(), mine, root).prepare();
        };
    }

    private Exchange scatterInPlace(PeerBlocks all, int root) throws MPIException {
        List<Buf<?>> blocks = all.blocks(comm.peers());
        if (root != MPI.ROOT) {
            blocks.set(root, UNUSED);
        }
        return exchange(ExchangePattern.scatter(root), blocks, noBlock().rooms(withRoot(root)));
    }

    Move allGather(Block mine, PeerBlocks all) {
        return () -> exchange(ExchangePattern.ALLGATHER, mine.blocks(1), all.rooms(comm.peers()));
    }

    Move allGather(PeerBlocks all) {
        return () -> {
            List<Buf<?>> rooms = all.rooms(comm.peers());
            Buf<?> mine = rooms.get(rank());
            MPIException.require(
                    mine.count() == all.count(rank()), MPI.ERR_BUFFER, "this rank's block ends beyond the buffer");
            return exchange(ExchangePattern.ALLGATHER, List.of(mine), rooms);
        };
    }

    Move allToAll(PeerBlocks out, PeerBlocks in) {
        return () -> exchange(ExchangePattern.ALLTOALL, out.blocks(comm.peers()), in.rooms(comm.peers()));
    }

    Move neighborAllGather(Block mine, PeerBlocks all) {
        return () -> exchange(
                ExchangePattern.neighbors("neighborAllgather"),
                Collections.nCopies(topology().destinations().length, mine.view()),
                all.rooms(topology().sources().length));
    }

    Move neighborAllToAll(PeerBlocks out, PeerBlocks in) {
        return () -> exchange(
                ExchangePattern.neighbors("neighborAlltoall"),
                out.blocks(topology().destinations().length),
                in.rooms(topology().sources().length));
    }

    private Topology topology() throws MPIException {
        if (!(comm.target() instanceof Topology topology)) {
            throw new MPIException(MPI.ERR_TOPOLOGY, "the communicator has no topology");
        }
        return topology;
    }

    /** Without {@code mine}, it is in place. */
    Plan reduce(@Nullable Block mine, Block result, Op op, int root) {
        return form -> {
            Buf<Object> target = isRoot(root) ? result.view() : null;
            Buf<Object> source = mine == null && target != null ? target : own(mine != null ? mine : result, root);
            return form.reduce(source, target, op.on(result.type, result.count), root);
        };
    }

    /** One of the reductions in which every rank gets a whole vector. */
    interface Reduction {
        org.mpj.Request submit(
                Collectives<org.mpj.Request> form, Buf<Object> mine, Buf<Object> result, org.mpj.Op<Object> op);
    }

    static Plan reduce(Reduction reduction, @Nullable Block mine, Block result, Op op) {
        return form -> {
            Buf<Object> target = result.view();
            return reduction.submit(
                    form, mine == null ? target : mine.view(), target, op.on(result.type, result.count));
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
}
