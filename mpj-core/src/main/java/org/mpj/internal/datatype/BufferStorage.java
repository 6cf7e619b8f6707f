package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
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
    public boolean readOnly() {
        return buffer.isReadOnly();
    }

    @Override
    void readRun(Primitive type, long address, ByteBuffer out, int index, int bytes) {
        int count = bytes >> type.shift;
        if (count <= FEW_VALUES) {
            readSpaced(type, address, type.bytes(), count, out, index);
        } else {
            Nio.copy(type, buffer, (int) (address >> type.shift), Nio.view(type, out, index, bytes), 0, count);
        }
    }

    @Override
    void writeRun(Primitive type, long address, ByteBuffer in, int index, int bytes) {
        int count = bytes >> type.shift;
        if (count <= FEW_VALUES) {
            writeSpaced(type, address, type.bytes(), count, in, index);
        } else {
            Nio.copy(type, Nio.view(type, in, index, bytes), 0, buffer, (int) (address >> type.shift), count);
        }
    }

    @Override
    void readSpaced(Primitive type, long address, long stride, int count, ByteBuffer out, int index) {
        int first = (int) (address >> type.shift);
        int step = (int) (stride >> type.shift);
        if (buffer instanceof DoubleBuffer b) {
            for (int i = 0; i < count; i++) out.putDouble(index + 8 * i, b.get(first + step * i));
        } else if (buffer instanceof LongBuffer b) {
            for (int i = 0; i < count; i++) out.putLong(index + 8 * i, b.get(first + step * i));
        } else if (buffer instanceof IntBuffer b) {
            for (int i = 0; i < count; i++) out.putInt(index + 4 * i, b.get(first + step * i));
        } else if (buffer instanceof FloatBuffer b) {
            for (int i = 0; i < count; i++) out.putFloat(index + 4 * i, b.get(first + step * i));
        } else if (buffer instanceof ShortBuffer b) {
            for (int i = 0; i < count; i++) out.putShort(index + 2 * i, b.get(first + step * i));
        } else {
            CharBuffer b = (CharBuffer) buffer;
            for (int i = 0; i < count; i++) out.putChar(index + 2 * i, b.get(first + step * i));
        }
    }

    @Override
    void writeSpaced(Primitive type, long address, long stride, int count, ByteBuffer in, int index) {
        int first = (int) (address >> type.shift);
        int step = (int) (stride >> type.shift);
        if (buffer instanceof DoubleBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getDouble(index + 8 * i));
        } else if (buffer instanceof LongBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getLong(index + 8 * i));
        } else if (buffer instanceof IntBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getInt(index + 4 * i));
        } else if (buffer instanceof FloatBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getFloat(index + 4 * i));
        } else if (buffer instanceof ShortBuffer b) {
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getShort(index + 2 * i));
        } else {
            CharBuffer b = (CharBuffer) buffer;
            for (int i = 0; i < count; i++) b.put(first + step * i, in.getChar(index + 2 * i));
        }
    }

    @Override
    Buffer buffer() {
        return buffer;
    }

    @Override
    boolean isPacked(Primitive type) {
        return false;
    }
}
