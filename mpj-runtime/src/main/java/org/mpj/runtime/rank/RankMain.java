package org.mpj.runtime.rank;

import java.io.IOException;
import java.util.Arrays;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.control.Ticket;

/** The main class of every rank. Its arguments are the user's main class, then the user's arguments. */
public final class RankMain {
    private RankMain() {}

    /** Connects to the launcher, and runs the program. */
    public static void main(String[] args) {
        Ticket ticket = Ticket.fromEnvironment();
        System.setProperty(RankLogging.RANK_PROPERTY, Integer.toString(ticket.rank()));
        LaunchedRank rank;
        try {
            rank = LaunchedRank.connect(ticket);
        } catch (IOException e) {
            System.err.println("rank " + ticket.rank() + ": cannot reach mpjrun at " + ticket.agent() + ": " + e);
            System.exit(1);
            return;
        }
        LauncherStarter.install(rank);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> fail(rank, failure));
        try {
            rank.checkTransport();
            MainMethod.find(args[0]).invoke(Arrays.copyOfRange(args, 1, args.length));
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
