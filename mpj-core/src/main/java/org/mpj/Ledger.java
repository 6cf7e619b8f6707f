package org.mpj;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Observer;
import org.mpj.internal.report.CallLocation;

/** In strict mode, what a rank has begun and not finished: its open requests, and messages that nobody has received. */
final class Ledger implements Observer {
    private static final int MOST_SHOWN = 10;
    private static final int CHUNK_BYTES = 8 << 10;

    private record Entry(CallLocation site, Data sent, long checksum) {}

    // Guarded by this, since requests are reported without the progress lock.
    private final Map<Handle, Entry> open = new LinkedHashMap<>();
    private final List<String> lost = new ArrayList<>();
    private long lostInAll;

    /** Notes the start of a request, which may read {@code sent} until it is complete. */
    void open(Handle request, Data sent) {
        Entry entry = new Entry(CallLocation.here(), sent, checksum(sent));
        synchronized (this) {
            open.put(request, entry);
        }
    }

    /** Notes that the program has learned of a request's completion. Returns what it has done wrong, or null. */
    synchronized @Nullable Fault close(Handle request) {
        Entry entry = open.remove(request);
        return entry == null || entry.checksum == checksum(entry.sent)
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

    /** What is left undone, or null. */
    synchronized @Nullable Fault balance() {
        long all = open.size() + lostInAll;
        String shown = Stream.concat(
                        open.entrySet().stream()
                                .map(request -> "never completed: " + request.getKey().label + " on \""
                                        + request.getKey().scope.name() + "\""
                                        + request.getValue().site.at()),
                        lost.stream())
                .limit(MOST_SHOWN)
                .collect(Collectors.joining("; ", "strict mode finds: ", ""));
        return all == 0
                ? null
                : Fault.of(Fault.Kind.OTHER, shown + (all > MOST_SHOWN ? "; and " + (all - MOST_SHOWN) + " more" : ""));
    }

    private static long checksum(Data data) {
        CRC32C sum = new CRC32C();
        ByteBuffer chunk =
                ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, data.bytes())).order(ByteOrder.LITTLE_ENDIAN);
        for (long at = 0; at < data.bytes(); at += CHUNK_BYTES) {
            int length = (int) Math.min(CHUNK_BYTES, data.bytes() - at);
            data.read(at, chunk, 0, length);
            sum.update(chunk.array(), 0, length);
        }
        return sum.getValue();
    }
}
