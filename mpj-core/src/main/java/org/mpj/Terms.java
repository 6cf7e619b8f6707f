package org.mpj;

import java.util.Optional;
import java.util.ServiceLoader;
import org.mpj.internal.job.Membership;
import org.mpj.internal.schedule.Planner;
import org.mpj.spi.Settings;

/**
 * What the ranks of a communicator must agree on. They may have been started with different properties, so a
 * communicator takes its terms from those of one member, and its descendants inherit them.
 */
record Terms(Planner planner, long smallPieceBytes, boolean strict) {
    private static final Optional<Planner.Provider> PROVIDER = ServiceLoader.load(
                    Planner.Provider.class, Terms.class.getClassLoader())
            .findFirst();

    static Terms of(Settings settings) {
        Planner planner = PROVIDER.map(provider -> provider.planner(settings)).orElse((call, steps) -> {
            throw new IllegalStateException("collectives need mpj-collectives: depend on mpj-runtime");
        });
        return new Terms(
                planner,
                settings.number("mpj.io.piece", 8 << 10, Long.MAX_VALUE),
                settings.flag(Membership.STRICT, false));
    }
}
