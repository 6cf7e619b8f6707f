package org.mpj.collectives;

import java.util.Locale;

/** The names of the algorithms. One name serves each collective that the idea applies to. */
enum Algorithm {
    ALLTOALL,
    BINOMIAL,
    BRUCK,
    DIRECT,
    DISSEMINATION,
    DOUBLING,
    HALVING,
    NBX,
    PAIRS,
    RING,
    SCATTER_ALLGATHER,
    TWO_LEVEL;

    /** As it is written in a property. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
