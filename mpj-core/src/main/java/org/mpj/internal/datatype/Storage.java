package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Memory of any kind and length, such as an array or a NIO buffer, addressed in bytes from its start. It packs values into little-endian byte buffers and
 * unpacks them. The {@code type} of the values is the storage's own, except that a storage of bytes holds any.
 */
public abstract class Storage {
    /** Up to this many values, a loop is faster than setting up a bulk copy. */
    static final int FEW_VALUES = 32;

    final Primitive element;
    private final Object identity;

    protected Storage(Primitive element, Object identity) {
        this.element = element;
        this.identity = identity;
    }

    public static Storage ofArray(Primitive element, Object array) {
        return new ArrayStorage(element, array);
    }

    /** The whole of a buffer, whatever happens to its position, limit and byte order later. */
    public static Storage ofBuffer(Primitive element, Buffer buffer) {
        if (buffer.isDirect()) {
            DirectBuffers.requireShared(buffer);
        }
        return buffer instanceof ByteBuffer bytes ? new ByteStorage(bytes) : new BufferStorage(element, buffer);
    }

    public static Storage ofNested(NestedArray array) {
        return new NestedStorage(array);
    }

    /** The same memory, as bytes. */
    public final Storage raw() {
        return element == Primitive.BYTE ? this : new RawStorage(this);
    }

    public final Primitive element() {
        return element;
    }

    /** The array, the buffer or the segment that the user gave. */
    public final Object identity() {
        return identity;
    }

    /** Whether {@link #identity()} is an array of this type. */
    public final boolean isArrayOf(Primitive type) {
        return this instanceof ArrayStorage && element == type;
    }

    /** Whether the other is the same memory, in the same byte order. */
    public final boolean isSameAs(Storage other) {
        NestedArray own = nested();
        NestedArray theirs = other.nested();
        if (own != null && theirs != null) {
            return own.isSameAs(theirs);
        }
        return identity == other.identity && order() == other.order();
    }

    /** Where it starts. A storage whose identity is not an array overrides this. */
    protected Location location() {
        return new Location(identity, 0);
    }

    /** The nested array that it lies in, if any. */
    @Nullable
    NestedArray nested() {
        return null;
    }

    public abstract boolean readOnly();

    /** Packs whole values that lie side by side. Like all methods that move values, it throws if the memory is gone. */
    protected abstract void readRun(Primitive type, long address, WireBuffer out, int index, int bytes);

    protected abstract void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes);

    /** Packs single values that lie {@code stride} bytes apart. */
    protected abstract void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index);

    protected abstract void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index);

    /** The byte order of typed values in a storage of bytes. */
    protected ByteOrder order() {
        return ByteOrder.LITTLE_ENDIAN;
    }

    /** The whole storage, if values of this type lie in it exactly as they are packed. That spares a copy its staging. */
    protected @Nullable WireBuffer packed(Primitive type) {
        return null;
    }

    /** Packs the bytes from {@code from} on of the run at {@code start}. The range may cut through values. */
    final void read(Primitive type, long start, long from, WireBuffer out, int index, int bytes) {
        if (type.isWholeValues(from, bytes)) {
            readRun(type, start + from, out, index, bytes);
        } else {
            moveCutValues(type, start, from, out, index, bytes, false);
        }
    }

    final void write(Primitive type, long start, long from, WireBuffer in, int index, int bytes) {
        if (type.isWholeValues(from, bytes)) {
            writeRun(type, start + from, in, index, bytes);
        } else {
            moveCutValues(type, start, from, in, index, bytes, true);
        }
    }

    /** A value that is cut goes through a buffer of its own; to write part of one, the rest is read first. */
    private void moveCutValues(
            Primitive type, long start, long from, WireBuffer packed, int index, int bytes, boolean writing) {
        int size = type.bytes();
        WireBuffer value = WireBuffer.allocate(size);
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
                    value.bytes.put(skipped, packed.bytes, index + done, step);
                    writeRun(type, address, value, 0, size);
                } else {
                    packed.bytes.put(index + done, value.bytes, skipped, step);
                }
            }
        }
    }
}
