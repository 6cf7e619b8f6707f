package org.mpj;

import org.mpj.internal.comm.RankState;
import org.mpj.internal.job.ListeningPort;

/** A place where another job can meet this one ({@code MPI_Open_port}). It serves any number of meetings, one at a time. */
public final class Port implements AutoCloseable {
    final ListeningPort listening;
    private final RankState owner;

    Port(ListeningPort listening, RankState owner) {
        this.listening = listening;
        this.owner = owner;
    }

    /**
     * All that {@link Communicator#connect} needs: one word of ASCII, which is safe in a shell. It holds a key of its own,
     * so whoever has it may connect.
     */
    public String name() {
        return listening.name();
    }

    /**
     * Stops listening ({@code MPI_Close_port}). Calls that wait at it fail, and communicators that it has made stay.
     * Leaving the job closes it too.
     */
    @Override
    public void close() {
        owner.closePort(listening);
    }
}
