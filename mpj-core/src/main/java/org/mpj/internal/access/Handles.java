package org.mpj.internal.access;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Function;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.Request;
import org.mpj.Status;
import org.mpj.internal.comm.CollectiveForm;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.ValueRequest;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.TypeMap;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.p2p.Envelope;

/** Unwraps the public types, and wraps a few things in them. The public types know nothing of this class. */
public final class Handles {
    private static final VarHandle COMMUNICATOR = field(Communicator.class, "state");
    private static final VarHandle INTERCOMMUNICATOR = field(InterCommunicator.class, "state");
    private static final VarHandle BUF = field(Buf.class, "data");
    private static final VarHandle BLOCKS = field(Blocks.class, "list");
    private static final VarHandle DATATYPE = field(Datatype.class, "map");
    private static final VarHandle COLLECTIVES = field(Collectives.class, "form");
    private static final VarHandle OBJECT_REQUEST = field(ObjectRequest.class, "state");
    private static final VarHandle STATUS_OF_ENVELOPE = field(Status.class, "OF");

    private Handles() {}

    private static VarHandle field(Class<?> owner, String name) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .unreflectVarHandle(owner.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    public static CommState state(Comm comm) {
        return comm instanceof Communicator plain
                ? (CommState) COMMUNICATOR.get(plain)
                : (CommState) INTERCOMMUNICATOR.get((InterCommunicator) comm);
    }

    public static UserData data(Buf<?> buf) {
        return (UserData) BUF.get(buf);
    }

    public static BlockList data(Blocks<?> blocks) {
        return (BlockList) BLOCKS.get(blocks);
    }

    public static TypeMap map(Datatype<?> type) {
        return (TypeMap) DATATYPE.get(type);
    }

    @SuppressWarnings("unchecked")
    public static <R extends Request> CollectiveForm<R> form(Collectives<R> collectives) {
        return (CollectiveForm<R>) COLLECTIVES.get(collectives);
    }

    /** The same request, with something made from its value. The program must not have the request yet. */
    @SuppressWarnings("unchecked")
    public static <T, U> ObjectRequest<U> andThen(ObjectRequest<T> request, Function<T, U> next) {
        ((ValueRequest<T>) OBJECT_REQUEST.get(request)).andThen(next);
        return (ObjectRequest<U>) request;
    }

    @SuppressWarnings("unchecked")
    public static Status status(Envelope envelope) {
        return ((Function<Envelope, Status>) STATUS_OF_ENVELOPE.get()).apply(envelope);
    }
}
