package org.mpj.internal.rma;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.SharedRegions;

/** The parts of one window that this rank reaches: its own, and those that its host shares. */
final class WindowMemory {
    private final @Nullable WindowPart[] parts;
    private final @Nullable AllocatedMemory[] allocations;

    /** By the index of their owners among the ranks of this host. */
    private final Map<Integer, SharedRegions.Region> regions = new ConcurrentHashMap<>();

    /** The length of the regions that were added while the window was opened. */
    long sharedBytes;

    WindowMemory(int ranks) {
        parts = new WindowPart[ranks];
        allocations = new AllocatedMemory[ranks];
    }

    /** Null if this rank does not reach it, or no longer. */
    @Nullable
    WindowPart part(int rank) {
        return parts[rank];
    }

    /** As {@link #part}, and null unless the window was allocated. */
    @Nullable
    AllocatedMemory allocation(int rank) {
        return allocations[rank];
    }

    void addUnshared(int rank, WindowPart.Memory memory) {
        parts[rank] = WindowPart.unshared(memory, parts.length);
    }

    void addUnshared(int rank, AllocatedMemory allocation) {
        allocations[rank] = allocation;
        addUnshared(rank, WindowPart.Memory.of(allocation.storage, 0));
    }

    /** Maps a rank's part. The region is closed with the window, even if this throws. {@code host} lists the ranks of this host. */
    void addShared(int rank, SharedRegions.Region region, long bytes, int[] host, int self) throws IOException {
        regions.put(Arrays.binarySearch(host, rank), region);
        int headerBytes = WindowPart.headerBytes(host.length, parts.length);
        ByteBuffer header = AllocatedMemory.map(region, 0, headerBytes);
        AllocatedMemory allocation = AllocatedMemory.in(region, headerBytes, bytes);
        sharedBytes += AllocatedMemory.regionBytes(headerBytes, bytes);
        allocations[rank] = allocation;
        parts[rank] = new WindowPart(
                WindowPart.Memory.of(allocation.storage, 0),
                header,
                host.length,
                Arrays.binarySearch(host, self),
                this::isAlive);
    }

    private boolean isAlive(int process) {
        SharedRegions.Region region = regions.get(process);
        return region == null || region.isOwnerAlive();
    }

    /** Drops the parts. Called under the progress lock, since the engine may be serving them. */
    void drop() {
        for (AllocatedMemory allocation : allocations) {
            if (allocation != null) {
                allocation.storage.release();
            }
        }
        Arrays.fill(parts, null);
        Arrays.fill(allocations, null);
    }

    /** Gives the dropped parts' shared memory back. It may run the garbage collector. */
    void free() {
        for (Integer process : List.copyOf(regions.keySet())) {
            SharedRegions.Region region = regions.remove(process);
            if (region != null) {
                region.close();
            }
        }
    }
}
