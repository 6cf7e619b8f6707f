package mpi;

import java.util.stream.LongStream;

/** What a receive, a probe or a read found. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    /** The empty status, but for so many bytes. */
    Status(long bytes) {
        this.source = MPI.ANY_SOURCE;
        this.tag = MPI.ANY_TAG;
        this.bytes = bytes;
    }

    Status(org.mpj.Status found) {
        this.source = found.source();
        this.tag = found.tag();
        this.bytes = found.bytes();
        this.cancelled = found.cancelled();
    }

    Status at(int place) {
        index = place;
        return this;
    }

    public int getSource() {
        return source;
    }

    public int getTag() {
        return tag;
    }

    /** A failure is thrown, and so no status has one. */
    public int getError() {
        return MPI.SUCCESS;
    }

    public int getIndex() {
        return index;
    }

    public int getCount(Datatype datatype) throws MPIException {
        long size = Errhandler.ofTheWorld()
                .call(MPI.ERR_TYPE, () -> datatype.layout().sizeBytes());
        return size == 0 ? 0 : narrow(bytes % size == 0 ? bytes / size : -1);
    }

    public int getElements(Datatype datatype) throws MPIException {
        return narrow(datatype.values.applyAsLong(bytes));
    }

    static int narrow(long number) {
        return number < 0 || number > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) number;
    }

    public Count getElementsX(Datatype datatype) throws MPIException {
        long values = datatype.values.applyAsLong(bytes);
        return new Count(values < 0 ? MPI.UNDEFINED : values);
    }

    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        long size = Errhandler.ofTheWorld()
                .call(MPI.ERR_TYPE, () -> datatype.layout().sizeBytes());
        long perItem = Math.max(1, datatype.values.applyAsLong(size));
        long rest = count.getCount() % perItem;
        bytes = count.getCount() / perItem * size
                + LongStream.range(0, size)
                        .filter(part -> datatype.values.applyAsLong(part) == rest)
                        .findFirst()
                        .orElse(0);
    }

    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }
}
