package org.mpj.internal.comm;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.CollectiveCall;
import org.mpj.internal.coll.CollectiveContext;
import org.mpj.internal.coll.Nbx;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Operation;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.reduce.ReduceOp;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/** One communicator's collective calls: from their arguments to a running schedule, and back. */
public final class CollectiveCalls {
    final CollectiveContext context;
    final CollectiveArguments arguments;
    private final CommState comm;
    private final Progress progress;

    /** For the calls on single values: one for each type, of the last thread that has needed it. */
    private final @Nullable Scalar[] scalars = new Scalar[Primitive.values().length];

    CollectiveCalls(CommState comm, Context messages) {
        Sides sides = comm.sides;
        var lateFaults = new CollectiveContext.LateFaults(
                fault -> comm.owner.exit.noteDisagreement(comm.inCall("close", fault)),
                fault -> comm.owner.exit.noteMissedCall(comm.inCall("close", fault)));
        this.comm = comm;
        this.progress = comm.progress;
        this.context = new CollectiveContext(messages, comm.config.planner(), sides, comm.config.strict(), lateFaults);
        this.arguments = sides == null ? new CollectiveArguments(comm) : new InterArguments(comm, sides);
    }

    /** Runs a blocking collective. The blocks of a "v" form come as a {@link BlockList}. An argument that the call lacks is null. */
    public void run(
            String name, Collective kind, @Nullable Data in, @Nullable Data out, @Nullable ReduceOp op, int root) {
        submit(null, name, null, kind, in, out, op, root);
    }

    /** As {@link #run}, in place on one value, which comes and goes as the bits of a {@link Scalar}. */
    public long runScalar(Collective kind, Primitive type, long bits, @Nullable ReduceOp op, int root) {
        Scalar scalar = Scalar.ofThisThread(scalars, type);
        scalar.set(bits);
        submit(null, kind.label, null, kind, scalar.data, scalar.data, op, root);
        return scalar.get();
    }

    /** Runs a blocking collective whose arguments the caller sets, under the lock. It may throw to refuse them. */
    public void run(String name, Consumer<CollectiveCall> setter) {
        submit(null, name, setter, Collective.BARRIER, null, null, null, 0);
    }

    /** For a setter: checks arguments as {@link #run} takes them, and sets them in the call. */
    public void checkAndSet(CollectiveCall call, String name, Collective kind, Data in, Data out, int root) {
        arguments.checkAndSet(call, name, kind, in, out, null, root);
    }

