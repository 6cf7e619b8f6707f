package org.mpj.internal.profile;

/** The {@link Cost} of one site on one thread, as it grows. */
public final class Counters {
    final Site site;
    final Site.Kind kind;
    final int siteNumber;

    long calls;
    long bytes;
    long waitNanos;
    long moveNanos;
    long encodeNanos;
    long programNanos;

    /** How many more calls go untimed, and for how long each is taken to move. */
    int untimedCalls;

    long sampleNanos;

    /** Whether any call has moved a long message. All are then timed, since a receive learns its length only at its end. */
    boolean hasLongMessages;

    /** Of a region: how many times the thread has it open. */
    int depth;

    Counters(Site site, int siteNumber) {
        this.site = site;
        this.kind = site.kind();
        this.siteNumber = siteNumber;
    }

    void add(Cost cost) {
        bytes += cost.bytes();
        waitNanos += cost.waitNanos();
        moveNanos += cost.moveNanos();
        encodeNanos += cost.encodeNanos();
        programNanos += cost.programNanos();
    }

    Cost cost() {
        return new Cost(calls, bytes, waitNanos, moveNanos, encodeNanos, programNanos);
    }
}
