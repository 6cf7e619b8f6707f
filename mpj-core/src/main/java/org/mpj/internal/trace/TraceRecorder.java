package org.mpj.internal.trace;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.mpj.spi.Settings;

/** Turns what a JVM does into events. It holds one chunk at most, and drops the events past a limit. Safe from any thread. */
public final class TraceRecorder {
    /** Set by the launcher on the ranks that it wants a trace of. */
    public static final String PROPERTY = "mpj.trace";

    public static final String LIMIT = "mpj.trace.limit";

    private static final int EVENTS_PER_CHUNK = 2048;
    private static final int EVENTS_PER_WORLD = 2_000_000;
    private static final int LEAST_LIMIT = 10_000;
    private static final long LONGEST_POLL_GAP_NANOS = 100_000;

    private final List<TraceEvent> events = new ArrayList<>();

    /** The beginning of each track's last call, as long as that lacks its communicator. */
    private final Map<Track, TraceEvent> unnamed = new HashMap<>();

    private Consumer<TraceChunk> sink = chunk -> {};
    private long offsetNanos = wallClockOffset();
    private boolean hasWorldsClock;
    private int tracks;
    private long room;
    private boolean truncated;
    private boolean buffers = true;

    /** What turns {@link System#nanoTime()} into nanoseconds since 1970, on this host's clock. */
    public static long wallClockOffset() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime();
    }

    /** Begins to record. */
    public synchronized void start(Settings settings, int worldSize, Consumer<TraceChunk> sink) {
        this.sink = sink;
        room = settings.number(LIMIT, Math.max(LEAST_LIMIT, EVENTS_PER_WORLD / worldSize), Long.MAX_VALUE);
    }

    /** Replaces the {@link #wallClockOffset()} by that of the world. Only the first call counts, so that time never runs backwards. */
    public synchronized void setClock(long worldsOffsetNanos) {
        offsetNanos = hasWorldsClock ? offsetNanos : worldsOffsetNanos;
        hasWorldsClock = true;
    }

    /** Hands on what it holds, and from now on each event at once, since the JVM is about to end. */
    public synchronized void stopBuffering() {
        List.copyOf(unnamed.keySet()).forEach(track -> track.writeUnnamed(""));
        flush();
        buffers = false;
    }

    /** A track for the calling thread. */
    public Track track() {
        return new Track(Thread.currentThread().getName());
    }

    private void add(TraceEvent event) {
        events.add(event);
        room--;
        if (events.size() == EVENTS_PER_CHUNK || !buffers) {
            flush();
        }
    }

    private void flush() {
        sink.accept(TraceChunk.of(events, offsetNanos, truncated));
        events.clear();
    }

    private boolean hasRoom() {
        truncated |= room <= 0;
        return room > 0;
    }

    /** One thread's events. Its slices nest. */
    public final class Track {
        private final String threadName;

        /** 0 until its first event. */
        private int number;

        /** How many of the open slices have been dropped. They are the innermost. */
        private int dropped;

        private Track(String threadName) {
            this.threadName = threadName;
        }

        /** A loop of calls that {@code poll}, with nothing in between, becomes one slice. */
        public void beginCall(String name, String place, boolean poll) {
            synchronized (TraceRecorder.this) {
                if (poll && repeatsLastSlice(name, place)) {
                    events.remove(events.size() - 1);
                    room++;
                } else {
                    begin(TraceEvent.Kind.CALL, name, place);
                }
            }
        }

        private boolean repeatsLastSlice(String name, String place) {
            if (events.size() < 2 || room <= 0) {
                return false;
            }
            TraceEvent begin = events.get(events.size() - 2);
            TraceEvent end = events.get(events.size() - 1);
            return begin.kind() == TraceEvent.Kind.CALL
                    && end.kind() == TraceEvent.Kind.END
                    && begin.thread() == number
                    && end.thread() == number
                    && begin.name().equals(name)
                    && begin.place().equals(place)
                    && System.nanoTime() - end.nanos() < LONGEST_POLL_GAP_NANOS;
        }

        public void beginRegion(String name) {
            synchronized (TraceRecorder.this) {
                begin(TraceEvent.Kind.REGION, name, "");
            }
        }

        private void begin(TraceEvent.Kind kind, String name, String place) {
            writeUnnamed("");
            if (dropped > 0 || !hasRoom()) {
                dropped++;
                return;
            }
            unnamed.put(this, new TraceEvent(kind, System.nanoTime(), number(), name, place, "", 0, 0, 0));
            if (kind == TraceEvent.Kind.REGION) {
                writeUnnamed("");
            }
        }

        /** Names the communicator of the call that has just begun. Later names within the same call do not count. */
        public void setCommunicator(String name) {
            synchronized (TraceRecorder.this) {
                writeUnnamed(name);
            }
        }

        private void writeUnnamed(String communicator) {
            TraceEvent begin = unnamed.remove(this);
            if (begin != null) {
                add(new TraceEvent(
                        begin.kind(), begin.nanos(), number, begin.name(), begin.place(), communicator, 0, 0, 0));
            }
        }

        /** Ends the innermost slice. One that is in the trace gets its end, whatever the limit. */
        public void end() {
            synchronized (TraceRecorder.this) {
                writeUnnamed("");
                if (dropped > 0) {
                    dropped--;
                } else {
                    add(new TraceEvent(TraceEvent.Kind.END, System.nanoTime(), number, "", "", "", 0, 0, 0));
                }
            }
        }

        /** Marks a message that has been sent or received. Both of its ends have the same {@code flow}. */
        public void message(TraceEvent.Kind kind, String peer, int tag, long bytes, long flow) {
            synchronized (TraceRecorder.this) {
                writeUnnamed("");
                if (hasRoom()) {
                    add(new TraceEvent(kind, System.nanoTime(), number(), peer, "", "", tag, bytes, flow));
                }
            }
        }

        private int number() {
            if (number == 0) {
                number = ++tracks;
                add(new TraceEvent(TraceEvent.Kind.THREAD, System.nanoTime(), number, threadName, "", "", 0, 0, 0));
            }
            return number;
        }
    }
}
