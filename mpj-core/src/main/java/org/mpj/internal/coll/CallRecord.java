package org.mpj.internal.coll;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.schedule.Call;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Schedule;

/** What a rank remembers of one of its collective calls, to compare it with the other ranks'. It holds none of the user's memory. */
final class CallRecord {
    private static final int MOST_SIZES_SHOWN = 16;

    /** Its place in the order of the communicator's collectives. */
    final long number;

    final int tag;

    /** Null until the arguments are known. */
    @Nullable
    Call call;

    long stamp;
    long signature = Signature.BYTES;

    /** Null until the arguments are known. */
    @Nullable
    Schedule schedule;

    /** The rest of a schedule that has a sequel, once that is known. */
    @Nullable
    Schedule sequel;

    /** What runs it now. */
    @Nullable
    Run run;

    /** Whether this rank has failed it, or has found a fault with it since. */
    boolean failed;

    /** Whether it has begun and is not over. If so, it is in the list of {@link CallHistory}. */
    boolean active;

    CallRecord previous = this;
    CallRecord next = this;

    CallRecord(long number, int tag) {
        this.number = number;
        this.tag = tag;
    }

    /** What comes before the name of a call with this tag. */
    static String form(int tag) {
        return (tag & 1) != 0 ? "a persistent " : "";
    }

    /** The number of messages that the call sends to a peer, or else receives from it. */
    int messages(int peer, boolean sent) {
        Schedule first = requireNonNull(schedule);
        if (first.sequel() != null && sequel == null) {
            return CallSummary.UNKNOWN;
        }
        return messages(first, peer, sent) + (sequel == null ? 0 : messages(sequel, peer, sent));
    }

    private static int messages(Schedule schedule, int peer, boolean sent) {
        return (int) schedule.steps().stream()
                .filter(step -> step.peer() == peer
                        && (sent ? step.action().sends() : step.action().receives()))
                .count();
    }

    /** As in {@code allgatherv(3 ints) with blocks of [4, 8] bytes}. Of many blocks it shows those round the peer's. */
    String describe(int peer) {
        Call known = call;
        if (known == null) {
            return "a collective that failed before it began";
        }
        StringJoiner sizes = new StringJoiner(" and ", " with ", " bytes").setEmptyValue("");
        boolean both = known.collective() == Collective.ALLTOALLV || known.collective() == Collective.NEIGHBORS;
        if (known.sent().length > 0) {
            sizes.add((both ? "outgoing " : "") + "blocks of " + show(known.sent(), peer));
        }
        if (known.received().length > 0) {
            sizes.add((both ? "incoming " : "") + "blocks of " + show(known.received(), peer));
        }
        return form(tag) + Stamp.describe(stamp, signature) + sizes;
    }

    private static String show(long[] sizes, int peer) {
        if (sizes.length <= MOST_SIZES_SHOWN) {
            return Arrays.toString(sizes);
        }
        int from = Math.min(peer, sizes.length - MOST_SIZES_SHOWN);
        return Arrays.toString(Arrays.copyOfRange(sizes, from, from + MOST_SIZES_SHOWN)) + " (from block " + from
                + " on)";
    }
}
