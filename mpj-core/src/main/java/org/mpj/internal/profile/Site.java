package org.mpj.internal.profile;

import org.jspecify.annotations.Nullable;

/**
 * A call site or a region: one row of a profile.
 *
 * @param name the method as the program names it, or the region's name
 * @param place as in {@code Solver.java:31}; empty for a region, and for a call that MPJ makes by itself
 */
public record Site(Kind kind, String name, String place) {
    /** How a site's time is counted. */
    public enum Kind {
        /** The time from its start to its end. */
        CALL,

        /** As a call, and always timed, since any access to a file may stall. */
        FILE,

        /** As a call, and it counts as waiting until it finds work. A loop of these is one slice in a trace. */
        POLL,

        /** It waits for other processes to come, mostly outside the engine. All of its time counts as waiting. */
        CONNECT,

        /** A load or store of a window's element. It takes less time than a look at the clock, so only one that needs a message is timed. */
        LOAD_OR_STORE,

        /** A pool's call. Its own thread is not timed; its workers add the time between their tasks. */
        POOL,

        REGION
    }

    // The generated forms take 50 ms to link, which the program's first call would have to wait for.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Site site && site.kind == kind && site.name.equals(name) && site.place.equals(place);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + place.hashCode();
    }
}