    /**
     * Runs a collective in any form. With no request it blocks. Else it only starts the collective; or for a persistent request, only
     * sets it up. A setter takes the place of the arguments that follow it.
     */
    void submit(
            @Nullable RequestState request,
            String name,
            @Nullable Consumer<CollectiveCall> setter,
            Collective kind,
            @Nullable Data in,
            @Nullable Data out,
            @Nullable ReduceOp op,
            int root) {
        assert setter == null || (in == null && out == null && op == null && root == 0)
                : "the setter sets all arguments";
        comm.enter(name);
        try {
            checkThread(name);
            CollectiveCall call = context.nextCall();
            try {
                if (setter == null) {
                    arguments.checkAndSet(call, name, kind, in, out, op, root);
                } else {
                    setter.accept(call);
                }
            } catch (RuntimeException e) {
                refuseLocked(name, e);
                throw e;
            }
            Data watched = request == null || comm.owner.tracker == null
                    ? ArrayData.EMPTY
                    : call.onlyRead(context.context.rank());
            long bytes = Math.max(call.inputBytes, call.outputBytes);
            Operation operation = context.prepare(request == null, request instanceof PersistentState);
            if (request instanceof PersistentState persistent) {
                persistent.setUp(() -> persistent.start(operation, watched, bytes));
                return;
            }
            Profiler.addBytes(bytes);
            if (request != null) {
                operation.start();
                request.follow(operation, watched);
            } else {
                context.enterBlocking();
                try {
                    operation.start();
                    progress.await(operation, Progress.FOREVER, false);
                } finally {
                    context.exitBlocking();
                }
                Fault fault = operation.fault();
                operation.recycle();
                if (fault != null) {
                    throw comm.failure(name, fault);
                }
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    /** Runs the messages of a sparse exchange, within {@link #exclusive}. */
    void runNbx(String name, Map<Integer, Data> out, Nbx.Inbox inbox) {
        comm.enter(name);
        try {
            if (Profiler.JVM != null) {
                out.values().forEach(Profiler::addBytes);
            }
            Operation operation = context.prepareNbx(out, inbox);
            operation.start();
            progress.await(operation, Progress.FOREVER, false);
            Fault fault = operation.fault();
            if (fault != null) {
                throw comm.failure(name, fault);
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
    }

    /** Refuses a collective while another thread is in a blocking one. Called under the lock. */
    private void checkThread(String call) {
        if (context.isUsedByAnotherThread()) {
            String problem = comm.message(
                    call,
                    "another thread of this rank is in a collective on this communicator; give each thread a communicator of its own, from dup()");
            context.refuseSecondThread(problem);
            throw new IllegalStateException(problem);
        }
    }

    /** The steps of a call, which may throw a checked exception of an older API's. */
    public interface Body<T extends @Nullable Object, X extends Exception> {
        T run() throws X;
    }

    /** Runs a blocking collective call of several steps: {@link #exclusive}, and all of it {@link #checked}. Such calls may nest. */
    public <T, X extends Exception> T compound(String call, Body<T, X> body) throws X {
        enterExclusive(call);
        try {
            return checked(call, body);
        } finally {
            exitExclusive();
        }
    }

    /** Runs a blocking call that consists of any number of collectives, and keeps other threads' collectives out meanwhile. */
    public <T> T exclusive(String call, Supplier<T> body) {
        enterExclusive(call);
        try {
            return body.get();
        } finally {
            exitExclusive();
        }
    }

    private void enterExclusive(String call) {
        CollectiveCalls ofEveryone = comm.everyone.collectives;
        progress.lock();
        try {
            ofEveryone.checkThread(call);
            if (ofEveryone != this) {
                checkThread(call);
                context.enterBlocking();
            }
            ofEveryone.context.enterBlocking();
        } finally {
            progress.unlock();
        }
    }

    private void exitExclusive() {
        unlessBroken(() -> {
            context.exitBlocking();
            if (comm.everyone != comm) {
                comm.everyone.collectives.context.exitBlocking();
            }
        });
    }

    /**
     * Runs what comes before a collective call's last step: the checks of its arguments, and any earlier steps. If that throws,
     * the rank has left out a step, so it {@linkplain #refuse refuses} the call.
     */
    public <T, X extends Exception> T checked(String call, Body<T, X> checks) throws X {
        try {
            return checks.run();
        } catch (Throwable e) {
            try {
                refuse(call, e);
            } catch (Error again) {
                progress.fatalError = again; // the other ranks would never learn of it
            }
            throw e;
        }
    }

    /** Runs a blocking collective that is not its call's last step, on the terms of {@link #checked}. */
    public void runEarlierStep(String name, Consumer<CollectiveCall> setter) {
        checked(name, () -> {
            run(name, setter);
            return name;
        });
    }

    /** Tells the other ranks that this one leaves out its next collective. Unless they all do, later collectives fail. */
    public void refuse(String call, Throwable why) {
        unlessBroken(() -> refuseLocked(call, why));
    }

    private void refuseLocked(String call, Throwable why) {
        if (!comm.isClosed() && !comm.isRevoked()) {
            Fault cause = comm.deathOrRevocation();
            if (cause != null) {
                context.noteFailure(cause);
            }
            String text = String.valueOf(why.getMessage());
            context.refuse(text.startsWith("rank ") ? text : comm.message(call, why.toString()));
        }
        if (comm.everyone != comm) {
            comm.everyone.collectives.refuseLocked(call, why);
        }
    }

    /** Runs an action under the lock, on the way out of a call whose own exception must not be hidden. */
    private void unlessBroken(Runnable action) {
        if (progress.fatalError == null) {
            progress.lock();
            try {
                action.run();
            } catch (Error e) {
                progress.fatalError = e;
                throw e;
            } finally {
                progress.unlock();
            }
        }
    }

    /** Gives a new communicator the collectives among neighbours. */
    public void setNeighborhood(Neighborhood neighborhood) {
        comm.locked(() -> {
            context.schedules.setNeighborPlanner(neighborhood);
            arguments.neighborhood = neighborhood;
            return neighborhood;
        });
    }

    /** The host of each rank, numbered from 0. */
    public int[] hosts() {
        return comm.locked(() -> context.schedules.hosts().clone());
    }
}
