package org.mpj.internal.coll;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.p2p.UnexpectedMessage;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.Operator;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Collective;

/**
 * What all ranks of a collective must agree on, in the one {@code long} that travels with each of its messages.
 *
 * <pre>
 * 63       30 29     10 9         5 4          0
 * |   bytes  |  root   | operation | collective |
 * </pre>
 *
 * A collective without a root has the digest of its step in the place of the root.
 */
final class CallSignature {
    private static final int OPERATION_SHIFT = 5;
    private static final int ROOT_SHIFT = 10;
    private static final int BYTES_SHIFT = 30;
    private static final long ROOT_MASK = (1L << BYTES_SHIFT) - (1L << ROOT_SHIFT);
    private static final int USERS = 1;
    private static final int USERS_COMMUTATIVE = 2;
    private static final int FIRST_BUILT_IN = 3;

    private CallSignature() {}

    /** Sets a call's own signature, and that of the types of the data whose size is in it. */
    static void compute(CollectiveCall call) {
        Collective collective = call.collective;
        boolean ofOutput = collective.shared == Collective.Shared.OUTPUT;
        Data shared = ofOutput ? call.output : call.input;
        long bytes = collective.shared == Collective.Shared.NEITHER ? 0 : ofOutput ? call.outputBytes : call.inputBytes;
        call.typeSignature = bytes == 0 || call.localFault != null ? Signature.BYTES : shared.signature(0, bytes);
        call.callSignature = bytes << BYTES_SHIFT
                | ((long) call.root << ROOT_SHIFT & ROOT_MASK)
                | (long) operation(call.reduction) << OPERATION_SHIFT
                | collective.ordinal();
    }

    /** The call signature of one step's message. */
    static long withDigest(long callSignature, long digest) {
        return callSignature | (digest << ROOT_SHIFT & ROOT_MASK);
    }

    /** Whether a message's call signature is a call's, apart from a digest. */
    static boolean isSameCall(long call, long message) {
        return call == (collective(call).hasRoot ? message : message & ~ROOT_MASK);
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

    /** The fault of a rank that has learned of a call that is not its own. */
    static Fault disagreement(int peer, String theirs, CollectiveCall own) {
        return Fault.of(
                Fault.Kind.TYPE_MISMATCH,
                "rank " + peer + " called " + theirs + ", but this rank called " + own.describe(peer));
    }

    static String describe(UnexpectedMessage message) {
        return describe(message.tag(), message.callSignature(), message.signature(), message.bytes());
    }

    /** The call that has sent a message. Where its call signature has no size, the message's own is told. */
    static String describe(int tag, long callSignature, long signature, long bytes) {
        boolean sized = switch (collective(callSignature)) {
            case GATHERV, SCATTERV, ALLGATHER_ACROSS, ALLTOALLV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL, HALO -> true;
            default -> false;
        };
        return CollectiveCall.withForm(tag, describe(callSignature, signature))
                + (sized ? ", which sent this rank " + Signature.describe(signature, bytes) : "");
    }

    static Collective collective(long callSignature) {
        return Collective.values()[field(callSignature, 0, OPERATION_SHIFT)];
    }

    /** As in {@code reduce(100 doubles, SUM, root 0)}. */
    static String describe(long callSignature, long signature) {
        Collective collective = collective(callSignature);
        int operation = field(callSignature, OPERATION_SHIFT, ROOT_SHIFT);
        StringJoiner call = new StringJoiner(", ", collective + "(", ")");
        if (!collective.isNamedByMethod()) {
            call.setEmptyValue(collective.label);
        }
        if (collective.shared != Collective.Shared.NEITHER) {
            call.add(Signature.describe(signature, callSignature >>> BYTES_SHIFT));
        }
        if (operation >= FIRST_BUILT_IN) {
            call.add(Operator.values()[operation - FIRST_BUILT_IN].name());
        } else if (operation != 0) {
            call.add(operation == USERS ? "a user's operation" : "a user's commutative operation");
        }
        if (collective.hasRoot) {
            call.add("root " + field(callSignature, ROOT_SHIFT, BYTES_SHIFT));
        }
        return call.toString();
    }

    private static int field(long callSignature, int low, int high) {
        return (int) (callSignature >>> low) & ((1 << (high - low)) - 1);
    }
}
