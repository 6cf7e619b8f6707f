package org.mpj.shm;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The segments of peers that have ended. A mapping keeps such a peer's whole file in memory until the garbage collector takes
 * the buffer, and a rank that allocates nothing may never collect. So once they add up, the next new link asks for a collection,
 * as the JDK does for direct buffers. A job whose ranks only end, and that spawns none, never pays for that.
 */
final class EndedSegments {
    private static final long MOST_BYTES = 64 << 20;
    private static final int PART_OF_FILESYSTEM = 8;

    private record Ended(WeakReference<Segment> segment, long fileBytes) {}

    private final List<Ended> ended = new ArrayList<>();
    private final long limitBytes;

    EndedSegments(long filesystemBytes) {
        limitBytes = Math.min(MOST_BYTES, filesystemBytes / PART_OF_FILESYSTEM);
    }

    void add(Segment segment) {
        ended.add(new Ended(new WeakReference<>(segment), segment.fileBytes()));
    }

    void collectIfLarge() {
        long bytes = 0;
        for (Iterator<Ended> each = ended.iterator(); each.hasNext(); ) {
            Ended next = each.next();
            if (next.segment.refersTo(null)) {
                each.remove();
            } else {
                bytes += next.fileBytes;
            }
        }
        if (bytes > limitBytes) {
            ended.clear();
            System.gc();
        }
    }
}
