package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.topology.Topology;

/**
 * A communicator: its messages, its collectives, and what is known of it. Except in a reduction, a receiver may name more room than
 * is sent, and the rest is left as it is. Where received blocks overlap, the later one wins.
 */
public class Comm extends CommNeighbors implements Freeable, Cloneable {
    public static final int TYPE_SHARED = 0;

    private Info info = Info.copy(null);
    private Request creation = new Request();

    Comm(@Nullable Object target) {
        super(target);
    }

    /** One of the same class. */
    Comm like(Object target) {
        return new Comm(target);
    }

    /** A new communicator gets its parent's error handler. */
    final <T extends Comm> T child(T made) {
        made.errhandler = errhandler;
        return made;
    }

    private Comm copy(Object target, @Nullable Info hints) {
        Comm copy = child(like(target));
        copy.attributes.copyFrom(attributes);
        copy.info = Info.copy(hints);
        return copy;
    }

    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public Comm dup() throws MPIException {
        return dupWithInfo(info);
    }

    public Comm dupWithInfo(Info hints) throws MPIException {
        return copy(call(() -> target() instanceof Topology topology ? topology.dup() : comm().dup()), hints);
    }

    /** The duplicate may be used once its {@link #getRequest()} is complete. */
    public Comm iDup() throws MPIException {
        ObjectRequest<?> started = call(() -> target() instanceof Topology topology ? topology.idup() : comm().idup());
        Comm copy = copy(started, info);
        copy.creation = new Request(new Request.Run(started, errhandler));
        return copy;
    }

    public final Request getRequest() {
        return creation;
    }

    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return comm1.call(() -> {
            if (comm1.comm() instanceof Communicator one && comm2.comm() instanceof Communicator other) {
                return MPI.code(one.compare(other));
            }
            return comm1.comm() instanceof InterCommunicator one && comm2.comm() instanceof InterCommunicator other
                    ? MPI.code(one.compare(other))
                    : MPI.UNEQUAL;
        });
    }

    @Override
    public final void free() throws MPIException {
        run(() -> {
            MPIException.require(
                    this != MPI.COMM_WORLD && this != MPI.COMM_SELF,
                    MPI.ERR_COMM,
                    "a predefined communicator cannot be freed");
            comm().close();
        });
        bind(null, "MPI_COMM_NULL");
    }

    /** Waits for the other ranks, and then frees it. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    public final void setInfo(Info hints) throws MPIException {
        info = Info.copy(hints);
    }

    public final Info getInfo() throws MPIException {
        return Info.copy(info);
    }

    public final Group getGroup() throws MPIException {
        return new Group(call(() -> comm().group()));
    }

    public final boolean isInter() throws MPIException {
        return call(() -> comm() instanceof InterCommunicator);
    }

    /** This communicator is the bridge between the leaders. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.child(new Intercomm(localComm.collective(
                "createIntercomm",
                () -> InterCommunicator.create(
                        (Communicator) localComm.comm(), localLeader, isNull() ? null : comm(), remoteLeader, tag))));
    }

    public final int getTopology() throws MPIException {
        return this instanceof GraphComm graph ? graph.kind() : this instanceof CartComm ? MPI.CART : MPI.UNDEFINED;
    }

    public static void reduceLocal(Object inbuf, Object inoutbuf, int count, Datatype type, Op op) throws MPIException {
        MPI.COMM_WORLD.run(
                () -> op.on(type, count).apply(Memory.view(inbuf, count, type), Memory.view(inoutbuf, count, type)));
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    public final void setAttr(int keyval, Object value) throws MPIException {
        run(() -> attributes.set(keyval, value));
    }

    public final @Nullable Object getAttr(int keyval) throws MPIException {
        return call(() -> Optional.ofNullable(attributes.get(keyval))).orElse(null);
    }

    public final void deleteAttr(int keyval) throws MPIException {
        run(() -> attributes.delete(keyval));
    }

    public final void abort(int errorcode) throws MPIException {
        Session.current().job.abort(errorcode);
    }

    public final void setErrhandler(Errhandler handler) throws MPIException {
        errhandler = requireNonNull(handler, "handler");
    }

    public final Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }

    public final void setName(String newName) throws MPIException {
        run(() -> comm().setName(newName));
        name = newName;
    }

    public final String getName() throws MPIException {
        return name;
    }
}
