package org.mpj.collectives;

import org.mpj.internal.schedule.Planner;
import org.mpj.spi.Settings;

/** The service through which the core finds the algorithms. */
public final class Planners implements Planner.Provider {
    /** For {@link java.util.ServiceLoader}. */
    public Planners() {}

    @Override
    public Planner planner(Settings settings) {
        return new Dispatch(new Table(settings));
    }
}
