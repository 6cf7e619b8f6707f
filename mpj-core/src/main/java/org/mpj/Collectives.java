package org.mpj;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.CollectiveForm;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.PersistentState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.schedule.Collective;

/**
 * The collectives of {@link Comm} and {@link Communicator}, in a form that returns a request. Arguments and results are
 * the same. All ranks must call the same form, in the same order as all their other collectives; the requests may then be
 * completed, and persistent ones started, in any order.
 *
 * @param <R> the kind of request
 */
public final class Collectives<R extends Request> {
    private final CommState comm;
    private final CollectiveForm<R> form;

    private Collectives(CommState comm, CollectiveForm<R> form) {
        this.comm = comm;
        this.form = form;
    }

    /** The blocking form, or else the nonblocking one. */
    static Collectives<Request> once(CommState comm, boolean blocking) {
        return new Collectives<>(comm, new CollectiveForm<>(comm, blocking) {
            @Override
            protected RequestState newRequest(CommState on, String call) {
                return new PlainRequest(on, call);
            }

            @Override
            protected Request handleOf(RequestState request) {
                return (PlainRequest) request;
            }
        });
    }

    static Collectives<PersistentRequest> persistent(CommState comm) {
        return new Collectives<>(comm, new CollectiveForm<>(comm, false) {
            @Override
            protected RequestState newRequest(CommState on, String call) {
                return new PersistentState(on, call);
            }

            @Override
            protected PersistentRequest handleOf(RequestState request) {
                return new PersistentRequest((PersistentState) request);
            }
        });
    }

    /** See {@link Comm#barrier} ({@code MPI_Ibarrier}, {@code MPI_Barrier_init}). */
    public R barrier() {
        return form.submit("barrier", Collective.BARRIER, null, null, null, 0);
    }

    /** See {@link Comm#bcast} ({@code MPI_Ibcast}, {@code MPI_Bcast_init}). */
    public R bcast(Buf<?> data, int root) {
        return form.submit("bcast", Collective.BCAST, null, Buf.dataOf(data), null, root);
    }

    /** See {@link Comm#gather} ({@code MPI_Igather}, {@code MPI_Gather_init}). */
    public R gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        return form.submit("gather", Collective.GATHER, Buf.dataOf(mine), Buf.dataOf(all), null, root);
    }

    /** See {@link Comm#gatherv} ({@code MPI_Igatherv}, {@code MPI_Gatherv_init}). */
    public R gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        return form.submit("gatherv", Collective.GATHERV, Buf.dataOf(mine), Blocks.dataOf(all), null, root);
    }

    /** See {@link Comm#scatter} ({@code MPI_Iscatter}, {@code MPI_Scatter_init}). */
    public R scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        return form.submit("scatter", Collective.SCATTER, Buf.dataOf(all), Buf.dataOf(mine), null, root);
    }

    /** See {@link Comm#scatterv} ({@code MPI_Iscatterv}, {@code MPI_Scatterv_init}). */
    public R scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        return form.submit("scatterv", Collective.SCATTERV, Blocks.dataOf(all), Buf.dataOf(mine), null, root);
    }

    /** See {@link Comm#allgather} ({@code MPI_Iallgather}, {@code MPI_Allgather_init}). */
    public R allgather(Buf<?> mine, Buf<?> all) {
        return form.submit("allgather", Collective.ALLGATHER, Buf.dataOf(mine), Buf.dataOf(all), null, 0);
    }

    /** See {@link Comm#allgatherv} ({@code MPI_Iallgatherv}, {@code MPI_Allgatherv_init}). */
    public R allgatherv(Buf<?> mine, Blocks<?> all) {
        return form.submit("allgatherv", Collective.ALLGATHERV, Buf.dataOf(mine), Blocks.dataOf(all), null, 0);
    }

    /** See {@link Comm#alltoall} ({@code MPI_Ialltoall}, {@code MPI_Alltoall_init}). */
    public R alltoall(Buf<?> out, Buf<?> in) {
        return form.submit("alltoall", Collective.ALLTOALL, Buf.dataOf(out), Buf.dataOf(in), null, 0);
    }

    /** See {@link Comm#alltoallv} ({@code MPI_Ialltoallv}, {@code MPI_Alltoallv_init}). */
    public R alltoallv(Blocks<?> out, Blocks<?> in) {
        return form.submit("alltoallv", Collective.ALLTOALLV, Blocks.dataOf(out), Blocks.dataOf(in), null, 0);
    }

    /** See {@link Comm#reduce} ({@code MPI_Ireduce}, {@code MPI_Reduce_init}). */
    public <A> R reduce(Buf<A> mine, @Nullable Buf<A> result, Op<? super A> op, int root) {
        return form.submit(
                "reduce",
                Collective.REDUCE,
                Buf.dataOf(mine),
                Buf.dataOf(result),
                Op.forRoot(op, mine, result, comm, root),
                root);
    }

    /** See {@link Comm#allreduce} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return form.submit(
                "allreduce",
                Collective.ALLREDUCE,
                Buf.dataOf(mine),
                Buf.dataOf(result),
                Op.forBuffers(op, mine, result),
                0);
    }

    /** See {@link Communicator#allreduce(Buf, Op)} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> inPlace, Op<? super A> op) {
        return allreduce(inPlace, inPlace, op);
    }

    /** See {@link Comm#reduceScatter} ({@code MPI_Ireduce_scatter}, {@code MPI_Reduce_scatter_init}). */
    public <A> R reduceScatter(Blocks<A> parts, Buf<A> result, Op<? super A> op) {
        return form.submit(
                "reduceScatter",
                Collective.REDUCE_SCATTER,
                Blocks.dataOf(parts),
                Buf.dataOf(result),
                Op.forBlocks(op, parts, result),
                0);
    }

    /** See {@link Communicator#scan(Buf, Buf, Op)} ({@code MPI_Iscan}, {@code MPI_Scan_init}). */
    public <A> R scan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return form.submit(
                "scan", Collective.SCAN, Buf.dataOf(mine), Buf.dataOf(result), Op.forBuffers(op, mine, result), 0);
    }

    /** See {@link Communicator#exscan(Buf, Buf, Op)} ({@code MPI_Iexscan}, {@code MPI_Exscan_init}). */
    public <A> R exscan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return form.submit(
                "exscan", Collective.EXSCAN, Buf.dataOf(mine), Buf.dataOf(result), Op.forBuffers(op, mine, result), 0);
    }
}
