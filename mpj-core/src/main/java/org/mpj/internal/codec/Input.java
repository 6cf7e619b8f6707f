package org.mpj.internal.codec;

import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.WireBuffer;

/** The bytes of one value that is being decoded. Nothing in them is trusted. */
final class Input {
    final byte[] bytes;

    private final int end;
    private int position;
    private int depth;

    /**
     * How many more references the bytes can hold, since each starts with a byte of its own. To check a length only against the
     * remaining bytes would let each of many nested lists claim the same ones.
     */
    private int referencesLeft;

    /** A view of {@link #bytes}, made when an array needs it. */
    private @Nullable WireBuffer view;

    Input(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
        this.referencesLeft = end - start;
    }

    /** Passes some bytes, and returns their index. */
    int advance(long count) throws IOException {
        if (count > end - position) {
            throw new StreamCorruptedException("it needs " + count + " more bytes, but has " + (end - position));
        }
        int at = position;
        position += (int) count;
        return at;
    }

    boolean readFlag() throws IOException {
        byte flag = bytes[advance(1)];
        if (flag != 0 && flag != 1) {
            throw new StreamCorruptedException("it has the byte " + flag + " where 0 or 1 belongs");
        }
        return flag == 1;
    }

    /** The result is not negative. */
    int readVarint() throws IOException {
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = bytes[advance(1)];
            value |= (next & 0x7FL) << shift;
            if (next >= 0 && value <= Integer.MAX_VALUE) {
                return (int) value;
            }
        }
        throw new StreamCorruptedException("it has a length or an index that is no int");
    }

    /** The index of one of a type's constants or members. */
    int readChoice(Class<?> type, int choices) throws IOException {
        int choice = readVarint();
        if (choice >= choices) {
            throw new StreamCorruptedException(
                    "it has case " + choice + " of " + type.getName() + ", which has " + choices + " cases");
        }
        return choice;
    }

    /** The length of a container, for which the caller may then allocate. */
    int readLength(int referencesPerElement) throws IOException {
        int length = readVarint();
        claimReferences((long) length * referencesPerElement);
        return length;
    }

    /** Checks that so many references can follow, besides all that were claimed before. */
    void claimReferences(long count) throws IOException {
        if (count > Math.min(referencesLeft, end - position)) {
            throw new StreamCorruptedException("it has too few bytes for the " + count + " values that it announces");
        }
        referencesLeft -= (int) count;
    }

    Object readArray(Primitive type) throws IOException {
        int length = readVarint();
        int at = advance((long) length << type.shift);
        Object array = type.newArray(length);
        if (view == null) {
            view = new WireBuffer(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
        }
        new ArrayData(array, type, 0, length).unpack(0, view, at, length << type.shift);
        return array;
    }

    /** Starts on a value that holds others. */
    void descend() throws IOException {
        descend(1);
    }

    void descend(int levels) throws IOException {
        depth += levels;
        if (depth > Serializer.MAX_DEPTH) {
            throw new StreamCorruptedException("it nests more than " + Serializer.MAX_DEPTH + " deep");
        }
    }

    void ascend() {
        ascend(1);
    }

    void ascend(int levels) {
        depth -= levels;
    }

    void checkAtEnd() throws IOException {
        if (position < end) {
            throw new StreamCorruptedException("it has " + (end - position) + " bytes after its end");
        }
    }
}
