package org.mpj.topology;

import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Request;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CollectiveForm;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.schedule.Collective;

/**
 * The collectives of a {@link Topology}, in a form that returns a request. They count among the collectives of its
 * communicator, on the terms of {@link Collectives}.
 *
 * @param <R> the kind of request
 */
public final class NeighborCollectives<R extends Request> {
    private final CollectiveForm<R> form;

    NeighborCollectives(Collectives<R> collectives) {
        this.form = Handles.form(collectives);
    }

    /** See {@link Topology#neighborAllgather} ({@code MPI_Ineighbor_allgather}, {@code MPI_Neighbor_allgather_init}). */
    public R neighborAllgather(Buf<?> mine, Buf<?> in) {
        return form.submit("neighborAllgather", Collective.NEIGHBOR_ALLGATHER, dataOf(mine), dataOf(in), null, 0);
    }

    /** See {@link Topology#neighborAllgatherv} ({@code MPI_Ineighbor_allgatherv}, {@code MPI_Neighbor_allgatherv_init}). */
    public R neighborAllgatherv(Buf<?> mine, Blocks<?> in) {
        return form.submit("neighborAllgatherv", Collective.NEIGHBOR_ALLGATHER, dataOf(mine), dataOf(in), null, 0);
    }

    /** See {@link Topology#neighborAlltoall} ({@code MPI_Ineighbor_alltoall}, {@code MPI_Neighbor_alltoall_init}). */
    public R neighborAlltoall(Buf<?> out, Buf<?> in) {
        return form.submit("neighborAlltoall", Collective.NEIGHBOR_ALLTOALL, dataOf(out), dataOf(in), null, 0);
    }

    /** See {@link Topology#neighborAlltoallv} ({@code MPI_Ineighbor_alltoallv}, {@code MPI_Neighbor_alltoallv_init}). */
    public R neighborAlltoallv(Blocks<?> out, Blocks<?> in) {
        return form.submit("neighborAlltoallv", Collective.NEIGHBOR_ALLTOALL, dataOf(out), dataOf(in), null, 0);
    }

    /** A null argument is passed on, since the other ranks must learn that it is refused. */
    static @Nullable Data dataOf(@Nullable Buf<?> buf) {
        return buf == null ? null : Handles.data(buf);
    }

    static @Nullable Data dataOf(@Nullable Blocks<?> blocks) {
        return blocks == null ? null : Handles.data(blocks);
    }
}
