package org.mpj.runtime.rank;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.MainMethod;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.control.Ticket;

/** The main class of every rank. Its arguments are the user's main class, then the user's arguments. */
public final class RankMain {
    private static volatile @Nullable LaunchedRank thisJvm;

    private RankMain() {}

    /** This JVM as a rank, if {@code mpjrun} has started it. */
    public static Optional<JvmRank> rank() {
        return Optional.ofNullable(thisJvm);
    }

    /** Connects to the launcher, and runs the program. */
    public static void main(String[] args) {
        Ticket ticket = Ticket.fromEnvironment();

        LaunchedRank rank;
        try {
            rank = LaunchedRank.connect(ticket);
        } catch (IOException e) {
            System.err.println("rank " + ticket.rank() + ": cannot reach mpjrun at " + ticket.agent() + ": " + e);
            System.exit(1);
            return;
        }

        thisJvm = rank;
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(rank, failure));
        try {
            rank.checkTransport();
            MainMethod.find(args[0], ClassLoader.getSystemClassLoader())
                    .invoke(Arrays.copyOfRange(args, 1, args.length));
        } catch (CannotStartException e) {
            rank.reportFailure(new Message.CannotStart(String.valueOf(e.getMessage())));
            rank.exit(1);
        } catch (Throwable failure) {
            fail(rank, failure);
        }
    }

    private static void fail(LaunchedRank rank, Throwable failure) {
        try {
            rank.reportFailure(Failures.describe(failure));
        } finally {
            rank.exit(1);
        }
    }
}
