package org.mpj.internal.profile;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.trace.TraceRecorder;

/**
 * One thread's counters. Only that thread changes them, so a call needs no atomic instruction.
 *
 * <p>Time goes to the innermost call. A call may lie within another, as when a codec or a pool's consumer communicates. Waiting and
 * encoding are measured, and the rest of a call is moving.
 *
 * <p>Two looks at the clock would make a program of very short calls a third slower. So after a call that has moved for less than a
 * microsecond, the next few calls of that site are taken to move for as long. Their waiting and encoding are still measured, and a
 * site that turns out to move long messages is timed from then on.
 */
public final class ThreadProfile {
    /** In place of a time. */
    private static final long NOT_TIMED = Long.MIN_VALUE;

    private static final long SHORT_NANOS = 1000;
    private static final long LONG_BYTES = 4096;

    /** Fewer calls in a row go untimed. Their number is random, so that no period of the program's falls in step. */
    private static final int UNTIMED_BOUND = 64;

    final Thread thread = Thread.currentThread();
    final Regions regions = new Regions(this);

    /** Null unless the rank is traced. */
    final TraceRecorder.@Nullable Track track;

    /** The innermost call, or null outside MPJ. */
    @Nullable
    Counters call;

    /** Whether {@link #call} has been begun by the engine, and not at a call site. */
    boolean isBegunByEngine;

    private final Sites sites;

    /** By the site's number. */
    private @Nullable Counters[] counters = {};

    // The stretch of the innermost call that has yet to go to its counters.
    private long startedAt = NOT_TIMED;
    private long bytes;
    private long waitNanos;
    private long encodeNanos;

    /** Whether the stretch is a whole call, and so may stand for later ones. */
    private boolean isSample;

    /** When the thread has last found nothing to do, unless it has found work since. */
    private long idleAt = NOT_TIMED;

    private boolean idledInTransfer;

    // Of all earlier stretches, for the regions.
    private long totalBytes;
    private long totalWaitNanos;
    private long totalMoveNanos;
    private long totalEncodeNanos;

    ThreadProfile(Sites sites, @Nullable TraceRecorder trace) {
        this.sites = sites;
        this.track = trace == null ? null : trace.track();
    }

    /** Begins a call at a site. Returns what {@link #exit} needs. */
    public @Nullable Counters enter(int site) {
        Counters entered = countersOf(site);
        entered.calls++;
        if (entered.untimedCalls == 0 || call != null) {
            return begin(entered, entered.kind != Site.Kind.LOAD_OR_STORE && entered.kind != Site.Kind.POOL);
        }
        entered.untimedCalls--;
        entered.moveNanos += entered.sampleNanos;
        totalMoveNanos += entered.sampleNanos;
        call = entered;
        return null;
    }

    /** As {@link #enter}, for a stretch of a call that another thread has made. */
    @Nullable
    Counters assist(int site) {
        return begin(countersOf(site), true);
    }

    private @Nullable Counters begin(Counters entered, boolean timed) {
        Counters outer = call;
        if (outer != null) {
            isSample = false;
            endStretch(outer);
        }
        call = entered;
        if (timed) {
            isSample = entered.kind == Site.Kind.CALL && track == null;
            startedAt = System.nanoTime();
            if (entered.kind == Site.Kind.POLL) {
                idleAt = startedAt;
                idledInTransfer = false;
            }
        }
        if (track != null && entered.kind != Site.Kind.LOAD_OR_STORE) {
            beginSlice(track, entered);
        }
        return outer;
    }

    private static void beginSlice(TraceRecorder.Track track, Counters call) {
        track.beginCall(call.site.name(), call.site.place(), call.kind == Site.Kind.POLL);
    }

    /** Ends the call for which {@link #enter} has returned {@code outer}. */
    public void exit(@Nullable Counters outer) {
        Counters ended = call;
        if (ended != null) {
            if (track != null && (ended.kind != Site.Kind.LOAD_OR_STORE || startedAt != NOT_TIMED)) {
                track.end();
            }
            endStretch(ended);
        }
        call = outer;
        if (outer != null && outer.kind != Site.Kind.POOL) {
            startedAt = System.nanoTime();
        }
    }

    private void endStretch(Counters of) {
        if (startedAt != NOT_TIMED) {
            stopClock(of);
        } else if (of.kind == Site.Kind.POOL) {
            clearStretch(); // the workers count the other end of each message
        }
        of.bytes += bytes;
        of.waitNanos += waitNanos;
        of.encodeNanos += encodeNanos;
        totalBytes += bytes;
        totalWaitNanos += waitNanos;
        totalEncodeNanos += encodeNanos;
        clearStretch();
    }

