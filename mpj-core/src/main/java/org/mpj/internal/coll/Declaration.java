package org.mpj.internal.coll;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Sides;

/**
 * In strict mode, what a rank tells one peer about a collective before it begins.
 *
 * @param signature the types of the data whose size is in the call signature
 * @param gives the size of the block for that peer, where sizes may differ; else {@link #UNSAID}
 * @param takes the size of the block from that peer, likewise
 * @param at where the program has made the call
 */
record Declaration(long callSignature, Part part, long signature, long gives, long takes, String at) {
    private static final long UNSAID = -1;

    enum Part {
        FULL,
        /** It knows neither the root nor the data: it is of the root's group in an intercommunicator, or has failed. */
        NONE
    }

    /** {@code sides} is null, except between two groups. */
    static Declaration of(CollectiveCall call, int self, int peer, @Nullable Sides sides, CallLocation site) {
        long callSignature = call.callSignature;
        String at =
                (site.call().equals(call.collective.toString()) || site.call().isEmpty() ? "" : " in " + site.call())
                        + site.at();
        if (call.localFault != null || call.root == Sides.NOBODY) {
            return new Declaration(callSignature, Part.NONE, Signature.BYTES, UNSAID, UNSAID, at);
        }
        long signature = call.typeSignature;
        int block = sides == null ? peer : peer - sides.remote(0);
        boolean paired = sides == null
                || (block >= 0 && block < sides.remoteSize() && call.collective != Collective.REDUCE_SCATTER);
        return new Declaration(
                callSignature,
                Part.FULL,
                signature,
                paired ? gives(call, self, peer, block) : UNSAID,
                paired ? takes(call, self, peer, block) : UNSAID,
                at);
    }

    private static long gives(CollectiveCall call, int self, int peer, int block) {
        return switch (call.collective) {
            case GATHERV -> peer == call.root ? call.inputBytes : UNSAID;
            case SCATTERV -> self == call.root ? call.sentBytes(block) : UNSAID;
            case ALLGATHERV, ALLGATHER_ACROSS -> call.inputBytes;
            case ALLTOALLV, REDUCE_SCATTER -> call.sentBytes(block);
            default -> UNSAID;
        };
    }

    private static long takes(CollectiveCall call, int self, int peer, int block) {
        return switch (call.collective) {
            case GATHERV -> self == call.root ? call.receivedBytes(block) : UNSAID;
            case SCATTERV -> peer == call.root ? call.outputBytes : UNSAID;
            case ALLGATHERV, ALLGATHER_ACROSS, ALLTOALLV -> call.receivedBytes(block);
            case REDUCE_SCATTER -> call.outputBytes;
            default -> UNSAID;
        };
    }

    /** What is wrong between this rank's declaration to a peer and the peer's to it; or null. */
    @Nullable
    String conflict(int peer, Declaration theirs) {
        boolean bothKnow = part == Part.FULL && theirs.part == Part.FULL;
        boolean sameTypes = Signature.fits(signature, theirs.signature) || Signature.fits(theirs.signature, signature);
        boolean agreed = bothKnow
                ? (callSignature == theirs.callSignature && sameTypes)
                : CallSignature.collective(callSignature) == CallSignature.collective(theirs.callSignature);
        if (!agreed) {
            return "rank " + peer + " called " + theirs + ", but this rank called " + this;
        } else if (differ(theirs.gives, takes)) {
            return "rank " + peer + " sends " + Primitive.BYTE.amount(theirs.gives) + theirs.at
                    + ", but this rank expects " + takes + at;
        } else if (differ(theirs.takes, gives)) {
            return "rank " + peer + " expects " + Primitive.BYTE.amount(theirs.takes) + theirs.at
                    + ", but this rank sends " + gives + at;
        }
        return null;
    }

    private static boolean differ(long one, long other) {
        return one != other && one != UNSAID && other != UNSAID;
    }

    @Override
    public String toString() {
        return (part == Part.FULL
                        ? CallSignature.describe(callSignature, signature)
                        : CallSignature.collective(callSignature))
                + at;
    }
}
