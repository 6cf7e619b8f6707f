package org.mpj.foreign;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.WireBuffer;

/**
 * A little-endian segment that is native or over a {@code byte[]}, and so has byte buffers as views. Copies through those allocate
 * nothing. They also stay fast in a program with several kinds of segment, where the accessors of a segment do not.
 *
 * <p>A view starts at each gibibyte and is as long as a buffer can be. So any range of up to nearly a gibibyte lies within one view.
 */
final class ViewedSegmentStorage extends SegmentStorage {
    private static final int GIBIBYTE_SHIFT = 30;
    private static final int MAX_VIEW_BYTES = Primitive.MAX_ARRAY_LENGTH;

    /** A segment that comes from C may claim to be endless, so not every view can have a slot. */
    private static final int MAX_KEPT_VIEWS = 64;

    private record View(long start, WireBuffer buffer) {
        int indexOf(long address) {
            return (int) (address - start);
        }
    }

    /** Each is made on first use. Threads that race may each make one. */
    private final @Nullable View[] views;

    ViewedSegmentStorage(Primitive element, MemorySegment memory) {
        super(element, memory);
        this.views = new View[(int) Math.min((memory.byteSize() >> GIBIBYTE_SHIFT) + 1, MAX_KEPT_VIEWS)];
    }

    /** The view that holds a range, or null if the range is too long. */
    private @Nullable View viewOf(long address, long bytes) {
        long gibibyte = address >> GIBIBYTE_SHIFT;
        long start = gibibyte << GIBIBYTE_SHIFT;
        if (address - start + bytes > MAX_VIEW_BYTES) {
            return null;
        }
        int slot = (int) (gibibyte % MAX_KEPT_VIEWS);
        View view = views[slot];
        if (view == null || view.start != start) {
            MemorySegment part = memory.asSlice(start, Math.min(memory.byteSize() - start, MAX_VIEW_BYTES));
            view = new View(start, new WireBuffer(part.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN)));
            views[slot] = view;
        }
        return view;
    }

    private @Nullable View viewOfSpaced(Primitive type, long address, long stride, int count) {
        long firstToLast = stride * (count - 1);
        return viewOf(address + Math.min(firstToLast, 0), Math.abs(firstToLast) + type.bytes());
    }

    @Override
    protected @Nullable WireBuffer packed(Primitive type) {
        View whole = viewOf(0, memory.byteSize());
        return whole == null ? null : whole.buffer;
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        View view = viewOf(address, bytes);
        if (view == null) {
            super.readRun(type, address, out, index, bytes);
        } else {
            out.bytes.put(index, view.buffer.bytes, view.indexOf(address), bytes);
        }
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        View view = viewOf(address, bytes);
        if (view == null) {
            super.writeRun(type, address, in, index, bytes);
        } else {
            view.buffer.bytes.put(view.indexOf(address), in.bytes, index, bytes);
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        View view = viewOfSpaced(type, address, stride, count);
        if (view == null) {
            super.readSpaced(type, address, stride, count, out, index);
        } else {
            copyValues(
                    type,
                    count,
                    view.buffer.bytes,
                    view.indexOf(address),
                    (int) stride,
                    out.bytes,
                    index,
                    type.bytes());
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        View view = viewOfSpaced(type, address, stride, count);
        if (view == null) {
            super.writeSpaced(type, address, stride, count, in, index);
        } else {
            copyValues(
                    type, count, in.bytes, index, type.bytes(), view.buffer.bytes, view.indexOf(address), (int) stride);
        }
    }

    private static void copyValues(
            Primitive type,
            int count,
            ByteBuffer from,
            int fromIndex,
            int fromStep,
            ByteBuffer to,
            int toIndex,
            int toStep) {
        switch (type.bytes()) {
            case Long.BYTES -> {
                for (int i = 0; i < count; i++)
                    to.putLong(toIndex + toStep * i, from.getLong(fromIndex + fromStep * i));
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) to.putInt(toIndex + toStep * i, from.getInt(fromIndex + fromStep * i));
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++)
                    to.putShort(toIndex + toStep * i, from.getShort(fromIndex + fromStep * i));
            }
            default -> {
                for (int i = 0; i < count; i++) to.put(toIndex + toStep * i, from.get(fromIndex + fromStep * i));
            }
        }
    }
}
