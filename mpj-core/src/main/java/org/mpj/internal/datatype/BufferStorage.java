package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** A NIO buffer of anything but bytes. */
final class BufferStorage extends Storage {
    private final Buffer buffer;

    BufferStorage(Primitive element, Buffer buffer) {
        super(element, buffer);
        this.buffer = buffer.duplicate().clear();
    }

    @Override
    protected Location location() {
        return Nio.locationOf(buffer, element);
    }

    @Override
    public boolean readOnly() {
        return buffer.isReadOnly();
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        int count = bytes >> type.shift;
        if (count <= FEW_VALUES) {
            readSpaced(type, address, type.bytes(), count, out, index);
        } else {
            Nio.copy(type, buffer, (int) (address >> type.shift), out.view(type, index), index >> type.shift, count);
        }
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        int count = bytes >> type.shift;
        if (count <= FEW_VALUES) {
            writeSpaced(type, address, type.bytes(), count, in, index);
        } else {
            Nio.copy(type, in.view(type, index), index >> type.shift, buffer, (int) (address >> type.shift), count);
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        int first = (int) (address >> type.shift);
        int step = (int) (stride >> type.shift);
        if (buffer instanceof DoubleBuffer b) {
            for (int i = 0; i < count; i++) out.bytes.putDouble(index + 8 * i, b.get(first + step * i));
        } else if (buffer instanceof LongBuffer b) {
            for (int i = 0; i < count; i++) out.bytes.putLong(index + 8 * i, b.get(first + step * i));
        } else if (buffer instanceof IntBuffer b) {
            for (int i = 0; i < count; i++) out.bytes.putInt(index + 4 * i, b.get(first + step * i));
        } else if (buffer instanceof FloatBuffer b) {
            for (int i = 0; i < count; i++) out.bytes.putFloat(index + 4 * i, b.get(first + step * i));
        } else if (buffer instanceof ShortBuffer b) {
            for (int i = 0; i < count; i++) out.bytes.putShort(index + 2 * i, b.get(first + step * i));
        } else {
            CharBuffer b = (CharBuffer) buffer;
            for (int i = 0; i < count; i++) out.bytes.putChar(index + 2 * i, b.get(first + step * i));
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        int first = (int) (address >> type.shift);
        int step = (int) (stride >> type.shift);
        if (buffer instanceof DoubleBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getDouble(index + 8 * i));
        } else if (buffer instanceof LongBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getLong(index + 8 * i));
        } else if (buffer instanceof IntBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getInt(index + 4 * i));
        } else if (buffer instanceof FloatBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getFloat(index + 4 * i));
        } else if (buffer instanceof ShortBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getShort(index + 2 * i));
        } else {
            CharBuffer b = (CharBuffer) buffer;
            for (int i = 0; i < count; i++) b.put(first + step * i, in.bytes.getChar(index + 2 * i));
        }
    }
}
