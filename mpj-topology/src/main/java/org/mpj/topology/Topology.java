package org.mpj.topology;

import static org.mpj.topology.NeighborCollectives.dataOf;

import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.ObjectRequest;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CollectiveCalls;
import org.mpj.internal.schedule.Collective;

/**
 * A communicator whose ranks have neighbours: {@linkplain #sources() sources} that they receive from, and
 * {@linkplain #destinations() destinations} that they send to. In a neighbour collective, block i of the sending side goes
 * to destination i, and block i of the receiving side comes from source i. The block of a {@link Comm#PROC_NULL} is left
 * alone.
 *
 * <p>Both sides may lie in one array, as a grid's edges and halos do. That costs a copy only if they overlap.
 */
public abstract sealed class Topology implements AutoCloseable permits Cartesian, Graph {
    private final Communicator comm;
    private final Neighbors neighbors;
    private final NeighborCollectives<Request> blocking;
    private final NeighborCollectives<Request> async;
    private final CollectiveCalls calls;

    /** Takes over a new communicator. */
    Topology(Communicator comm, Neighbors neighbors) {
        this.comm = comm;
        this.neighbors = neighbors;
        this.blocking = new NeighborCollectives<>(comm.blocking());
        this.calls = Handles.state(comm).collectives;
        this.async = new NeighborCollectives<>(comm.async());
        calls.setNeighborhood(new NeighborExchange(Handles.state(comm), neighbors));
    }

    /** The topology's own communicator. All ranks that its methods take or return are of this one. */
    public final Communicator comm() {
        return comm;
    }

    /** This process's rank in {@link #comm()}. */
    public final int rank() {
        return comm.rank();
    }

    /** The number of ranks. */
    public final int size() {
        return comm.size();
    }

    /** The ranks that this one receives from ({@code MPI_Dist_graph_neighbors}). */
    public final int[] sources() {
        return neighbors.sources.clone();
    }

    /** The ranks that this one sends to ({@code MPI_Dist_graph_neighbors}). */
    public final int[] destinations() {
        return neighbors.destinations.clone();
    }

    /** The same topology, on a duplicate of its communicator ({@code MPI_Comm_dup}). Collective. */
    public abstract Topology dup();

    /** Starts a {@link #dup()}, on the terms of {@link Communicator#idup()}. */
    public abstract ObjectRequest<? extends Topology> idup();

    /** Sends {@code mine} to every destination, and fills equal blocks of {@code in} ({@code MPI_Neighbor_allgather}). */
    public final void neighborAllgather(Buf<?> mine, Buf<?> in) {
        calls.run("neighborAllgather", Collective.NEIGHBOR_ALLGATHER, dataOf(mine), dataOf(in), null, 0);
    }

    /** As {@link #neighborAllgather}, with a block of its own for each source ({@code MPI_Neighbor_allgatherv}). */
    public final void neighborAllgatherv(Buf<?> mine, Blocks<?> in) {
        calls.run("neighborAllgatherv", Collective.NEIGHBOR_ALLGATHER, dataOf(mine), dataOf(in), null, 0);
    }

    /** Cuts each buffer into equal blocks, and exchanges them with the neighbours ({@code MPI_Neighbor_alltoall}). */
    public final void neighborAlltoall(Buf<?> out, Buf<?> in) {
        calls.run("neighborAlltoall", Collective.NEIGHBOR_ALLTOALL, dataOf(out), dataOf(in), null, 0);
    }

    /**
     * As {@link #neighborAlltoall}, with blocks of their own sizes, places and types ({@code MPI_Neighbor_alltoallv},
     * {@code MPI_Neighbor_alltoallw}).
     */
    public final void neighborAlltoallv(Blocks<?> out, Blocks<?> in) {
        calls.run("neighborAlltoallv", Collective.NEIGHBOR_ALLTOALL, dataOf(out), dataOf(in), null, 0);
    }

    /** The blocking neighbour collectives, on the terms of {@link Comm#blocking()}. */
    public final NeighborCollectives<Request> blocking() {
        return blocking;
    }

    /** The neighbour collectives in a form that only starts them ({@code MPI_Ineighbor_alltoall} and the rest). */
    public final NeighborCollectives<Request> async() {
        return async;
    }

    /** The neighbour collectives in a form to be started many times ({@code MPI_Neighbor_alltoall_init} and the rest). */
    public final NeighborCollectives<PersistentRequest> persistent() {
        return new NeighborCollectives<>(comm.persistent());
    }

    /** Closes the communicator. It is local. */
    @Override
    public final void close() {
        comm.close();
    }

    /** Throws if the ranks have agreed that there is a problem with the arguments of a new topology. */
    static void refuse(Communicator comm, String call, @Nullable String problem) {
        if (problem != null) {
            throw new IllegalArgumentException(Handles.state(comm).message(call, problem));
        }
    }
}
