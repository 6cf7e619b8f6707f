package org.mpj.internal.rma;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;

/** A basic value of {@code 1 << shift} bytes as a long, with its sign extended. */
final class ValueBits {
    private ValueBits() {}

    static long get(ByteBuffer buffer, int index, int shift) {
        return shift == 3 ? buffer.getLong(index) : shift == 2 ? buffer.getInt(index) : getNarrow(buffer, index, shift);
    }

    private static long getNarrow(ByteBuffer buffer, int index, int shift) {
        return shift == 1 ? buffer.getShort(index) : buffer.get(index);
    }

    static void put(ByteBuffer buffer, int index, int shift, long bits) {
        switch (shift) {
            case 3 -> buffer.putLong(index, bits);
            case 2 -> buffer.putInt(index, (int) bits);
            case 1 -> buffer.putShort(index, (short) bits);
            default -> buffer.put(index, (byte) bits);
        }
    }

    /** Values of a type in new memory. */
    static Data toData(Primitive type, long... values) {
        byte[] bytes = new byte[values.length << type.shift];
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < values.length; i++) {
            put(buffer, i << type.shift, type.shift, values[i]);
        }
        return Data.of(bytes);
    }

    /** The first value of what {@link #toData} has made. */
    static long of(Primitive type, Data data) {
        return get(ByteBuffer.wrap((byte[]) ((ArrayData) data).array).order(ByteOrder.LITTLE_ENDIAN), 0, type.shift);
    }
}
