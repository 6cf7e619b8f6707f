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
    private final @Nullable Part[] parts;
    private final @Nullable Allocation[] allocations;

    /** By the index of their owners among the ranks of this host. */
    private final Map<Integer, SharedRegions.Region> regions = new ConcurrentHashMap<>();

    /** The length of the regions that were added while the window was opened. */
    long sharedBytes;

    WindowMemory(int ranks) {
        parts = new Part[ranks];
        allocations = new Allocation[ranks];
    }

    /** Null if this rank does not reach it, or no longer. */
    @Nullable
    Part part(int rank) {
        return parts[rank];
    }

    /** As {@link #part}, and null unless the window was allocated. */
    @Nullable
    Allocation allocation(int rank) {
        return allocations[rank];
    }

    void addUnshared(int rank, Part.Memory memory) {
        parts[rank] = Part.unshared(memory, parts.length);
    }

    void addUnshared(int rank, Allocation allocation) {
        allocations[rank] = allocation;
        addUnshared(rank, Part.Memory.of(allocation.storage, 0));
    }

    /** Maps a rank's part. The region is closed with the window, even if this throws. {@code host} lists the ranks of this host. */
    void addShared(int rank, SharedRegions.Region region, long bytes, int[] host, int self) throws IOException {
        regions.put(Arrays.binarySearch(host, rank), region);
        int headerBytes = Part.headerBytes(host.length, parts.length);
        ByteBuffer header = Allocation.map(region, 0, headerBytes);
        Allocation allocation = Allocation.in(region, headerBytes, bytes);
        sharedBytes += Allocation.regionBytes(headerBytes, bytes);
        allocations[rank] = allocation;
        parts[rank] = new Part(
                Part.Memory.of(allocation.storage, 0),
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
        for (Allocation allocation : allocations) {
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
