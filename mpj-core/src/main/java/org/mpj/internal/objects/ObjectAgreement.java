package org.mpj.internal.objects;

import java.util.List;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.InternalCollectives;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.Operator;

/**
 * The allreduce in which the ranks of a collective on objects learn whether each could do its part. The messages of such a collective
 * need not depend on its kind or its root, so the same allreduce compares those.
 */
final class ObjectAgreement {
    /** For a call that has no root, and for a rank that does not know it. */
    static final int NO_ROOT = -1;

    private static final List<String> CALLS =
            List.of("bcast", "scatter", "gather", "allgather", "alltoall", "reduce", "allreduce");
    private static final long NONE = Long.MAX_VALUE;

    private ObjectAgreement() {}

    /**
     * Returns the lowest rank that has failed, or else the communicator's size.
     *
     * It throws on every rank if they are in different calls.
     */
    static int firstFailure(CommState comm, CommState reported, String call, int root, boolean failed) {
        int rank = comm.rank();
        int kind = CALLS.indexOf(call);
        // A value and its negative give the lowest and the highest, each with a rank that has it.
        long[] lowest = {
            failed ? rank : comm.size(),
            pair(kind, rank),
            pair(-kind, rank),
            root == NO_ROOT ? NONE : pair(root, rank),
            root == NO_ROOT ? NONE : pair(-root, rank),
            root == rank ? 0 : NONE
        };
        InternalCollectives.allreduce(comm, Operator.MIN, lowest);
        String problem = null;
        if (value(lowest[1]) != -value(lowest[2])) {
            problem = called(lowest[1], CALLS.get(value(lowest[1]))) + ", but "
                    + called(lowest[2], CALLS.get(-value(lowest[2])));
        } else if (lowest[3] != NONE) {
            String first = called(lowest[3], call + "(root " + value(lowest[3]) + ")");
            if (value(lowest[3]) != -value(lowest[4])) {
                problem = first + ", but " + called(lowest[4], call + "(root " + -value(lowest[4]) + ")");
            } else if (lowest[5] == NONE) {
                problem = first + ", but rank " + value(lowest[3]) + " called " + call + "(root PROC_NULL)";
            }
        }
        if (problem != null) {
            throw reported.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
        }
        return (int) lowest[0];
    }

    private static long pair(int value, int rank) {
        return (long) value << Integer.SIZE | rank;
    }

    private static int value(long pair) {
        return (int) (pair >> Integer.SIZE);
    }

    private static String called(long pair, String call) {
        return "rank " + (int) pair + " called " + call;
    }
}
