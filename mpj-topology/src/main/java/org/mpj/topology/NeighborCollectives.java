package org.mpj.topology;

import java.util.Arrays;
import java.util.Collections;
import java.util.function.Supplier;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.Request;
import org.mpj.internal.bridge.Bridge;

/**
 * The collectives of a {@link Topology}, in a form that returns a request. They count among the collectives of its
 * communicator, on the terms of {@link Collectives}.
 *
 * @param <R> the kind of request
 */
public final class NeighborCollectives<R extends Request> {
    private final Communicator comm;
    private final int[] sources;
    private final int destinations;
    private final Collectives<R> mode;

    NeighborCollectives(Communicator comm, Neighbors neighbors, Collectives<R> mode) {
        this.comm = comm;
        this.sources = neighbors.sources;
        this.destinations = neighbors.destinations.length;
        this.mode = mode;
    }

    /** See {@link Topology#neighborAllgather} ({@code MPI_Ineighbor_allgather}, {@code MPI_Neighbor_allgather_init}). */
    public R neighborAllgather(Buf<?> mine, Buf<?> in) {
        return exchange(
                "neighborAllgather", () -> forEveryone(mine), () -> cut("neighborAllgather", in, sources.length));
    }

    /** See {@link Topology#neighborAllgatherv} ({@code MPI_Ineighbor_allgatherv}, {@code MPI_Neighbor_allgatherv_init}). */
    public R neighborAllgatherv(Buf<?> mine, Blocks<?> in) {
        String call = "neighborAllgatherv";
        return exchange(call, () -> forEveryone(mine), () -> onePerNeighbor(call, in, sources.length, "sources"));
    }

    /** See {@link Topology#neighborAlltoall} ({@code MPI_Ineighbor_alltoall}, {@code MPI_Neighbor_alltoall_init}). */
    public R neighborAlltoall(Buf<?> out, Buf<?> in) {
        String call = "neighborAlltoall";
        return exchange(call, () -> cut(call, out, destinations), () -> cut(call, in, sources.length));
    }

    /** See {@link Topology#neighborAlltoallv} ({@code MPI_Ineighbor_alltoallv}, {@code MPI_Neighbor_alltoallv_init}). */
    public R neighborAlltoallv(Blocks<?> out, Blocks<?> in) {
        String call = "neighborAlltoallv";
        return exchange(
                call,
                () -> onePerNeighbor(call, out, destinations, "destinations"),
                () -> onePerNeighbor(call, in, sources.length, "sources"));
    }

    private R exchange(String call, Supplier<Blocks<?>> out, Supplier<Blocks<?>> in) {
        return Bridge.get().exchange(mode, call, out, in, sources);
    }

    private Blocks<?> onePerNeighbor(String call, Blocks<?> blocks, int neighbors, String role) {
        if (blocks.size() != neighbors) {
            throw badArgument(call, "there are " + blocks.size() + " blocks for " + neighbors + " " + role);
        }
        return blocks;
    }

    private <A> Blocks<A> forEveryone(Buf<A> mine) {
        return Blocks.of(Collections.nCopies(destinations, mine));
    }

    private Blocks<?> cut(String call, Buf<?> buf, int blocks) {
        if (blocks > 0 && buf.count() % blocks != 0) {
            throw badArgument(call, buf.count() + " items do not make equal blocks for " + blocks + " neighbours");
        }
        long[] counts = new long[blocks];
        Arrays.setAll(counts, block -> buf.count() / blocks);
        return buf.blocks(counts);
    }

    private IllegalArgumentException badArgument(String call, String problem) {
        return new IllegalArgumentException(Bridge.get().message(comm, call, problem));
    }
}
