package mpi;

import org.mpj.InterCommunicator;

/** A communicator between two groups. */
public final class Intercomm extends Comm {
    Intercomm() {
        super(null);
    }

    Intercomm(Object target) {
        super(target);
    }

    @Override
    Comm like(Object target) {
        return new Intercomm(target);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return (Intercomm) super.iDup();
    }

    @Override
    public Intercomm dupWithInfo(Info hints) throws MPIException {
        return (Intercomm) super.dupWithInfo(hints);
    }

    /** Null, as {@link #isNull()} tells, unless this world has been spawned. */
    public static Intercomm getParent() throws MPIException {
        return Session.current().parent;
    }

    public int getRemoteSize() throws MPIException {
        return call(this::peers);
    }

    public Group getRemoteGroup() throws MPIException {
        return new Group(call(() -> ((InterCommunicator) comm()).remoteGroup()));
    }

    public Intracomm merge(boolean high) throws MPIException {
        return child(new Intracomm(call(() -> ((InterCommunicator) comm()).merge(high))));
    }
}
