package org.mpj.shm;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Mappings that this process needs no more. Each keeps its whole file in memory until the garbage collector takes it, and a rank that
 * allocates nothing may never collect. So once they add up, this asks for a collection, as the JDK does for direct buffers.
 * Safe from any thread.
 */
final class UnusedMappings {
    private static final long MOST_BYTES = 64 << 20;
    private static final int PART_OF_FILESYSTEM = 8;

    /** What a small file counts for, since Linux also limits the number of mappings. */
    private static final long LEAST_FILE_BYTES = 64 << 10;

    private record Unused(WeakReference<?> mapping, long fileBytes) {}

    private final List<Unused> unused = new ArrayList<>();
    private final long limitBytes;

    UnusedMappings(long filesystemBytes) {
        limitBytes = Math.min(MOST_BYTES, filesystemBytes / PART_OF_FILESYSTEM);
    }

    synchronized void add(WeakReference<?> mapping, long fileBytes) {
        unused.add(new Unused(mapping, Math.max(LEAST_FILE_BYTES, fileBytes)));
    }

    synchronized void collectIfLarge() {
        long bytes = 0;
        for (Iterator<Unused> each = unused.iterator(); each.hasNext(); ) {
            Unused next = each.next();
            if (next.mapping.refersTo(null)) {
                each.remove();
            } else {
                bytes += next.fileBytes;
            }
        }
        if (bytes > limitBytes) {
            unused.clear();
            System.gc();
        }
    }
}
