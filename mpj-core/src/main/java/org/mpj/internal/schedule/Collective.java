package org.mpj.internal.schedule;

import java.util.Locale;

/** The collective operations. The comments say what each rank's input and output hold. */
public enum Collective {
    /** Nothing. */
    BARRIER,
    /** The output is the data, at the root as well. */
    BCAST,
    /** One block in; all blocks out, at the root. */
    GATHER,
    /** As {@link #GATHER}. Only the root knows the sizes, in {@link Call#received()}. */
    GATHERV,
    /** As {@link #GATHER}, but every rank has an output, and gets the blocks that will pass it in {@link #GATHER_TREE}. */
    GATHER_LENGTHS,
    /** As {@link #GATHERV}, but every rank knows the sizes of the blocks that pass it. */
    GATHER_TREE,
    /** All blocks in, at the root; one block out. */
    SCATTER,
    /** As {@link #SCATTER}. Only the root knows the sizes, in {@link Call#sent()}. */
    SCATTERV,
    /** One block in; all blocks out. */
    ALLGATHER,
    /** As {@link #ALLGATHER}, with the sizes in {@link Call#received()}. */
    ALLGATHERV,
    /** As {@link #ALLGATHERV}, from the other group of an intercommunicator. The two groups' results differ in size. */
    ALLGATHER_ACROSS,
    /** A block for each rank in; a block from each rank out. */
    ALLTOALL,
    /** As {@link #ALLTOALL}, with the sizes in {@link Call#sent()} and {@link Call#received()}. */
    ALLTOALLV,
    /** A vector in; the result out, at the root. */
    REDUCE,
    /** A vector in; the result out. */
    ALLREDUCE,
    /** A vector in, cut as in {@link Call#sent()}; this rank's block of the result out. */
    REDUCE_SCATTER,
    /** A vector in; the result over the ranks up to this one out. */
    SCAN,
    /** A vector in; the result over the ranks before this one out. Rank 0's output is left alone. */
    EXSCAN,
    /** As {@link #ALLTOALLV}, with a block for each edge of a topology. That has a planner of its own. */
    NEIGHBORS;

    public boolean hasRoot() {
        return switch (this) {
            case BCAST, GATHER, GATHERV, GATHER_LENGTHS, GATHER_TREE, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }

    /** Whether no rank can finish it before every other has begun it. */
    public boolean waitsForAll() {
        return switch (this) {
            case BARRIER, ALLGATHER, ALLGATHERV, ALLTOALL, ALLREDUCE, REDUCE_SCATTER -> true;
            default -> false;
        };
    }

    /** The method that a user calls. */
    @Override
    public String toString() {
        return switch (this) {
            case GATHER_LENGTHS, GATHER_TREE -> "the allocating gatherv";
            case ALLGATHER_ACROSS -> "allgather";
            case REDUCE_SCATTER -> "reduceScatter";
            case NEIGHBORS -> "a neighbour collective";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }
}
