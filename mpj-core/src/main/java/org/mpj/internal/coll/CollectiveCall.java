package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.reduce.Reduction;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Schedule;
import org.mpj.internal.schedule.Step;

/**
 * One collective call of a rank: its arguments until an operation has taken them, and afterwards what is needed to compare it
 * with the other ranks' calls. {@link CallHistory} uses the object again once the call is long past.
 */
public final class CollectiveCall extends Call {
    static final long UNKNOWN = -1;

    private static final int MOST_SIZES_SHOWN = 16;

    public Data input = ArrayData.EMPTY;
    public Data output = ArrayData.EMPTY;
    public @Nullable Reduction reduction;

    /** Whether the output may overwrite the input, other than {@link #inPlace}. */
    public boolean overlapping;

    /** Why this rank cannot do its part, or null. It then only tells the ranks that would wait for it. */
    public @Nullable Fault localFault;

    /** Sets the arguments of a second collective once this one is complete, if the two make a {@link Chain}. */
    public @Nullable Consumer<CollectiveCall> followedBy;

    /** Its place in the order of the communicator's collectives. */
    long number;

    int tag;

    /** In strict mode, the tag of its {@link CollectiveArgumentCheck}. */
    int checkTag;

    /** Its {@link CallSignature}; {@link #UNKNOWN} until the arguments are known. */
    long callSignature;

    /** The types of the data whose size is in the call signature. */
    long typeSignature = Signature.BYTES;

    /** Null until it runs by messages, and so for good if it fails before that or goes through slots. */
    @Nullable
    Schedule schedule;

    /** The schedule's numbers, which other ranks have sent, if {@link #knowsExchangedSizes}. */
    long[] exchangedSizes = {};

    boolean knowsExchangedSizes;

    /** What runs it now. */
    @Nullable
    ScheduleExecutor executor;

    /** Whether this rank has failed it, or has found a fault with it since. */
    boolean failed;

    /** Whether it has begun and is not over. If so, it is in the list of {@link CallHistory}. */
    boolean active;

    CollectiveCall previous = this;
    CollectiveCall next = this;

    CollectiveCall() {}

    /** Makes it a call that only moves data between separate memories, in blocks of one size. */
    public CollectiveCall set(Collective collective, int root, Data input, Data output) {
        this.collective = collective;
        this.root = root;
        this.input = input;
        this.output = output;
        inputBytes = input.bytes();
        outputBytes = output.bytes();
        inPlace = false;
        overlapping = false;
        commutative = true;
        itemBytes = 1;
        reduction = null;
        localFault = null;
        followedBy = null;
        return sentStarts == EQUAL && receivedStarts == EQUAL ? this : inBlocks(EQUAL, EQUAL);
    }

    public CollectiveCall inBlocks(long[] sent, long[] received) {
        sentStarts = sent;
        receivedStarts = received;
        return this;
    }

    public void reduceWith(Reduction bound) {
        reduction = bound;
        itemBytes = bound.item().size();
        commutative = bound.commutative();
    }

    /** Makes it fail on this rank, since it would write some byte twice. */
    public void failForOverlap(String which) {
        localFault = Fault.of(Fault.Kind.OTHER, "two of the blocks that it receives into overlap" + which);
    }

    /** The memory that it reads and does not write. */
    public Data onlyRead(int rank) {
        if (collective == Collective.BCAST) {
            return rank == root ? output : ArrayData.EMPTY;
        }
        return overlapping || inPlace || input.mayOverlap(output) ? ArrayData.EMPTY : input;
    }

    /** Lets go of the program's memory and operation, which the {@link CallHistory} would otherwise keep from the garbage collector. */
    void dropProgramObjects() {
        input = ArrayData.EMPTY;
        output = ArrayData.EMPTY;
        reduction = null;
        followedBy = null;
    }

    boolean isPersistent() {
        return isPersistent(tag);
    }

    static boolean isPersistent(int tag) {
        return (tag & 1) != 0;
    }

    /** Adds its form to the description of a call with this tag. */
    static String withForm(int tag, String call) {
        return isPersistent(tag) ? "a persistent " + call.replaceFirst("^a ", "") : call;
    }

    long sentBytes(int block) {
        return sentStarts[block + 1] - sentStarts[block];
    }

    long receivedBytes(int block) {
        return receivedStarts[block + 1] - receivedStarts[block];
    }

    /** The number of messages that the call sends to a peer, or else receives from it. */
    int messages(int peer, boolean sent) {
        Schedule plan = requireNonNull(schedule);
        if (!knowsExchangedSizes && Stream.of(plan.steps).anyMatch(step -> step.action() == Step.Action.RESIZE)) {
            return CallSummary.UNKNOWN;
        }
        long[] values = plan.newValues();
        plan.evaluate(this, exchangedSizes, values);
        return (int) Stream.of(plan.steps)
                .filter(step -> step.peer() == peer
                        && (sent ? step.action().sends() : step.action().receives()))
                .filter(step -> !step.isLeftOut(values))
                .count();
    }

    /** As in {@code allgatherv(3 ints) with blocks of [4, 8] bytes}. Of many blocks it shows those round the peer's. */
    String describe(int peer) {
        if (callSignature == UNKNOWN) {
            return "a collective that failed before it began";
        }
        if (collective == Collective.HALO) {
            return withForm(tag, collective.label)
                    + "; neighbours need the same width, and fields whose faces have the same shape";
        }
        StringJoiner sizes = new StringJoiner(" and ", " with ", " bytes").setEmptyValue("");
        boolean both = collective == Collective.ALLTOALLV || collective.isAmongNeighbors();
        if (sentStarts.length > 1) {
            sizes.add((both ? "outgoing " : "") + "blocks of " + show(sentStarts, peer));
        }
        if (receivedStarts.length > 1) {
            sizes.add((both ? "incoming " : "") + "blocks of " + show(receivedStarts, peer));
        }
        return withForm(tag, CallSignature.describe(callSignature, typeSignature)) + sizes;
    }

    private static String show(long[] starts, int peer) {
        int blocks = starts.length - 1;
        long[] sizes = new long[Math.min(blocks, MOST_SIZES_SHOWN)];
        int from = Math.min(peer, blocks - sizes.length);
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = starts[from + i + 1] - starts[from + i];
        }
        return Arrays.toString(sizes) + (blocks > sizes.length ? " (from block " + from + " on)" : "");
    }
}
