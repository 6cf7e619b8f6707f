package org.mpj.internal.schedule;

/** What one rank's steps in a collective depend on, beside the communicator. All sizes are in packed bytes. The object is reused. */
public class Call {
    /** In place of the starts of blocks that are all of one size. */
    @SuppressWarnings("MutablePublicArray") // it is empty
    public static final long[] EQUAL = {};

    // The shape of the call, which has a schedule of its own.

    public Collective collective = Collective.BARRIER;
    public int root;

    /** Whether the shorter of input and output is this rank's block of the longer; in a reduction, whether they are the same. */
    public boolean inPlace;

    /** Whether a reduction may combine the ranks in any order. */
    public boolean commutative = true;

    // The counts, which a schedule takes each time that it runs.

    public long inputBytes;
    public long outputBytes;

    /** The size of what a reduction must not split. */
    public long itemBytes = 1;

    /** Where the input's block for each rank starts, and then where the last ends. The array is never changed. */
    public long[] sentStarts = EQUAL;

    /** The same for the output's block from each rank. */
    public long[] receivedStarts = EQUAL;

    /** Equal for two calls if they have the same shape. */
    public final long shape() {
        return (long) root << Integer.SIZE
                | (long) collective.ordinal() << 2
                | (inPlace ? 2 : 0)
                | (commutative ? 1 : 0);
    }
}
