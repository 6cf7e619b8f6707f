package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A storage of wider values, seen as their little-endian bytes. Those are just what it packs, so any type may lie in them. */
final class RawStorage extends Storage {
    private final Storage values;

    RawStorage(Storage values) {
        super(Primitive.BYTE, values.identity());
        this.values = values;
    }

    @Override
    public boolean readOnly() {
        return values.readOnly();
    }

    @Override
    void readRun(Primitive type, long address, ByteBuffer out, int index, int bytes) {
        values.read(values.element, 0, address, out, index, bytes);
    }

    @Override
    void writeRun(Primitive type, long address, ByteBuffer in, int index, int bytes) {
        values.write(values.element, 0, address, in, index, bytes);
    }

    @Override
    void readSpaced(Primitive type, long address, long stride, int count, ByteBuffer out, int index) {
        for (int i = 0; i < count; i++) {
            readRun(type, address + i * stride, out, index + i * type.bytes(), type.bytes());
        }
    }

    @Override
    void writeSpaced(Primitive type, long address, long stride, int count, ByteBuffer in, int index) {
        for (int i = 0; i < count; i++) {
            writeRun(type, address + i * stride, in, index + i * type.bytes(), type.bytes());
        }
    }

    @Override
    @Nullable
    Buffer buffer() {
        return null;
    }

    @Override
    boolean isPacked(Primitive type) {
        return false;
    }
}
