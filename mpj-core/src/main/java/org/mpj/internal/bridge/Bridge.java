package org.mpj.internal.bridge;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.ObjectRequest;
import org.mpj.Request;
import org.mpj.Status;
import org.mpj.internal.coll.Invocation;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.TypeMap;
import org.mpj.internal.schedule.Planner;

/** Reaches the parts of the API's classes that users do not see. */
public abstract class Bridge {
    private static @Nullable Bridge instance;

    /** Called once, as {@link Communicator} is initialised. */
    public static void install(Bridge bridge) {
        instance = bridge;
    }

    /** For a caller that has a communicator. */
    public static Bridge get() {
        return requireNonNull(instance);
    }

    public abstract Data data(Buf<?> buf, boolean writable);

    public abstract TypeMap map(Datatype<?> type);

    /** The status of an operation that has moved the first bytes of some data, and had no peer. */
    public abstract Status status(Data data, long bytes);

    /** The average length below which the pieces of a collective read or write are merged. */
    public abstract long smallPieceBytes(Communicator comm);

    /** The host of each rank, numbered from 0. */
    public abstract int[] hosts(Communicator comm);

    /** Runs a blocking collective. */
    public abstract void run(Communicator comm, String call, Invocation invocation);

    /** An error's text, in the usual form. */
    public abstract String message(Communicator comm, String call, String problem);

    /** Says what the neighbour collectives of a new communicator do. */
    public abstract void planNeighbors(Communicator comm, Planner planner);

    /** As {@link Communicator#idup()}, with something made from the duplicate. */
    public abstract <T> ObjectRequest<T> idup(Communicator comm, Function<Communicator, T> finish);

    /**
     * Runs a body as one blocking collective call, with its checks and any number of collectives. If it throws on some ranks and not on
     * all, later collectives on the communicator throw. It refuses a second thread. Such calls may nest.
     */
    public abstract <T> T collective(Comm comm, String call, Supplier<T> body);

    /**
     * Starts a nonblocking collective, and another when that is complete. Each consumer calls one of the collectives that it is given,
     * and ignores the result. The second runs under the progress lock; if it throws, the request fails.
     */
    public abstract Request chain(
            Comm comm, String call, Consumer<Collectives<Request>> first, Consumer<Collectives<Request>> second);

    /** Says that this rank leaves out its next collective. Unless every rank does, later collectives on the communicator throw. */
    public abstract void refuse(Comm comm, String call, Throwable why);

    /** Lets messages have negative tags, down to -500,000,001. The caller checks that, and sends none with {@link Comm#ANY_TAG}. */
    public abstract void allowNegativeTags(Comm comm);

    /** Runs the checks of a {@link Communicator#createGroup}. If they throw on some members and not on all, later such calls among those fail. */
    public abstract <T> T checkGroup(Communicator comm, Supplier<T> checks);

    /** Exchanges one block for each edge, in the form that {@code mode} stands for. The suppliers throw for bad arguments. */
    public abstract <R extends Request> R exchange(
            Collectives<R> mode, String call, Supplier<Blocks<?>> out, Supplier<Blocks<?>> in, int[] sources);
}
