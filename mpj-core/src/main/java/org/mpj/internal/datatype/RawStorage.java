package org.mpj.internal.datatype;

import org.jspecify.annotations.Nullable;

/** A storage of wider values, seen as their little-endian bytes. Those are just what it packs, so any type may lie in them. */
final class RawStorage extends Storage {
    private final Storage values;

    RawStorage(Storage values) {
        super(Primitive.BYTE, values.identity());
        this.values = values;
    }

    @Override
    @Nullable
    NestedArray nested() {
        return values.nested();
    }

    @Override
    protected Location location() {
        return values.location();
    }

    @Override
    public boolean readOnly() {
        return values.readOnly();
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        values.read(values.element, 0, address, out, index, bytes);
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        values.write(values.element, 0, address, in, index, bytes);
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        for (int i = 0; i < count; i++) {
            readRun(type, address + i * stride, out, index + i * type.bytes(), type.bytes());
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        for (int i = 0; i < count; i++) {
            writeRun(type, address + i * stride, in, index + i * type.bytes(), type.bytes());
        }
    }
}
