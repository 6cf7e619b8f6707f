package org.mpj.internal.schedule;

import org.mpj.spi.Settings;

/** Writes the steps of any collective. All ranks of a communicator must use equal planners. */
public interface Planner {
    void plan(Collective collective, int root, Steps steps);

    /** Whether the user has named the algorithm of this collective, so that the engine must not take a way of its own. */
    default boolean isForced(Collective collective) {
        return false;
    }

    /** Whether a sparse exchange among so many ranks is to use NBX, and not an alltoall. */
    default boolean exchangesByNbx(int ranks) {
        return false;
    }

    /** The planner for an intercommunicator, whose steps name the members of both groups. */
    default Planner between(Sides sides) {
        return this;
    }

    /** The service that the module of the algorithms provides. */
    interface Provider {
        /** Throws {@link IllegalArgumentException} if a property names no algorithm, or is no valid threshold */
        Planner planner(Settings settings);
    }
}
