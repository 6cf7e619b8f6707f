package org.mpj.internal.collective;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.memory.Signature;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;

/**
 * What all ranks of a collective must agree on, in the one {@code long} that travels with each of its messages.
 *
 * <pre>
 * 63       30 29     10 9         5 4          0
 * |   bytes  |  root   | operation | collective |
 * </pre>
 */
final class Stamp {
    private static final int OPERATION_SHIFT = 5;
    private static final int ROOT_SHIFT = 10;
    private static final int BYTES_SHIFT = 30;
    private static final int USERS = 1;
    private static final int USERS_COMMUTATIVE = 2;
    private static final int FIRST_BUILT_IN = 3;

    private Stamp() {}

    static long of(Call call, @Nullable Reduction reduction) {
        long root = call.root() & ((1 << (BYTES_SHIFT - ROOT_SHIFT)) - 1);
        return sharedBytes(call) << BYTES_SHIFT
                | root << ROOT_SHIFT
                | (long) operation(reduction) << OPERATION_SHIFT
                | call.collective().ordinal();
    }

    /** Whether the size that every rank knows is that of the output. */
    static boolean isOfOutput(Call call) {
        return switch (call.collective()) {
            case BCAST, SCATTER, ALLGATHERV -> true;
            default -> false;
        };
    }

    /** The size that every rank knows. */
    static long sharedBytes(Call call) {
        return switch (call.collective()) {
            case BCAST, SCATTER, ALLGATHERV -> call.outputBytes();
            case GATHER, ALLGATHER, ALLTOALL, REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> call.inputBytes();
            case BARRIER, GATHERV, GATHER_LENGTHS, GATHER_TREE, SCATTERV, ALLGATHER_ACROSS, ALLTOALLV, NEIGHBORS -> 0;
        };
    }

    private static int operation(@Nullable Reduction reduction) {
        if (reduction == null) {
            return 0;
        }
        Operator builtIn = reduction.builtIn();
        return builtIn != null
                ? FIRST_BUILT_IN + builtIn.ordinal()
                : reduction.commutative() ? USERS_COMMUTATIVE : USERS;
    }

    /** The fault of a rank with the stamp {@code own} that has got a message with another. */
    static Fault disagreement(int peer, long theirs, long own) {
        return Fault.of(
                Fault.Kind.TYPE_MISMATCH,
                "rank " + peer + " called " + describe(theirs, Signature.BYTES) + ", but this rank called "
                        + describe(own, Signature.BYTES));
    }

    static Collective collective(long stamp) {
        return Collective.values()[field(stamp, 0, OPERATION_SHIFT)];
    }

    /** As in {@code reduce(100 doubles, SUM, root 0)}. */
    static String describe(long stamp, long signature) {
        Collective collective = collective(stamp);
        int operation = field(stamp, OPERATION_SHIFT, ROOT_SHIFT);
        StringJoiner call = new StringJoiner(", ", collective + "(", ")");
        if (stamp >>> BYTES_SHIFT != 0) {
            call.add(Signature.describe(signature, stamp >>> BYTES_SHIFT));
        }
        if (operation >= FIRST_BUILT_IN) {
            call.add(Operator.values()[operation - FIRST_BUILT_IN].name());
        } else if (operation != 0) {
            call.add(operation == USERS ? "a user's operation" : "a user's commutative operation");
        }
        if (collective.hasRoot()) {
            call.add("root " + field(stamp, ROOT_SHIFT, BYTES_SHIFT));
        }
        return call.toString();
    }

    private static int field(long stamp, int low, int high) {
        return (int) (stamp >>> low) & ((1 << (high - low)) - 1);
    }
}
