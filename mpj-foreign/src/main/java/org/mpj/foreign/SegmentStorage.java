package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.mpj.internal.datatype.Location;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.datatype.WireBuffer;

/**
 * Any {@link MemorySegment}, whose values have the native byte order. The JDK checks at each access that the arena is open. It has no
 * bulk copy between a segment and a byte buffer, so each copy views the wire buffer as a segment.
 */
sealed class SegmentStorage extends Storage permits ViewedSegmentStorage {
    /** Up to this many values, a loop is faster than making a view of the wire buffer. */
    private static final int FEW_VALUES = 16;

    private static final boolean NATIVE_IS_WIRE_ORDER = ByteOrder.nativeOrder() == LITTLE_ENDIAN;

    final MemorySegment memory;

    SegmentStorage(Primitive element, MemorySegment memory) {
        super(element, memory);
        this.memory = memory;
    }

    /** The fastest storage that suits the segment. */
    static Storage of(Primitive element, MemorySegment memory) {
        boolean hasByteBuffers = memory.isNative() || memory.heapBase().orElse(null) instanceof byte[];
        return hasByteBuffers && NATIVE_IS_WIRE_ORDER
                ? new ViewedSegmentStorage(element, memory)
                : new SegmentStorage(element, memory);
    }

    /** The address of a heap segment is its offset in the array. A read-only one hides that array. */
    @Override
    protected Location location() {
        if (memory.isNative()) {
            return Location.ofAddress(memory.address());
        }
        Object array = memory.heapBase().orElse(null);
        return array == null ? Location.HIDDEN_ARRAY : new Location(array, memory.address());
    }

    @Override
    public boolean readOnly() {
        return memory.isReadOnly();
    }

    @Override
    protected ByteOrder order() {
        return ByteOrder.nativeOrder();
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        if (isBulk(type, bytes)) {
            MemorySegment.copy(memory, address, segmentOf(out), index, bytes);
        } else {
            readSpaced(type, address, type.bytes(), bytes >> type.shift, out, index);
        }
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        if (isBulk(type, bytes)) {
            MemorySegment.copy(segmentOf(in), index, memory, address, bytes);
        } else {
            writeSpaced(type, address, type.bytes(), bytes >> type.shift, in, index);
        }
    }

    /** On a big-endian processor, the loops swap the bytes of each value. */
    private static boolean isBulk(Primitive type, int bytes) {
        return bytes >> type.shift > FEW_VALUES && (NATIVE_IS_WIRE_ORDER || type.bytes() == 1);
    }

    /** The whole buffer, wherever a transport has left its position. */
    private static MemorySegment segmentOf(WireBuffer wire) {
        ByteBuffer bytes = wire.bytes;
        return MemorySegment.ofBuffer(
                bytes.position() == 0 ? bytes : bytes.duplicate().clear());
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        ByteBuffer wire = out.bytes;
        switch (type.bytes()) {
            case Long.BYTES -> {
                for (int i = 0; i < count; i++) {
                    wire.putLong(index + Long.BYTES * i, memory.get(JAVA_LONG_UNALIGNED, address + stride * i));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    wire.putInt(index + Integer.BYTES * i, memory.get(JAVA_INT_UNALIGNED, address + stride * i));
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    wire.putShort(index + Short.BYTES * i, memory.get(JAVA_SHORT_UNALIGNED, address + stride * i));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    wire.put(index + i, memory.get(JAVA_BYTE, address + stride * i));
                }
            }
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        ByteBuffer wire = in.bytes;
        switch (type.bytes()) {
            case Long.BYTES -> {
                for (int i = 0; i < count; i++) {
                    memory.set(JAVA_LONG_UNALIGNED, address + stride * i, wire.getLong(index + Long.BYTES * i));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    memory.set(JAVA_INT_UNALIGNED, address + stride * i, wire.getInt(index + Integer.BYTES * i));
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    memory.set(JAVA_SHORT_UNALIGNED, address + stride * i, wire.getShort(index + Short.BYTES * i));
                }
            }
            default -> {
                for (int i = 0; i < count; i++) {
                    memory.set(JAVA_BYTE, address + stride * i, wire.get(index + i));
                }
            }
        }
    }
}
