package org.mpj.internal.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.mpj.internal.progress.Observer;
import org.mpj.spi.Settings;

/** Turns what a rank does into events. It holds one chunk at most, and past a limit it only counts. */
public final class TraceRecorder implements Observer {
    /** Set by the launcher on the ranks that it wants a trace of. */
    public static final String PROPERTY = "mpj.trace";

    private static final int EVENTS_PER_CHUNK = 2048;
    private static final int EVENTS_PER_WORLD = 2_000_000;
    private static final int LEAST_LIMIT = 10_000;

    /** A loop of one of these, with nothing in between, becomes one span. */
    private static final Set<String> POLLS = Set.of("test", "iprobe", "improbe");

    private static final long LONGEST_POLL_GAP_NANOS = 100_000;

    /** One of the rank's threads. */
    private static final class Track {
        final int number;
        boolean inSpan;

        Track(int number) {
            this.number = number;
        }
    }

    private final UUID self;
    private final long offsetNanos;
    private final Consumer<TraceChunk> sink;
    private final Map<Thread, Track> tracks = new WeakHashMap<>();
    private final List<TraceEvent> events = new ArrayList<>();

    private int threads;
    private boolean ended;
    private long room;
    private int waiters;
    private long waitingSince;

    // Of the present chunk.
    private long start = System.nanoTime();
    private long waitingNanos;
    private long messages;
    private long bytesSent;
    private long dropped;

    /** {@code offsetNanos} turns {@link System#nanoTime()} into the common time. */
    public TraceRecorder(UUID self, Settings settings, int worldSize, long offsetNanos, Consumer<TraceChunk> sink) {
        this.self = self;
        this.offsetNanos = offsetNanos;
        this.sink = sink;
        this.room =
                settings.number("mpj.trace.limit", Math.max(LEAST_LIMIT, EVENTS_PER_WORLD / worldSize), Long.MAX_VALUE);
    }

    @Override
    public void entered(String call, String communicator) {
        if (hasRoom()) {
            Track track = track();
            track.inSpan = true;
            if (continuesPolling(track, call)) {
                events.remove(events.size() - 1);
                room++;
            } else {
                add(new TraceEvent(TraceEvent.Kind.BEGIN, now(), track.number, call, communicator, 0, 0, 0));
            }
        }
    }

    private boolean continuesPolling(Track track, String call) {
        if (events.size() < 2 || !POLLS.contains(call)) {
            return false;
        }
        TraceEvent begin = events.get(events.size() - 2);
        TraceEvent end = events.get(events.size() - 1);
        return begin.kind() == TraceEvent.Kind.BEGIN
                && end.kind() == TraceEvent.Kind.END
                && begin.thread() == track.number
                && end.thread() == track.number
                && begin.name().equals(call)
                && now() - end.nanos() < LONGEST_POLL_GAP_NANOS;
    }

    /** A span that has begun gets its end, whatever the limit. */
    @Override
    public void exited() {
        Track track = tracks.get(Thread.currentThread());
        if (track != null && track.inSpan) {
            track.inSpan = false;
            add(new TraceEvent(TraceEvent.Kind.END, now(), track.number, "", "", 0, 0, 0));
        }
    }

    @Override
    public void waiting(boolean begins) {
        countWaiting(System.nanoTime());
        waiters += begins ? 1 : -1;
    }

    private void countWaiting(long now) {
        waitingNanos += waiters > 0 ? now - waitingSince : 0;
        waitingSince = now;
    }

    @Override
    public void sent(UUID to, String label, long serial, int tag, long bytes) {
        messages++;
        bytesSent += bytes;
        if (hasRoom()) {
            int thread = track().number;
            add(new TraceEvent(TraceEvent.Kind.SENT, now(), thread, label, "", tag, bytes, flow(self, to, serial)));
        }
    }

    @Override
    public void received(UUID from, String label, long serial, int tag, long bytes) {
        if (hasRoom()) {
            int thread = track().number;
            add(new TraceEvent(
                    TraceEvent.Kind.RECEIVED, now(), thread, label, "", tag, bytes, flow(from, self, serial)));
        }
    }

    /** Ids are random, and each of the two ranks gives a different half. */
    private static long flow(UUID from, UUID to, long serial) {
        return (from.getMostSignificantBits() ^ to.getLeastSignificantBits()) + serial;
    }

    @Override
    public void ending() {
        flush();
        room = 0;
        ended = true;
    }

    private boolean hasRoom() {
        dropped += room > 0 || ended ? 0 : 1;
        return room > 0;
    }

    private Track track() {
        Thread thread = Thread.currentThread();
        Track track = tracks.get(thread);
        if (track == null) {
            track = new Track(++threads);
            tracks.put(thread, track);
            add(new TraceEvent(TraceEvent.Kind.THREAD, now(), track.number, thread.getName(), "", 0, 0, 0));
        }
        return track;
    }

    private void add(TraceEvent event) {
        events.add(event);
        room--;
        if (events.size() == EVENTS_PER_CHUNK || ended) {
            flush();
        }
    }

    private void flush() {
        long now = System.nanoTime();
        countWaiting(now);
        sink.accept(
                TraceChunk.of(events, new TraceChunk.Totals(now - start, waitingNanos, messages, bytesSent, dropped)));
        events.clear();
        start = now;
        waitingNanos = 0;
        messages = 0;
        bytesSent = 0;
        dropped = 0;
    }

    private long now() {
        return System.nanoTime() + offsetNanos;
    }
}
