package org.mpj.internal.inspect;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.report.CallLocation;

/** In strict mode, what a rank has begun and not finished: its open requests, and messages that nobody has received. */
public final class RequestTracker implements Observer {
    private static final int MOST_SHOWN = 10;
    private static final int CHUNK_BYTES = 8 << 10;

    /** In place of a checksum. */
    private static final long UNREADABLE = -1;

    private record Entry(String label, CallLocation site, Data sent, long checksum) {}

    // Guarded by this, since requests are reported without the progress lock.
    private final Map<Object, Entry> open = new LinkedHashMap<>();
    private final List<String> lost = new ArrayList<>();
    private long lostInAll;

    /** Notes the start of a request, which may read {@code sent} until it is complete. */
    public void open(Object request, String label, Data sent) {
        Entry entry = new Entry(label, CallLocation.here(), sent, checksum(sent));
        synchronized (this) {
            open.put(request, entry);
        }
    }

    /** Notes that the program has learned of a request's completion. Returns what it has done wrong, or null. */
    public synchronized @Nullable Fault close(Object request) {
        Entry entry = open.remove(request);
        long now = entry == null ? UNREADABLE : checksum(entry.sent);
        return entry == null || now == entry.checksum || now == UNREADABLE
                ? null
                : Fault.of(
                        Fault.Kind.OTHER,
                        "the send buffer was changed between the start" + entry.site.at() + " and the completion");
    }

    @Override
    public synchronized void lost(Supplier<String> message) {
        if (lostInAll++ < MOST_SHOWN) {
            lost.add("never received: " + message.get());
        }
    }

    public synchronized boolean hasOpenRequests() {
        return !open.isEmpty();
    }

    /** What is left undone, or null. */
    public synchronized @Nullable Fault balance() {
        long all = open.size() + lostInAll;
        String shown = Stream.concat(
                        open.values().stream().map(entry -> "never completed: " + entry.label + entry.site.at()),
                        lost.stream())
                .limit(MOST_SHOWN)
                .collect(Collectors.joining("; ", "strict mode finds: ", ""));
        return all == 0
                ? null
                : Fault.of(Fault.Kind.OTHER, shown + (all > MOST_SHOWN ? "; and " + (all - MOST_SHOWN) + " more" : ""));
    }

    private static long checksum(Data data) {
        CRC32C sum = new CRC32C();
        WireBuffer chunk = WireBuffer.allocate((int) Math.min(CHUNK_BYTES, data.bytes()));
        for (long at = 0; at < data.bytes(); at += CHUNK_BYTES) {
            int length = (int) Math.min(CHUNK_BYTES, data.bytes() - at);
            try {
                data.pack(at, chunk, 0, length);
            } catch (RuntimeException e) {
                return UNREADABLE; // the request fails by itself, if it still needed the data
            }
            sum.update(chunk.bytes.slice(0, length));
        }
        return sum.getValue();
    }
}
