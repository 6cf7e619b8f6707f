package org.mpj.internal.schedule;

/** The collective operations. The comments say what each rank's input and output hold. */
public enum Collective {
    /** Nothing. */
    BARRIER("barrier", false, Shared.NEITHER),
    /** The output is the data, at the root as well. */
    BCAST("bcast", true, Shared.OUTPUT),
    /** One block in; all blocks out, at the root. */
    GATHER("gather", true, Shared.INPUT),
    /** As {@link #GATHER}. Only the root knows the blocks, from {@link Call#receivedStarts}. */
    GATHERV("gatherv", true, Shared.NEITHER),
    /** As {@link #GATHER}, but every rank has an output, and gets the blocks that will pass it in {@link #GATHER_TREE}. */
    GATHER_LENGTHS("the allocating gatherv", true, Shared.NEITHER),
    /** As {@link #GATHERV}, but every rank knows the sizes of the blocks that pass it. */
    GATHER_TREE("the allocating gatherv", true, Shared.NEITHER),
    /** All blocks in, at the root; one block out. */
    SCATTER("scatter", true, Shared.OUTPUT),
    /** As {@link #SCATTER}. Only the root knows the blocks, from {@link Call#sentStarts}. */
    SCATTERV("scatterv", true, Shared.NEITHER),
    /** One block in; all blocks out. */
    ALLGATHER("allgather", false, Shared.INPUT),
    /** As {@link #ALLGATHER}, with the blocks at {@link Call#receivedStarts}. */
    ALLGATHERV("allgatherv", false, Shared.OUTPUT),
    /** As {@link #ALLGATHERV}, from the other group of an intercommunicator. The two groups' results differ in size. */
    ALLGATHER_ACROSS("allgather", false, Shared.NEITHER),
    /** A block for each rank in; a block from each rank out. */
    ALLTOALL("alltoall", false, Shared.INPUT),
    /** As {@link #ALLTOALL}, with the blocks at {@link Call#sentStarts} and {@link Call#receivedStarts}. */
    ALLTOALLV("alltoallv", false, Shared.NEITHER),
    /** A vector in; the result out, at the root. */
    REDUCE("reduce", true, Shared.INPUT),
    /** A vector in; the result out. */
    ALLREDUCE("allreduce", false, Shared.INPUT),
    /** A vector in, cut at {@link Call#sentStarts}; this rank's block of the result out. */
    REDUCE_SCATTER("reduceScatter", false, Shared.INPUT),
    /** A vector in; the result over the ranks up to this one out. */
    SCAN("scan", false, Shared.INPUT),
    /** A vector in; the result over the ranks before this one out. Rank 0's output is left alone. */
    EXSCAN("exscan", false, Shared.INPUT),
    /** As {@link #ALLGATHERV}, with a block for each neighbour. The communicator's extension plans it. */
    NEIGHBOR_ALLGATHER("a neighbour allgather", false, Shared.NEITHER),
    /** As {@link #ALLTOALLV}, likewise. */
    NEIGHBOR_ALLTOALL("a neighbour alltoall", false, Shared.NEITHER),
    /**
     * The output is a field's faces and ghost cells, at {@link Call#receivedStarts}. In place of {@link Call#sentStarts} it has the numbers that
     * neighbours must agree on. The communicator's extension plans it.
     */
    HALO("a halo exchange", false, Shared.NEITHER),
    /** As {@link #BARRIER}, before a halo exchange that all ranks check. */
    HALO_CHECK("the first halo exchange with its width, or haloInit", false, Shared.NEITHER),
    /** A step of a sparse exchange: as {@link #ALLTOALL}, or with no data as {@link #BARRIER}. */
    EXCHANGE("exchange", false, Shared.NEITHER),
    /** The same, for objects. */
    OBJECT_EXCHANGE("an exchange of objects", false, Shared.NEITHER);

    /** The side whose size is the same on every rank. */
    public enum Shared {
        INPUT,
        OUTPUT,
        NEITHER
    }

    /** What errors call it: mostly the method that a user calls. */
    public final String label;

    public final boolean hasRoot;
    public final Shared shared;

    Collective(String label, boolean hasRoot, Shared shared) {
        this.label = label;
        this.hasRoot = hasRoot;
        this.shared = shared;
    }

    /** Whether no rank can finish it before every other has begun it. */
    public boolean waitsForAll() {
        return this == BARRIER
                || this == HALO_CHECK
                || this == EXCHANGE
                || this == OBJECT_EXCHANGE
                || (!hasRoot && shared != Shared.NEITHER && this != SCAN && this != EXSCAN);
    }

    /** Whether its label is the name of a method, and not a phrase. */
    public boolean isNamedByMethod() {
        return !label.contains(" ");
    }

    public boolean isAmongNeighbors() {
        return this == NEIGHBOR_ALLGATHER || this == NEIGHBOR_ALLTOALL || this == HALO;
    }

    @Override
    public String toString() {
        return label;
    }
}
