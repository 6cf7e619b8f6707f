package org.mpj.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.reduce.Operator;

/** Makes one rank's problem every rank's, so that none goes on to wait for a rank that has given up. */
public final class Problems {
    private Problems() {}

    /** Collective. Returns a problem on every rank, if any rank's arguments are not those of rank 0. */
    public static @Nullable String disagreement(CommState comm, String arguments) {
        String first = bcast(comm, arguments, 0);
        return firstProblem(
                comm,
                first.equals(arguments)
                        ? null
                        : "rank 0 passed " + first + ", but rank " + comm.rank() + " passed " + arguments);
    }

    /** Collective. Returns the problem of the lowest rank that has one, or null if none has. */
    public static @Nullable String firstProblem(CommState comm, @Nullable String own) {
        int culprit =
                (int) InternalCollectives.allreduce(comm, Operator.MIN, own == null ? comm.size() : comm.rank())[0];
        return culprit == comm.size() ? null : bcast(comm, String.valueOf(own), culprit);
    }

    private static String bcast(CommState comm, String text, int root) {
        return new String(
                comm.collectives.exclusive(
                        "bcast", () -> AllocatingCollectives.bcast(comm, text.getBytes(UTF_8), root)),
                UTF_8);
    }
}
