package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An array or a NIO buffer, addressed in bytes from its start. It packs values into little-endian byte buffers and
 * unpacks them. The {@code type} of the values is the storage's own, except that a storage of bytes holds any.
 */
public abstract sealed class Storage permits ArrayStorage, ByteStorage, BufferStorage, RawStorage {
    /** Up to this many values, a loop is faster than setting up a bulk copy, and allocates nothing. */
    static final int FEW_VALUES = 32;

    final Primitive element;
    private final Object identity;

    Storage(Primitive element, Object identity) {
        this.element = element;
        this.identity = identity;
    }

    public static Storage ofArray(Primitive element, Object array) {
        return new ArrayStorage(element, array);
    }

    /** The whole of a buffer, whatever happens to its position, limit and byte order later. */
    public static Storage ofBuffer(Primitive element, Buffer buffer) {
        return buffer instanceof ByteBuffer bytes ? new ByteStorage(bytes) : new BufferStorage(element, buffer);
    }

    /** The same memory, as bytes. */
    public final Storage raw() {
        return element == Primitive.BYTE ? this : new RawStorage(this);
    }

    public final Primitive element() {
        return element;
    }

    /** The array or the buffer that the user gave. */
    public final Object identity() {
        return identity;
    }

    /** Whether {@link #identity()} is an array of this type. */
    public final boolean isArrayOf(Primitive type) {
        return this instanceof ArrayStorage && element == type;
    }

    /** Whether the other is the same memory, in the same byte order. */
    public final boolean isSameAs(Storage other) {
        return identity == other.identity && isPacked(Primitive.LONG) == other.isPacked(Primitive.LONG);
    }

    public abstract boolean readOnly();

    /** Packs whole values that lie side by side. */
    abstract void readRun(Primitive type, long address, ByteBuffer out, int index, int bytes);

    abstract void writeRun(Primitive type, long address, ByteBuffer in, int index, int bytes);

    /** Packs single values that lie {@code stride} bytes apart. */
    abstract void readSpaced(Primitive type, long address, long stride, int count, ByteBuffer out, int index);

    abstract void writeSpaced(Primitive type, long address, long stride, int count, ByteBuffer in, int index);

    /** The whole storage as a buffer of its element type, for bulk copies; null if there is none such. */
    abstract @Nullable Buffer buffer();

    /** Whether values of this type lie here exactly as they are packed, in a {@link #buffer()} of bytes. */
    abstract boolean isPacked(Primitive type);

    /** Packs the bytes from {@code from} on of the run at {@code start}. The range may cut through values. */
    final void read(Primitive type, long start, long from, ByteBuffer out, int index, int bytes) {
        if (((from | bytes) & (type.bytes() - 1)) == 0) {
            readRun(type, start + from, out, index, bytes);
        } else {
            moveRagged(type, start, from, out, index, bytes, false);
        }
    }

    final void write(Primitive type, long start, long from, ByteBuffer in, int index, int bytes) {
        if (((from | bytes) & (type.bytes() - 1)) == 0) {
            writeRun(type, start + from, in, index, bytes);
        } else {
            moveRagged(type, start, from, in, index, bytes, true);
        }
    }

    /** A value that is cut goes through a buffer of its own; to write part of one, the rest is read first. */
    private void moveRagged(
            Primitive type, long start, long from, ByteBuffer packed, int index, int bytes, boolean writing) {
        int size = type.bytes();
        ByteBuffer value = Nio.allocate(size);
        for (int done = 0, step; done < bytes; done += step) {
            int skipped = (int) ((from + done) % size);
            long address = start + from + done - skipped;
            if (skipped == 0 && bytes - done >= size) {
                step = (bytes - done) / size * size;
                if (writing) {
                    writeRun(type, address, packed, index + done, step);
                } else {
                    readRun(type, address, packed, index + done, step);
                }
            } else {
                step = Math.min(size - skipped, bytes - done);
                readRun(type, address, value, 0, size);
                if (writing) {
                    writeRun(type, address, value.put(skipped, packed, index + done, step), 0, size);
                } else {
                    packed.put(index + done, value, skipped, step);
                }
            }
        }
    }
}
