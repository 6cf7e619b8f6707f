package org.mpj.runtime.rank;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Starter;
import org.mpj.runtime.pmi.ForeignLauncher;

/**
 * Tells the core of the job that this JVM was started in. Only {@link RankMain} makes a JVM a rank of {@code mpjrun}, so
 * a program that such a rank starts is a world of one, although it inherits the rank's environment.
 */
public final class LauncherStarter implements Starter {
    private static volatile @Nullable JvmRank thisJvm;

    /** For {@link java.util.ServiceLoader}. */
    public LauncherStarter() {}

    static void install(LaunchedRank rank) {
        thisJvm = rank;
    }

    @Override
    public Optional<Membership> membership() {
        return rank().map(JvmRank::membership);
    }

    private static synchronized Optional<JvmRank> rank() {
        if (thisJvm == null) {
            thisJvm = ForeignLauncher.join(System.getenv()).orElse(null);
        }
        return Optional.ofNullable(thisJvm);
    }
}
