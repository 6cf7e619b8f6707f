package org.mpj;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.mpj.internal.bridge.Bridge;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.TypeMap;
import org.mpj.internal.schedule.Planner;

/** The API's side of the {@link Bridge}. */
final class Backstage extends Bridge {
    @Override
    public Data data(Buf<?> buf, boolean writable) {
        return writable ? buf.writable() : buf.data;
    }

    @Override
    public TypeMap map(Datatype<?> type) {
        return type.map;
    }

    @Override
    public Status status(Data data, long bytes) {
        return Status.of(data.signature(0, bytes), bytes);
    }

    @Override
    public long smallPieceBytes(Communicator comm) {
        return comm.scope.terms.smallPieceBytes();
    }

    @Override
    public int[] hosts(Communicator comm) {
        comm.scope.lockOpen();
        try {
            return comm.scope.team.hosts().clone();
        } finally {
            comm.scope.progress.unlock();
        }
    }

    @Override
    public void run(Communicator comm, String call, Invocation invocation) {
        Collectives.run(comm.scope, call, invocation);
    }

    @Override
    public String message(Communicator comm, String call, String problem) {
        return comm.scope.message(call, problem);
    }

    @Override
    public void planNeighbors(Communicator comm, Planner planner) {
        comm.scope.lockOpen();
        try {
            comm.scope.team.planNeighbors(planner);
        } finally {
            comm.scope.progress.unlock();
        }
    }

    @Override
    public <T> ObjectRequest<T> idup(Communicator comm, Function<Communicator, T> finish) {
        return Derivation.idup(comm, new long[0], (copy, ids) -> finish.apply(copy));
    }

    @Override
    public <R extends Request> R exchange(
            Collectives<R> mode, String call, Supplier<Blocks<?>> out, Supplier<Blocks<?>> in, int[] sources) {
        return mode.neighbors(call, out, in, sources);
    }

    @Override
    public <T> T collective(Comm comm, String call, Supplier<T> body) {
        return Scope.of(comm).collective(call, body);
    }

    @Override
    public Request chain(
            Comm comm, String call, Consumer<Collectives<Request>> first, Consumer<Collectives<Request>> second) {
        return Collectives.chain(Scope.of(comm), call, first, second);
    }

    @Override
    public void refuse(Comm comm, String call, Throwable why) {
        Scope.of(comm).refuse(call, why);
    }

    @Override
    public void allowNegativeTags(Comm comm) {
        Scope.of(comm).negativeTags = true;
    }

    @Override
    public <T> T checkGroup(Communicator comm, Supplier<T> checks) {
        return GroupCreation.checked(comm.scope, null, checks);
    }
}
