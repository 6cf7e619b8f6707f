package org.mpj.internal.bridge;

import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Op;

/** Makes one rank's problem every rank's, so that none goes on to wait for a rank that has given up. */
public final class Agreement {
    private Agreement() {}

    /** Collective. Returns the problem of the lowest rank that has one, or null if none has. */
    public static @Nullable String firstProblem(Communicator comm, @Nullable String own) {
        int culprit = comm.allreduce(own == null ? comm.size() : comm.rank(), Op.MIN);
        return culprit == comm.size()
                ? null
                : comm.objects(Codec.serializable(String.class)).bcast(own, culprit);
    }
}
