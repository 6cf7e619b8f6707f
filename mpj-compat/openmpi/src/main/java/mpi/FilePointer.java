package mpi;

import org.mpj.Communicator;
import org.mpj.rma.Window;

/** The position in a {@link File} that all its ranks share: a counter at rank 0, of the bytes of the view. */
final class FilePointer implements AutoCloseable {
    private static final int HOME = 0;

    private final Communicator comm;
    private final Window<long[]> counter;

    /** Collective. The position starts at 0. */
    FilePointer(Communicator comm) {
        this.comm = comm;
        this.counter = Window.allocate(comm, org.mpj.Datatype.LONG, comm.rank() == HOME ? 1 : 0);
    }

    long position() {
        return take(0);
    }

    /** Advances the position, and returns where it was. */
    long take(long bytes) {
        return counter.getAndAdd(bytes, HOME, 0);
    }

    /** Collective. As {@link #take}, by each rank in turn. */
    long takeInOrder(long bytes) {
        int last = comm.size() - 1;
        long upToOwn = comm.scan(bytes, org.mpj.Op.SUM);
        return comm.bcast(comm.rank() == last ? take(upToOwn) : 0, last) + upToOwn - bytes;
    }

    /** Collective, once no rank uses the old position. Rank 0's value counts. */
    void moveTo(long positionBytes) {
        if (comm.rank() == HOME) {
            counter.putLong(positionBytes, HOME, 0);
        }
        comm.barrier();
    }

    @Override
    public void close() {
        counter.close();
    }
}
