package org.mpj;

/** How alike two groups or two communicators are. */
public enum Comparison {
    /** The same communicator; of groups, the same members in the same order ({@code MPI_IDENT}). */
    IDENTICAL,
    /** Different communicators with the same members in the same order ({@code MPI_CONGRUENT}). */
    CONGRUENT,
    /** The same members in another order ({@code MPI_SIMILAR}). */
    SIMILAR,
    /** Different members ({@code MPI_UNEQUAL}). */
    UNEQUAL
}
