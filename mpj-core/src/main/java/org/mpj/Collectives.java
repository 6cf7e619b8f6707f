package org.mpj;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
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

    private final Scope scope;
    private final Invocations invocations;
    private final Mode<R> mode;

    /** Whether its calls take their places in the communicator's order, so that the other ranks must learn of one that is refused. */
    private final boolean ordered;

    private Collectives(Scope scope, Mode<R> mode) {
        this(scope, true, mode);
    }

    private Collectives(Scope scope, boolean ordered, Mode<R> mode) {
        this.ordered = ordered;
        this.scope = scope;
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
            scope.enterBlocking(call);
            try {
                fault = scope.team.run(invocation);
            } finally {
                scope.team.exitBlocking();
            }
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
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
                scope.checkThread(call);
                Operation run = scope.team.prepare(invocation, false);
                run.start();
                return new PlainRequest(scope, Label.of(call), run, scope.onlyRead(invocation));
            } catch (Error e) {
                scope.progress.fatalError = e;
                throw e;
            } finally {
                scope.exit();
            }
        });
    }

    static Collectives<PersistentRequest> persistent(Scope scope) {
        return new Collectives<>(scope, (call, invocation) -> {
            scope.enter(call);
            try {
                scope.checkThread(call);
                Operation run = scope.team.prepare(invocation, true);
                return new PersistentRequest(scope, Label.of(call), run, scope.onlyRead(invocation), () -> {
                    run.start();
                    return run;
                });
            } catch (Error e) {
                scope.progress.fatalError = e;
                throw e;
            } finally {
                scope.exit();
            }
        });
    }

    /** Starts one collective, and another when that is complete. Each consumer makes its call on the collectives that it gets. */
    static Request chain(
            Scope scope, String call, Consumer<Collectives<Request>> first, Consumer<Collectives<Request>> second) {
        Invocation opening = scope.checked(call, () -> invocationOf(scope, first));
        scope.enter(call);
        try {
            scope.checkThread(call);
            Operation run = scope.team.chain(opening, () -> invocationOf(scope, second));
            run.start();
            return new PlainRequest(scope, Label.of(call), run, Data.EMPTY);
        } catch (Error e) {
            scope.progress.fatalError = e;
            throw e;
        } finally {
            scope.exit();
        }
    }

    private static Invocation invocationOf(Scope scope, Consumer<Collectives<Request>> caller) {
        List<Invocation> made = new ArrayList<>();
        caller.accept(new Collectives<>(scope, false, (call, invocation) -> {
            made.add(invocation);
            return new PlainRequest(scope);
        }));
        return made.get(0);
    }

    private R submit(String call, Supplier<Invocation> arguments) {
        return mode.submit(call, ordered ? scope.checked(call, arguments) : arguments.get());
    }

    /** The blocks of the sources that are {@link Comm#PROC_NULL} are never written. */
    R neighbors(String call, Supplier<Blocks<?>> out, Supplier<Blocks<?>> in, int[] sources) {
        return submit(call, () -> Invocations.neighbors(out.get(), in.get(), sources));
    }

    /** See {@link Comm#barrier} ({@code MPI_Ibarrier}, {@code MPI_Barrier_init}). */
    public R barrier() {
        return mode.submit("barrier", Invocations.BARRIER);
    }

    /** See {@link Comm#bcast} ({@code MPI_Ibcast}, {@code MPI_Bcast_init}). */
    public R bcast(Buf<?> data, int root) {
        return submit("bcast", () -> invocations.bcast(data, root));
    }

    /** See {@link Comm#gather} ({@code MPI_Igather}, {@code MPI_Gather_init}). */
    public R gather(Buf<?> mine, @Nullable Buf<?> all, int root) {
        return submit("gather", () -> invocations.gather(mine, all, root));
    }

    /** See {@link Comm#gatherv} ({@code MPI_Igatherv}, {@code MPI_Gatherv_init}). */
    public R gatherv(Buf<?> mine, @Nullable Blocks<?> all, int root) {
        return submit("gatherv", () -> invocations.gatherv(mine, all, root));
    }

    /** See {@link Comm#scatter} ({@code MPI_Iscatter}, {@code MPI_Scatter_init}). */
    public R scatter(@Nullable Buf<?> all, Buf<?> mine, int root) {
        return submit("scatter", () -> invocations.scatter(all, mine, root));
    }

    /** See {@link Comm#scatterv} ({@code MPI_Iscatterv}, {@code MPI_Scatterv_init}). */
    public R scatterv(@Nullable Blocks<?> all, Buf<?> mine, int root) {
        return submit("scatterv", () -> invocations.scatterv(all, mine, root));
    }

    /** See {@link Comm#allgather} ({@code MPI_Iallgather}, {@code MPI_Allgather_init}). */
    public R allgather(Buf<?> mine, Buf<?> all) {
        return submit("allgather", () -> invocations.allgather(mine, all));
    }

    /** See {@link Comm#allgatherv} ({@code MPI_Iallgatherv}, {@code MPI_Allgatherv_init}). */
    public R allgatherv(Buf<?> mine, Blocks<?> all) {
        return submit("allgatherv", () -> invocations.allgatherv(mine, all));
    }

    /** See {@link Comm#alltoall} ({@code MPI_Ialltoall}, {@code MPI_Alltoall_init}). */
    public R alltoall(Buf<?> out, Buf<?> in) {
        return submit("alltoall", () -> invocations.alltoall(out, in));
    }

    /** See {@link Comm#alltoallv} ({@code MPI_Ialltoallv}, {@code MPI_Alltoallv_init}). */
    public R alltoallv(Blocks<?> out, Blocks<?> in) {
        return submit("alltoallv", () -> invocations.alltoallv(out, in));
    }

    /** See {@link Comm#reduce} ({@code MPI_Ireduce}, {@code MPI_Reduce_init}). */
    public <A> R reduce(Buf<A> mine, @Nullable Buf<A> result, Op<? super A> op, int root) {
        return submit("reduce", () -> invocations.reduce(mine, result, op, root));
    }

    /** See {@link Comm#allreduce} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return submit("allreduce", () -> invocations.allreduce(mine, result, op));
    }

    /** See {@link Communicator#allreduce(Buf, Op)} ({@code MPI_Iallreduce}, {@code MPI_Allreduce_init}). */
    public <A> R allreduce(Buf<A> inPlace, Op<? super A> op) {
        return allreduce(inPlace, inPlace, op);
    }

    /** See {@link Comm#reduceScatter} ({@code MPI_Ireduce_scatter}, {@code MPI_Reduce_scatter_init}). */
    public <A> R reduceScatter(Blocks<A> parts, Buf<A> result, Op<? super A> op) {
        return submit("reduceScatter", () -> invocations.reduceScatter(parts, result, op));
    }

    /** See {@link Communicator#scan(Buf, Buf, Op)} ({@code MPI_Iscan}, {@code MPI_Scan_init}). */
    public <A> R scan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return submit("scan", () -> invocations.scan(mine, result, op));
    }

    /** See {@link Communicator#exscan(Buf, Buf, Op)} ({@code MPI_Iexscan}, {@code MPI_Exscan_init}). */
    public <A> R exscan(Buf<A> mine, Buf<A> result, Op<? super A> op) {
        return submit("exscan", () -> invocations.exscan(mine, result, op));
    }
}
