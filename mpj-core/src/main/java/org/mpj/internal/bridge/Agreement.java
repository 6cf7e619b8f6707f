package org.mpj.internal.bridge;

import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Op;

/** Makes one rank's problem every rank's, so that none goes on to wait for a rank that has given up. */
public final class Agreement {
    private static final Codec<String> TEXT = Codec.utf8();

    private Agreement() {}

    /** Collective. Returns a problem on every rank, if any rank's arguments are not those of rank 0. */
    public static @Nullable String disagreement(Communicator comm, String arguments) {
        String first = comm.objects(TEXT).bcast(arguments, 0);
        return firstProblem(
                comm,
                first.equals(arguments)
                        ? null
                        : "rank 0 passed " + first + ", but rank " + comm.rank() + " passed " + arguments);
    }

    /** Collective. Returns the problem of the lowest rank that has one, or null if none has. */
    public static @Nullable String firstProblem(Communicator comm, @Nullable String own) {
        int culprit = comm.allreduce(own == null ? comm.size() : comm.rank(), Op.MIN);
        return culprit == comm.size() ? null : comm.objects(TEXT).bcast(own, culprit);
    }
}
