package org.mpj.internal.coll;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.p2p.Context;

/**
 * Numbers one communicator's collectives, and keeps the active and the latest ones.
 *
 * <p>Ranks call collectives in the same order, so counting them gives each a tag that all ranks agree on. A persistent one has an
 * odd tag from a count of its own, since it keeps the tag for as long as it lives.
 */
final class CallHistory {
    /** Half of them are for persistent calls. */
    private static final int CALLS_KEPT = 128;

    /** More calls than one rank can be ahead of another that it sends to. */
    private static final int FAR = 1 << 16;

    /** The head of the ring of active calls, the oldest first. */
    private final CollectiveCall active = new CollectiveCall();

    private @Nullable CollectiveCall[] latest = {};
    private @Nullable CollectiveCall last;
    private CollectiveCall blank = new CollectiveCall();
    private long nextNumber;
    private long persistentCalls;

    /** The number that the next call gets. */
    long nextNumber() {
        return nextNumber;
    }

    /** Takes the next number, and returns its tag. */
    int nextTag(boolean persistent) {
        nextNumber++;
        return persistent ? tag(persistentCalls++, 1) : tag(nextNumber - 1, 0);
    }

    /** The call that {@link #add} adds next. */
    CollectiveCall blank() {
        return blank;
    }

    CollectiveCall add(boolean persistent) {
        if (latest.length == 0) {
            latest = new CollectiveCall[CALLS_KEPT];
        }
        CollectiveCall call = blank;
        call.number = nextNumber;
        call.tag = nextTag(persistent);
        call.callSignature = CollectiveCall.UNKNOWN;
        call.schedule = null;
        call.knowsExchangedSizes = false;
        call.failed = false;
        CollectiveCall forgotten = latest[call.tag & (CALLS_KEPT - 1)];
        latest[call.tag & (CALLS_KEPT - 1)] = call;
        last = call;
        blank = forgotten == null || forgotten.active || persistent ? new CollectiveCall() : forgotten;
        return call;
    }

    /**
     * Jumps to distant tags, by a distance that depends on the call's number. So this rank's later messages match only the receives of
     * a rank that has jumped at the same call.
     */
    void skip() {
        int distance = FAR + new SplittableRandom(nextNumber).nextInt(FAR);
        nextNumber += distance;
        persistentCalls += distance;
    }

    private static int tag(long count, int parity) {
        return Integer.MIN_VALUE + (((int) count << 1 | parity) & (Context.COLLECTIVE_TAGS - 1));
    }

    void activate(CollectiveCall call) {
        if (!call.active) {
            call.active = true;
            call.previous = active.previous;
            call.next = active;
            active.previous.next = call;
            active.previous = call;
        }
    }

    void deactivate(CollectiveCall call) {
        call.active = false;
        call.previous.next = call.next;
        call.next.previous = call.previous;
        call.previous = call;
        call.next = call;
    }

    @Nullable
    CollectiveCall last() {
        return last;
    }

    @Nullable
    CollectiveCall oldestActive() {
        return active.next == active ? null : active.next;
    }

    List<CollectiveCall> allActive() {
        List<CollectiveCall> all = new ArrayList<>();
        for (CollectiveCall call = active.next; call != active; call = call.next) {
            all.add(call);
        }
        return all;
    }

    @Nullable
    CollectiveCall withNumber(long number) {
        return find(call -> call.number == number);
    }

    @Nullable
    CollectiveCall withTag(int tag) {
        CollectiveCall latest = latestWithTag(tag);
        return latest != null ? latest : find(call -> call.tag == tag);
    }

    private @Nullable CollectiveCall find(Predicate<CollectiveCall> test) {
        return Stream.concat(Stream.of(latest).filter(Objects::nonNull), allActive().stream())
                .filter(test)
                .findFirst()
                .orElse(null);
    }

    private @Nullable CollectiveCall latestWithTag(int tag) {
        CollectiveCall call = latest.length == 0 ? null : latest[tag & (CALLS_KEPT - 1)];
        return call != null && call.tag == tag ? call : null;
    }

    /** Whether the call with this tag is known to be over for good, in constant time. */
    boolean isOver(int tag) {
        if (!Context.isCollectiveTag(tag) || CollectiveCall.isPersistent(tag)) {
            return false;
        }
        CollectiveCall call = latestWithTag(tag);
        int callsAgo = ((tag(nextNumber, 0) - tag) & (Context.COLLECTIVE_TAGS - 1)) >> 1;
        return call != null ? !call.active : oldestActive() == null && callsAgo > 0 && callsAgo < FAR;
    }
}
