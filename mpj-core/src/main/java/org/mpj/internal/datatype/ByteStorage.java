package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A {@link ByteBuffer}. Typed values in it have its byte order. */
final class ByteStorage extends Storage {
    private final ByteBuffer buffer;

    ByteStorage(ByteBuffer buffer) {
        super(Primitive.BYTE, buffer);
        this.buffer = buffer.duplicate().clear().order(buffer.order());
    }

    @Override
    public boolean readOnly() {
        return buffer.isReadOnly();
    }

    @Override
    void readRun(Primitive type, long address, ByteBuffer out, int index, int bytes) {
        copy(type, buffer, (int) address, out, index, bytes);
    }

    @Override
    void writeRun(Primitive type, long address, ByteBuffer in, int index, int bytes) {
        copy(type, in, index, buffer, (int) address, bytes);
    }

    @Override
    void readSpaced(Primitive type, long address, long stride, int count, ByteBuffer out, int index) {
        copyValues(type, buffer, (int) address, (int) stride, out, index, type.bytes(), count);
    }

    @Override
    void writeSpaced(Primitive type, long address, long stride, int count, ByteBuffer in, int index) {
        copyValues(type, in, index, type.bytes(), buffer, (int) address, (int) stride, count);
    }

    @Override
    Buffer buffer() {
        return buffer.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    boolean isPacked(Primitive type) {
        return type.shift == 0 || buffer.order() == ByteOrder.LITTLE_ENDIAN;
    }

    private void copy(Primitive type, ByteBuffer from, int fromIndex, ByteBuffer to, int toIndex, int bytes) {
        int count = bytes >> type.shift;
        if (isPacked(type)) {
            to.put(toIndex, from, fromIndex, bytes);
        } else if (count <= FEW_VALUES) {
            copyValues(type, from, fromIndex, type.bytes(), to, toIndex, type.bytes(), count);
        } else {
            Nio.copy(type, Nio.view(type, from, fromIndex, bytes), 0, Nio.view(type, to, toIndex, bytes), 0, count);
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
