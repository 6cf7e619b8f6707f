package mpi;

import org.mpj.InterCommunicator;

/** A communicator between two groups. */
public class Intercomm extends Comm {
    private final InterCommunicator groups;

    Intercomm(InterCommunicator comm) {
        super(comm);
        this.groups = comm;
    }

    public int Remote_size() {
        return groups.remoteSize();
    }

    public Group Remote_group() {
        return new Group(groups.remoteGroup());
    }

    public Intracomm Merge(boolean high) {
        return new Intracomm(MPI.call(() -> groups.merge(high)));
    }
}
