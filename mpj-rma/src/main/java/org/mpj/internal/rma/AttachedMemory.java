package org.mpj.internal.rma;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.mpj.Buf;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.UserData;

/** This rank's memory in a dynamic window: blocks at the addresses that the program has chosen. Safe from any thread. */
public final class AttachedMemory implements WindowPart.Memory {
    private record Block(WindowPart.Memory memory, long end) {}

    private final NavigableMap<Long, Block> blocks = new ConcurrentSkipListMap<>();
    private final CommState comm;
    private final ElementType element;

    AttachedMemory(CommState comm, ElementType element) {
        this.comm = comm;
        this.element = element;
    }

    public synchronized void attach(Buf<?> buf, long offset) {
        try {
            add(buf, offset);
        } catch (IllegalArgumentException e) {
            throw comm.badArgument("attach", String.valueOf(e.getMessage()));
        }
    }

    private void add(Buf<?> buf, long offset) {
        if (ElementType.of(buf.type()).fingerprint() != element.fingerprint()) {
            throw new IllegalArgumentException(
                    "the buffer's items are " + buf.type() + ", but the window's " + element.type());
        }
        long lastOffset = element.maxCount() - buf.count();
        if (offset < 0 || offset > lastOffset) {
            throw new IllegalArgumentException("the offset is " + offset + ", but must be from 0 to " + lastOffset);
        }
        long address = offset * element.extent();
        long end = address + element.span(buf.count());
        Map.Entry<Long, Block> before = blocks.floorEntry(Math.max(address, end - 1));
        if (before != null && (before.getKey() >= address || before.getValue().end > address)) {
            throw new IllegalArgumentException(
                    buf.count() + " elements at " + offset + " overlap a buffer that is attached");
        }
        blocks.put(address, new Block(ElementType.memoryOf(buf), end));
    }

    public void detach(long offset) {
        if (offset < 0 || offset > element.maxCount() || blocks.remove(offset * element.extent()) == null) {
            throw comm.badArgument("detach", "no buffer is attached at " + offset);
        }
    }

    @Override
    public UserData view(long address, Layout layout) {
        Map.Entry<Long, Block> block = blockFor(address + layout.low(), address + layout.high());
        return block.getValue().memory.view(address - block.getKey(), layout);
    }

    @Override
    public void require(long low, long high) {
        blockFor(low, high);
    }

    private Map.Entry<Long, Block> blockFor(long low, long high) {
        Map.Entry<Long, Block> block = blocks.floorEntry(low);
        if (block == null || high > block.getValue().end) {
            throw new IndexOutOfBoundsException("no attached buffer holds the elements from " + low / element.extent()
                    + " to " + (high - 1) / element.extent());
        }
        return block;
    }
}
