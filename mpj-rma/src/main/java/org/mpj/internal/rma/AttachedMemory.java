package org.mpj.internal.rma;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.UserData;

/** This rank's memory in a dynamic window: blocks at the addresses that the program has chosen. Safe from any thread. */
final class AttachedMemory implements Part.Memory {
    private record Block(Part.Memory memory, long end) {}

    private final NavigableMap<Long, Block> blocks = new ConcurrentSkipListMap<>();
    private final long extentBytes;

    AttachedMemory(long extentBytes) {
        this.extentBytes = extentBytes;
    }

    /** Returns false if it would overlap a block that is attached. */
    synchronized boolean attach(long address, long bytes, Part.Memory memory) {
        Map.Entry<Long, Block> last = blocks.floorEntry(address + Math.max(1, bytes) - 1);
        boolean free = last == null || (last.getKey() < address && last.getValue().end <= address);
        if (free) {
            blocks.put(address, new Block(memory, address + bytes));
        }
        return free;
    }

    /** Returns false if no block starts there. */
    boolean detach(long address) {
        return blocks.remove(address) != null;
    }

    @Override
    public UserData view(long address, Layout layout) {
        long low = address + layout.low();
        long high = address + layout.high();
        Map.Entry<Long, Block> block = blocks.floorEntry(low);
        if (block == null || high > block.getValue().end) {
            throw new IllegalArgumentException("no attached buffer holds the elements from " + low / extentBytes
                    + " to " + (high - 1) / extentBytes);
        }
        return block.getValue().memory.view(address - block.getKey(), layout);
    }
}
