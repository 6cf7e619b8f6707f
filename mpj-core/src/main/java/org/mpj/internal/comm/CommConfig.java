package org.mpj.internal.comm;

import java.util.Optional;
import java.util.ServiceLoader;
import org.mpj.internal.job.Membership;
import org.mpj.internal.schedule.Planner;
import org.mpj.spi.Settings;

/**
 * What the ranks of a communicator must agree on. They may have been started with different properties, so a communicator
 * takes these from one member, and its descendants inherit them.
 *
 * @param smallPieceBytes the average length below which the pieces of a collective read or write are merged
 */
public record CommConfig(Planner planner, boolean strict, long smallPieceBytes) {
    private static final Optional<Planner.Provider> PROVIDER = ServiceLoader.load(
                    Planner.Provider.class, CommConfig.class.getClassLoader())
            .findFirst();

    static CommConfig of(Settings settings) {
        Planner planner = PROVIDER.isPresent()
                ? PROVIDER.get().planner(settings)
                : (collective, root, steps) -> {
                    throw new IllegalStateException("collectives need mpj-collectives: depend on mpj-runtime");
                };
        return new CommConfig(
                planner,
                settings.flag(Membership.STRICT, false),
                settings.number("mpj.io.piece", 8 << 10, Long.MAX_VALUE));
    }
}
