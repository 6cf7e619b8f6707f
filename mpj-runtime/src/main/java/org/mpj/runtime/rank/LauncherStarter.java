package org.mpj.runtime.rank;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Starter;

/**
 * Tells the core of the job that {@code mpjrun} started this JVM in. Only {@link RankMain} makes a JVM a rank, so a
 * program that a rank starts is a world of one, although it inherits the rank's environment.
 */
public final class LauncherStarter implements Starter {
    private static volatile @Nullable LaunchedRank thisJvm;

    /** For {@link java.util.ServiceLoader}. */
    public LauncherStarter() {}

    static void install(LaunchedRank rank) {
        thisJvm = rank;
    }

    @Override
    public Optional<Membership> membership() {
        LaunchedRank rank = thisJvm;
        return rank == null ? Optional.empty() : Optional.of(rank.membership());
    }
}
