package org.mpj.internal.trace;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * A stretch of a rank's trace, packed for the way to the launcher.
 *
 * @param texts what the events refer to by index
 * @param truncated whether the rank has dropped events, since they were past the limit
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
public record TraceChunk(byte[] packed, List<String> texts, boolean truncated) {
    static final int EVENT_BYTES = 39;

    static TraceChunk of(List<TraceEvent> events, long offsetNanos, boolean truncated) {
        Map<String, Integer> texts = new LinkedHashMap<>();
        ToIntFunction<String> index = text -> texts.computeIfAbsent(text, fresh -> texts.size());
        ByteBuffer out = ByteBuffer.allocate(events.size() * EVENT_BYTES);
        for (TraceEvent event : events) {
            out.put((byte) event.kind().ordinal())
                    .putLong(event.nanos() + offsetNanos)
                    .putInt(event.thread())
                    .putChar((char) index.applyAsInt(event.name()))
                    .putChar((char) index.applyAsInt(event.place()))
                    .putChar((char) index.applyAsInt(event.communicator()))
                    .putInt(event.tag())
                    .putLong(event.bytes())
                    .putLong(event.flow());
        }
        return new TraceChunk(out.array(), List.copyOf(texts.keySet()), truncated);
    }

    public List<TraceEvent> events() {
        List<TraceEvent> events = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            events.add(new TraceEvent(
                    TraceEvent.Kind.values()[in.get()],
                    in.getLong(),
                    in.getInt(),
                    texts.get(in.getChar()),
                    texts.get(in.getChar()),
                    texts.get(in.getChar()),
                    in.getInt(),
                    in.getLong(),
                    in.getLong()));
        }
        return events;
    }
}
