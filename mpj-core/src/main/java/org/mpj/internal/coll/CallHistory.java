package org.mpj.internal.coll;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.engine.Context;

/**
 * Numbers one communicator's collectives, and keeps the records of the active and the latest ones.
 *
 * <p>Ranks call collectives in the same order, so counting them gives each a tag that all ranks agree on. A persistent one has an
 * odd tag from a count of its own, since it keeps the tag for as long as it lives.
 */
final class CallHistory {
    /** Half of them are for persistent calls. */
    private static final int RECORDS_KEPT = 128;

    /** More calls than one rank can be ahead of another that it sends to. */
    private static final int FAR = 1 << 16;

    /** The head of the ring of active calls, the oldest first. */
    private final CallRecord active = new CallRecord(-1, 0);

    private @Nullable CallRecord[] latest = {};
    private @Nullable CallRecord last;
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

    CallRecord add(boolean persistent) {
        if (latest.length == 0) {
            latest = new CallRecord[RECORDS_KEPT];
        }
        CallRecord record = new CallRecord(nextNumber, nextTag(persistent));
        latest[record.tag & (RECORDS_KEPT - 1)] = record;
        last = record;
        return record;
    }

    /** Moves to tags that only a rank has which has skipped at the same number. So no later message meets a receive of any other. */
    void skip() {
        int distance = FAR + new SplittableRandom(nextNumber).nextInt(FAR);
        nextNumber += distance;
        persistentCalls += distance;
    }

    private static int tag(long count, int parity) {
        return Integer.MIN_VALUE + (((int) count << 1 | parity) & (Context.COLLECTIVE_TAGS - 1));
    }

    void activate(CallRecord record) {
        if (!record.active) {
            record.active = true;
            record.previous = active.previous;
            record.next = active;
            active.previous.next = record;
            active.previous = record;
        }
    }

    void deactivate(CallRecord record) {
        record.active = false;
        record.previous.next = record.next;
        record.next.previous = record.previous;
        record.previous = record;
        record.next = record;
    }

    @Nullable
    CallRecord last() {
        return last;
    }

    @Nullable
    CallRecord oldestActive() {
        return active.next == active ? null : active.next;
    }

    List<CallRecord> allActive() {
        List<CallRecord> all = new ArrayList<>();
        for (CallRecord record = active.next; record != active; record = record.next) {
            all.add(record);
        }
        return all;
    }

    @Nullable
    CallRecord withNumber(long number) {
        for (CallRecord record : latest) {
            if (record != null && record.number == number) {
                return record;
            }
        }
        return allActive().stream()
                .filter(record -> record.number == number)
                .findFirst()
                .orElse(null);
    }

    @Nullable
    CallRecord withTag(int tag) {
        CallRecord record = latestWithTag(tag);
        return record != null
                ? record
                : allActive().stream()
                        .filter(each -> each.tag == tag)
                        .findFirst()
                        .orElse(null);
    }

    private @Nullable CallRecord latestWithTag(int tag) {
        CallRecord record = latest.length == 0 ? null : latest[tag & (RECORDS_KEPT - 1)];
        return record != null && record.tag == tag ? record : null;
    }

    /** Whether the call with this tag is known to be over for good, in constant time. */
    boolean isOver(int tag) {
        if (!Context.isCollectiveTag(tag) || (tag & 1) != 0) {
            return false;
        }
        CallRecord record = latestWithTag(tag);
        int callsAgo = ((tag(nextNumber, 0) - tag) & (Context.COLLECTIVE_TAGS - 1)) >> 1;
        return record != null ? !record.active : oldestActive() == null && callsAgo > 0 && callsAgo < FAR;
    }
}
