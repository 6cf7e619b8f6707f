package org.mpj.internal.datatype;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A {@link ByteBuffer}. Typed values in it have its byte order. */
final class ByteStorage extends Storage {
    private final WireBuffer buffer;

    /** The same memory, little-endian. */
    private final WireBuffer packed;

    ByteStorage(ByteBuffer buffer) {
        super(Primitive.BYTE, buffer);
        this.packed = new WireBuffer(buffer.duplicate().clear().order(ByteOrder.LITTLE_ENDIAN));
        this.buffer = buffer.order() == ByteOrder.LITTLE_ENDIAN
                ? packed
                : new WireBuffer(buffer.duplicate().clear());
    }

    @Override
    protected Location location() {
        return Nio.locationOf(packed.bytes, element);
    }

    @Override
    public boolean readOnly() {
        return buffer.bytes.isReadOnly();
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        copy(type, buffer, (int) address, out, index, bytes);
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        copy(type, in, index, buffer, (int) address, bytes);
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        copyValues(type, buffer.bytes, (int) address, (int) stride, out.bytes, index, type.bytes(), count);
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        copyValues(type, in.bytes, index, type.bytes(), buffer.bytes, (int) address, (int) stride, count);
    }

    @Override
    protected ByteOrder order() {
        return buffer.bytes.order();
    }

    @Override
    protected @Nullable WireBuffer packed(Primitive type) {
        return type.shift == 0 || order() == ByteOrder.LITTLE_ENDIAN ? packed : null;
    }

    private void copy(Primitive type, WireBuffer from, int fromIndex, WireBuffer to, int toIndex, int bytes) {
        int shift = type.shift;
        int count = bytes >> shift;
        if (bytes > WireBuffer.SHORT_BYTES && (shift == 0 || order() == ByteOrder.LITTLE_ENDIAN)) {
            to.bytes.put(toIndex, from.bytes, fromIndex, bytes);
        } else if (count <= FEW_VALUES) {
            copyValues(type, from.bytes, fromIndex, type.bytes(), to.bytes, toIndex, type.bytes(), count);
        } else {
            Nio.copy(
                    type,
                    from.view(type, fromIndex),
                    fromIndex >> shift,
                    to.view(type, toIndex),
                    toIndex >> shift,
                    count);
        }
    }

    private static void copyValues(
            Primitive type,
            ByteBuffer from,
            int fromIndex,
            int fromStep,
            ByteBuffer to,
            int toIndex,
            int toStep,
            int n) {
        for (int i = 0; i < n; i++) {
            Nio.copyValue(type, from, fromIndex + i * fromStep, to, toIndex + i * toStep);
        }
    }
}
