package org.mpj;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.collective.Invocation;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Operation;

/**
 * The collectives of {@link Comm} and {@link Communicator}, in a form that returns a request. Arguments and results are
 * the same. All ranks must call the same form, in the same order as all their other collectives; the requests may then be
 * completed, and persistent ones started, in any order.
 *
 * @param <R> the kind of request
 */
public final class Collectives<R extends Request> {
    private interface Mode<R> {
        R submit(String call, Invocation invocation);
    }

    private final Invocations invocations;
    private final Mode<R> mode;

    private Collectives(Scope scope, Mode<R> mode) {
        this.invocations = scope.invocations;
        this.mode = mode;
    }

    /** The form behind the blocking calls. The request that it returns means nothing. */
    static Collectives<Request> blocking(Scope scope) {
        Request done = new PlainRequest(scope);
        return new Collectives<>(scope, (call, invocation) -> {
            run(scope, call, invocation);
            return done;
        });
    }

    /** As {@link #blocking}, with a request of its own for each call. */
    static Collectives<Request> completed(Scope scope) {
        return new Collectives<>(scope, (call, invocation) -> {
            run(scope, call, invocation);
            return new PlainRequest(scope);
        });
    }

    static void run(Scope scope, String call, Invocation invocation) {
        Fault fault;
        scope.enter(call);
        try {
            fault = scope.team.run(invocation);
        } finally {
            scope.exit();
        }
        if (fault != null) {
            throw scope.failure(call, fault);
        }
    }

    static Collectives<Request> async(Scope scope) {
        return new Collectives<>(scope, (call, invocation) -> {
            scope.enter(call);
            try {
                Operation run = scope.team.prepare(invocation, false);
                run.start();
                return new PlainRequest(scope, Label.of(call), run, scope.onlyRead(invocation));
            } finally {
                scope.exit();
            }
        });
    }

    static Collectives<PersistentRequest> persistent(Scope scope) {
        return new Collectives<>(scope, (call, invocation) -> {
            scope.enter(call);
            try {
                Operation run = scope.team.prepare(invocation, true);
                return new PersistentRequest(scope, Label.of(call), run, scope.onlyRead(invocation), () -> {
                    run.start();
                    return run;
                });
            } finally {
                scope.exit();
            }
        });
    }

    R neighbors(String call, Blocks<?> out, Blocks<?> in) {
        return mode.submit(call, Invocations.neighbors(out, in));
    }

    /** See {@link Comm#barrier} ({@code MPI_Ibarrier}, {@code MPI_Barrier_init}). */
    public R barrier() {
        return mode.submit("barrier", Invocations.BARRIER);
    }

    /** See {@link Comm#bcast} ({@code MPI_Ibcast}, {@code MPI_Bcast_init}). */
    public R bcast(Buf<?> data, int root) {
        return mode.submit("bcast", invocations.bcast(data, root));
    }

    /** See {@link Comm#gather} ({@code MPI_Igather}, {@code MPI_Gather_init}). */
    public R gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        return mode.submit("gather", invocations.gather(mine, all, root));
    }

    /** See {@link Comm#gatherv} ({@code MPI_Igatherv}, {@code MPI_Gatherv_init}). */
    public R gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        return mode.submit("gatherv", invocations.gatherv(mine, all, root));
    }

    /** See {@link Comm#scatter} ({@code MPI_Iscatter}, {@code MPI_Scatter_init}). */
    public R scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        return mode.submit("scatter", invocations.scatter(all, mine, root));
    }

    /** See {@link Comm#scatterv} ({@code MPI_Iscatterv}, {@code MPI_Scatterv_init}). */
    public R scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        return mode.submit("scatterv", invocations.scatterv(all, mine, root));
    }

    /** See {@link Comm#allgather} ({@code MPI_Iallgather}, {@code MPI_Allgather_init}). */
    public R allgather(Buf<?> mine, Buf<?> all) {
        return mode.submit("allgather", invocations.allgather(mine, all));
    }

    /** See {@link Comm#allgatherv} ({@code MPI_Iallgatherv}, {@code MPI_Allgatherv_init}). */
    public R allgatherv(Buf<?> mine, Blocks<?> all) {
        return mode.submit("allgatherv", invocations.allgatherv(mine, all));
    }

    /** See {@link Comm#alltoall} ({@code MPI_Ialltoall}, {@code MPI_Alltoall_init}). */
    public R alltoall(Buf<?> out, Buf<?> in) {
        return mode.submit("alltoall", invocations.alltoall(out, in));
    }

    /** See {@link Comm#alltoallv} ({@code MPI_Ialltoallv}, {@code MPI_Alltoallv_init}). */
    public R alltoallv(Blocks<?> out, Blocks<?> in) {
        return mode.submit("alltoallv", invocations.alltoallv(out, in));
    }

    /** See {@link Comm#reduce} ({@code MPI_Ireduce}, {@code MPI_Reduce_init}). */
    public <A> R reduce(Buf<A> mine, @Nullable Buf<A> result, Op<? super A> op, int root) {
        return mode.submit("reduce", invocations.reduce(mine, result, op, root));
    }

    /** See {@link Comm#allreduce} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return mode.submit("allreduce", invocations.allreduce(mine, result, op));
    }

    /** See {@link Communicator#allreduce(Buf, Op)} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> inPlace, Op<? super A> op) {
        return allreduce(inPlace, inPlace, op);
    }

    /** See {@link Comm#reduceScatter} ({@code MPI_Ireduce_scatter}, {@code MPI_Reduce_scatter_init}). */
    public <A> R reduceScatter(Blocks<A> parts, Buf<A> result, Op<? super A> op) {
        return mode.submit("reduceScatter", invocations.reduceScatter(parts, result, op));
    }

    /** See {@link Communicator#scan(Buf, Buf, Op)} ({@code MPI_Iscan}, {@code MPI_Scan_init}). */
    public <A> R scan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return mode.submit("scan", invocations.scan(mine, result, op));
    }

    /** See {@link Communicator#exscan(Buf, Buf, Op)} ({@code MPI_Iexscan}, {@code MPI_Exscan_init}). */
    public <A> R exscan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return mode.submit("exscan", invocations.exscan(mine, result, op));
    }
}
