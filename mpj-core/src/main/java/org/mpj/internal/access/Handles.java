package org.mpj.internal.access;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.util.function.Function;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.InterCommunicator;
import org.mpj.Mpj;
import org.mpj.ObjectRequest;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.Status;
import org.mpj.internal.comm.CollectiveForm;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.RequestState;
import org.mpj.internal.comm.ValueRequest;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Shape;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.TypeMap;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.job.Membership;
import org.mpj.internal.p2p.Envelope;
import org.mpj.internal.reduce.NumberKind;
import org.mpj.internal.reduce.ReduceOp;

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
    private static final VarHandle ELEMENT = field(Datatype.class, "element");
    private static final VarHandle NUMBER_KIND = field(Datatype.class, "numberKind");
    private static final VarHandle ORIGIN = field(Buf.class, "origin");
    private static final VarHandle OP = field(Op.class, "internal");
    private static final MethodHandle NEW_REQUEST = requestConstructor();
    private static final MethodHandle SHAPE = method(Buf.class, "shape");
    private static final MethodHandle BUF_OF_STORAGE =
            method(Buf.class, "ofStorage", Storage.class, long.class, Datatype.class);

    private static final MethodHandle RUN = method(Mpj.class, "run", Membership.class, Mpj.Body.class);
    private static final MethodHandle CHILD = method(Communicator.class, "child", CommState.class);

    private Handles() {}

    private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                    .unreflect(owner.getDeclaredMethod(name, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static MethodHandle requestConstructor() {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Request.class, MethodHandles.lookup());
            MethodType type = MethodType.methodType(void.class, CommState.class, String.class);
            return lookup.findConstructor(lookup.findClass("org.mpj.PlainRequest"), type)
                    .asType(type.changeReturnType(Request.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    /** The methods that are called here declare no checked exception. */
    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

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

    /** As {@link Mpj#run}, for a place that the caller has found. */
    public static void run(Membership membership, Mpj.Body body) {
        try {
            RUN.invokeExact(membership, body);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** A communicator that was made from another. */
    public static Communicator child(Communicator parent, CommState made) {
        try {
            return (Communicator) CHILD.invokeExact(parent, made);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static UserData data(Buf<?> buf) {
        return (UserData) BUF.get(buf);
    }

    /** Where the first item lies, from the start of the storage. */
    public static long origin(Buf<?> buf) {
        return (long) ORIGIN.get(buf);
    }

    /** What an operation means for values of these two types, which may be complex numbers. */
    public static ReduceOp op(Op<?> op, Datatype<?> one, Datatype<?> other) {
        return ((ReduceOp) OP.get(op))
                .on(((NumberKind) NUMBER_KIND.get(one)).matching((NumberKind) NUMBER_KIND.get(other)));
    }

    /** A complete request, which is a {@link RequestState} too. */
    public static Request newRequest(CommState comm, String call) {
        try {
            return (Request) NEW_REQUEST.invokeExact(comm, call);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    public static Shape shape(Buf<?> buf) {
        try {
            return (Shape) SHAPE.invokeExact(buf);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** As many items as fill the first bytes of a storage, whose element is the type's. */
    @SuppressWarnings("unchecked")
    public static <A> Buf<A> buf(Storage storage, long bytes, Datatype<A> type) {
        try {
            return (Buf<A>) BUF_OF_STORAGE.invokeExact(storage, bytes, type);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    /** The type of the array that holds a type's items. */
    public static Primitive element(Datatype<?> type) {
        return (Primitive) ELEMENT.get(type);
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
