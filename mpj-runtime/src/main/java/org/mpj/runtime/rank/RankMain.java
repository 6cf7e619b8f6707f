package org.mpj.runtime.rank;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.MainMethod;
import org.mpj.internal.job.Memberships;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.RankEnvironment;

/** The main class of every rank. Its arguments are the user's main class, then the user's arguments. */
public final class RankMain {
    /** The property that says how many arguments come before the program's own. */
    public static final String LEADING_COUNT = "org.mpj.leading.count";

    /** The property that then holds those arguments, for the older API to take them off again. */
    static final String LEADING = "org.mpj.leading";

    private static volatile @Nullable LaunchedRank thisJvm;

    private RankMain() {}

    /**
     * This JVM as a rank, if {@code mpjrun} has started it.
     *
     * @throws IllegalStateException if it has, but with another copy of this class; each rank would be a world of one
     */
    public static Optional<JvmRank> rank() {
        if (thisJvm == null && System.getProperty("sun.java.command", "").startsWith(RankMain.class.getName())) {
            throw new IllegalStateException(
                    "this JVM is a rank, but " + RankMain.class.getClassLoader()
                            + " has loaded a second copy of MPJ; give mpjrun the program's own jars with -cp, and its main class");
        }
        return Optional.ofNullable(thisJvm);
    }

    /** Connects to the launcher, and runs the program. */
    public static void main(String[] args) {
        Logging.install();
        RankEnvironment environment = RankEnvironment.fromEnvironment();

        LaunchedRank rank;
        try {
            rank = LaunchedRank.connect(environment);
        } catch (IOException e) {
            System.err.println(
                    "rank " + environment.rank() + ": cannot reach mpjrun at " + environment.agent() + ": " + e);
            System.exit(1);
            return;
        }

        thisJvm = rank;
        Memberships.setCommand(args);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(rank, failure));
        try {
            rank.checkTransport();
            rank.startTrace();
            MainMethod.find(args[0], ClassLoader.getSystemClassLoader())
                    .invoke(rank.arguments(args[0], Arrays.copyOfRange(args, 1, args.length)));
        } catch (CannotStartException e) {
            rank.reportFailure(new ControlMessage.CannotStart(e.getMessage() + Failures.apiHint(e)));
            rank.exit(1);
        } catch (Throwable failure) {
            fail(rank, failure);
        }
    }

    private static void fail(LaunchedRank rank, Throwable failure) {
        try {
            rank.failed(failure);
        } finally {
            rank.exit(1);
        }
    }
}
