package org.mpj.internal.schedule;

import java.util.Arrays;

/**
 * All that one rank's schedule for a collective depends on, beside the communicator. All sizes are in packed bytes.
 *
 * @param inPlaceAt if the shorter of input and output is a part of the longer: where. Else {@link #APART}
 * @param itemBytes the size of what a reduction must not split
 * @param commutative whether a reduction may combine the ranks in any order
 * @param sent the size of the input's block for each rank, where they may differ. Never changed
 * @param received the size of the output's block from each rank, likewise
 */
@SuppressWarnings("ArrayRecordComponent") // equals and hashCode look inside them
public record Call(
        Collective collective,
        int root,
        long inputBytes,
        long outputBytes,
        long inPlaceAt,
        long itemBytes,
        boolean commutative,
        long[] sent,
        long[] received) {
    public static final long APART = -1;

    /** For blocks that are all of one size. */
    @SuppressWarnings("MutablePublicArray") // it is empty
    public static final long[] EQUAL = {};

    /** A call that only moves data, in blocks of one size. */
    public static Call of(Collective collective, int root, long inputBytes, long outputBytes) {
        return new Call(collective, root, inputBytes, outputBytes, APART, 1, true, EQUAL, EQUAL);
    }

    public Call inPlaceAt(long at) {
        return new Call(collective, root, inputBytes, outputBytes, at, itemBytes, commutative, sent, received);
    }

    public Call reducing(long item, boolean anyOrder) {
        return new Call(collective, root, inputBytes, outputBytes, inPlaceAt, item, anyOrder, sent, received);
    }

    public Call inBlocks(long[] out, long[] in) {
        return new Call(collective, root, inputBytes, outputBytes, inPlaceAt, itemBytes, commutative, out, in);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Call call
                && collective == call.collective
                && root == call.root
                && inputBytes == call.inputBytes
                && outputBytes == call.outputBytes
                && inPlaceAt == call.inPlaceAt
                && itemBytes == call.itemBytes
                && commutative == call.commutative
                && Arrays.equals(sent, call.sent)
                && Arrays.equals(received, call.received);
    }

    @Override
    public int hashCode() {
        long hash = ((inputBytes * 31 + outputBytes) * 31 + inPlaceAt) * 31 + collective.ordinal();
        hash = (hash * 31 + Arrays.hashCode(sent)) * 31 + Arrays.hashCode(received);
        return (int) ((hash * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) + root;
    }
}