    private void clearStretch() {
        bytes = 0;
        waitNanos = 0;
        encodeNanos = 0;
        idleAt = NOT_TIMED;
    }

    private void stopClock(Counters of) {
        long now = System.nanoTime();
        waitNanos = waitedUntil(of, startedAt, now);
        long moveNanos = moveNanosOf(now - startedAt, waitNanos);
        startedAt = NOT_TIMED;
        of.moveNanos += moveNanos;
        totalMoveNanos += moveNanos;
        of.hasLongMessages |= bytes >= LONG_BYTES;
        if (isSample && moveNanos < SHORT_NANOS && !of.hasLongMessages) {
            long clockNanos = System.nanoTime() - now;
            of.sampleNanos = Math.max(0, moveNanos - clockNanos);
            of.untimedCalls = ThreadLocalRandom.current().nextInt(UNTIMED_BOUND);
        }
        isSample = false;
    }

    /** Times the rest of a call that has turned out to be long, and all of the site's next call. */
    private void startClockLate(Counters of) {
        if (of.kind != Site.Kind.POOL) {
            endStretch(of);
            of.untimedCalls = 0;
            startedAt = System.nanoTime();
        }
    }

    private long waitedUntil(Counters of, long start, long now) {
        if (of.kind == Site.Kind.CONNECT && start != NOT_TIMED) {
            return now - start - encodeNanos;
        }
        long since = idleAt;
        return waitNanos + (since == NOT_TIMED || idledInTransfer ? 0 : now - since);
    }

    private long moveNanosOf(long elapsedNanos, long waitedNanos) {
        return Math.max(0, elapsedNanos - waitedNanos - encodeNanos);
    }

    /** The innermost call needs the engine, on a communicator of this name. */
    void enteredEngine(Counters current, String communicator) {
        if (current.kind == Site.Kind.LOAD_OR_STORE && startedAt == NOT_TIMED) {
            startClockLate(current);
            if (track != null) {
                beginSlice(track, current);
            }
        }
        if (track != null) {
            track.setCommunicator(communicator);
        }
    }

    /** The time since the thread has last been idle was waiting, unless a long message was under way both then and now. */
    void idle(boolean inTransfer) {
        long now = System.nanoTime();
        if (idleAt != NOT_TIMED && !(inTransfer && idledInTransfer)) {
            waitNanos += now - idleAt;
        }
        if (inTransfer && startedAt == NOT_TIMED && call != null) {
            startClockLate(call);
        }
        idleAt = now;
        idledInTransfer = inTransfer;
    }

    void busy() {
        idleAt = NOT_TIMED;
    }

    void addBytes(long count) {
        if (call != null) {
            if (count >= LONG_BYTES && startedAt == NOT_TIMED) {
                startClockLate(call);
            }
            bytes += count;
        }
    }

    /** If the codec has made a call of its own, only the time since then is in this stretch. */
    void addEncodingSince(long begun) {
        if (call != null) {
            encodeNanos += System.nanoTime() - (startedAt != NOT_TIMED && startedAt - begun > 0 ? startedAt : begun);
        }
    }

    Counters countersOf(int site) {
        Counters known = site < counters.length ? counters[site] : null;
        return known != null ? known : newCounters(site);
    }

    private synchronized Counters newCounters(int site) {
        if (site >= counters.length) {
            counters = Arrays.copyOf(counters, Math.max(site + 1, 2 * counters.length));
        }
        Counters made = new Counters(sites.get(site), site);
        counters[site] = made;
        return made;
    }

    /** What the thread has spent in MPJ so far. */
    Cost total(long now) {
        return new Cost(0, totalBytes, totalWaitNanos, totalMoveNanos, totalEncodeNanos, 0).plus(stretch(now));
    }

    private Cost stretch(long now) {
        long start = startedAt;
        Counters current = call;
        if (current == null || (start == NOT_TIMED && current.kind == Site.Kind.POOL)) {
            return Cost.NONE;
        }
        long waited = Math.max(0, waitedUntil(current, start, now));
        long moveNanos = start == NOT_TIMED ? 0 : moveNanosOf(now - start, waited);
        return new Cost(0, bytes, waited, moveNanos, encodeNanos, 0);
    }

    /**
     * Adds its costs to a sum, with the call and the regions that it is in now. Safe from any thread; if this one is running, the last
     * call may be missing or count twice.
     */
    synchronized void addTo(Map<Site, Cost> sum, long now) {
        for (Counters each : counters) {
            if (each != null) {
                sum.merge(each.site, each == call ? each.cost().plus(stretch(now)) : each.cost(), Cost::plus);
            }
        }
        regions.addOpenTo(sum, now);
    }
}
