package org.mpj.internal.codec;

import static org.mpj.internal.datatype.Primitive.MAX_ARRAY_LENGTH;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.WireBuffer;

/** The growing bytes of one value that is being encoded. */
final class Output {
    private static final int FIRST_CAPACITY = 128;
    private static final int MAX_HINT_BYTES = 8 << 20;

    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int position;
    private int depth;

    /** A view of {@link #bytes}, made when an array needs it. */
    private @Nullable WireBuffer view;

    /** The memory, which {@link #advance} may replace. */
    byte[] bytes() {
        return bytes;
    }

    /** Makes room for some bytes, and returns their index. */
    int advance(long count) throws IOException {
        if (count > bytes.length - position) {
            if (count > MAX_ARRAY_LENGTH - position) {
                throw new IOException("it takes more than 2 GiB");
            }
            grow(count);
        }
        int at = position;
        position += (int) count;
        return at;
    }

    /** A hint that about so many bytes follow, which saves growing in steps. Nulls take fewer, so it is trusted only so far. */
    void expect(long hint) {
        long count = Math.min(hint, MAX_HINT_BYTES);
        if (count > bytes.length - position && count <= MAX_ARRAY_LENGTH - position) {
            grow(count);
        }
    }

    private void grow(long count) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_ARRAY_LENGTH, Math.max(position + count, 2L * bytes.length)));
        view = null;
    }

    void writeFlag(boolean flag) throws IOException {
        int at = advance(1);
        LittleEndian.putBoolean(bytes, at, flag);
    }

    /** Seven bits in each byte, the lowest first. The top bit says that more follow. */
    void writeVarint(int value) throws IOException {
        int rest = value;
        do {
            int at = advance(1);
            bytes[at] = (byte) (rest >>> 7 == 0 ? rest : rest | 0x80);
            rest >>>= 7;
        } while (rest != 0);
    }

    void writeBytes(byte[] array) throws IOException {
        writeVarint(array.length);
        int at = advance(array.length);
        System.arraycopy(array, 0, bytes, at, array.length);
    }

    void writeArray(Primitive type, Object array, int length) throws IOException {
        writeVarint(length);
        int at = advance((long) length << type.shift);
        if (view == null) {
            view = new WireBuffer(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN));
        }
        new ArrayData(array, type, 0, length).pack(0, view, at, length << type.shift);
    }

    /** Starts on a value that holds others. */
    void descend() throws IOException {
        descend(1);
    }

    void descend(int levels) throws IOException {
        depth += levels;
        if (depth > Serializer.MAX_DEPTH) {
            throw new IOException("it contains itself, or nests more than " + Serializer.MAX_DEPTH + " deep");
        }
    }

    void ascend() {
        ascend(1);
    }

    void ascend(int levels) {
        depth -= levels;
    }

    byte[] toArray() {
        return position == bytes.length ? bytes : Arrays.copyOf(bytes, position);
    }
}
