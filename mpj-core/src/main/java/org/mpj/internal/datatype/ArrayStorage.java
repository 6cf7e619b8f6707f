package org.mpj.internal.datatype;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A Java array. Typed values in a {@code byte[]} are little-endian. */
final class ArrayStorage extends Storage {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    final Object array;

    ArrayStorage(Primitive element, Object array) {
        super(element, array);
        this.array = array;
    }

    @Override
    public boolean readOnly() {
        return false;
    }

    @Override
    void readRun(Primitive type, long address, ByteBuffer out, int index, int bytes) {
        int first = (int) (address >> element.shift);
        int count = bytes >> element.shift;
        if (element == Primitive.BYTE && count <= FEW_VALUES && count % Long.BYTES == 0) {
            for (int i = 0; i < count; i += Long.BYTES)
                out.putLong(index + i, (long) LONGS.get((byte[]) array, first + i));
        } else if (element == Primitive.BYTE) {
            out.put(index, (byte[]) array, first, count);
        } else if (count <= FEW_VALUES || element == Primitive.BOOLEAN) {
            pack(first, 1, count, out, index);
        } else {
            Nio.copy(element, Nio.wrap(element, array), first, Nio.view(element, out, index, bytes), 0, count);
        }
    }

    @Override
    void writeRun(Primitive type, long address, ByteBuffer in, int index, int bytes) {
        int first = (int) (address >> element.shift);
        int count = bytes >> element.shift;
        if (element == Primitive.BYTE && count <= FEW_VALUES && count % Long.BYTES == 0) {
            for (int i = 0; i < count; i += Long.BYTES) LONGS.set((byte[]) array, first + i, in.getLong(index + i));
        } else if (element == Primitive.BYTE) {
            in.get(index, (byte[]) array, first, count);
        } else if (count <= FEW_VALUES || element == Primitive.BOOLEAN) {
            unpack(first, 1, count, in, index);
        } else {
            Nio.copy(element, Nio.view(element, in, index, bytes), 0, Nio.wrap(element, array), first, count);
        }
    }

    @Override
    void readSpaced(Primitive type, long address, long stride, int count, ByteBuffer out, int index) {
        if (type == element) {
            pack((int) (address >> element.shift), (int) (stride >> element.shift), count, out, index);
        } else {
            asBytes().readSpaced(type, address, stride, count, out, index);
        }
    }

    @Override
    void writeSpaced(Primitive type, long address, long stride, int count, ByteBuffer in, int index) {
        if (type == element) {
            unpack((int) (address >> element.shift), (int) (stride >> element.shift), count, in, index);
        } else {
            asBytes().writeSpaced(type, address, stride, count, in, index);
        }
    }

    @Override
    @Nullable
    Buffer buffer() {
        return element == Primitive.BOOLEAN ? null : Nio.wrap(element, array);
    }

    @Override
    boolean isPacked(Primitive type) {
        return element == Primitive.BYTE;
    }

    private ByteStorage asBytes() {
        return new ByteStorage((ByteBuffer) Nio.wrap(Primitive.BYTE, array));
    }

    private void pack(int first, int step, int count, ByteBuffer out, int index) {
        if (array instanceof double[] a) {
            for (int i = 0; i < count; i++) out.putDouble(index + 8 * i, a[first + step * i]);
        } else if (array instanceof long[] a) {
            for (int i = 0; i < count; i++) out.putLong(index + 8 * i, a[first + step * i]);
        } else if (array instanceof int[] a) {
            for (int i = 0; i < count; i++) out.putInt(index + 4 * i, a[first + step * i]);
        } else if (array instanceof float[] a) {
            for (int i = 0; i < count; i++) out.putFloat(index + 4 * i, a[first + step * i]);
        } else if (array instanceof short[] a) {
            for (int i = 0; i < count; i++) out.putShort(index + 2 * i, a[first + step * i]);
        } else if (array instanceof char[] a) {
            for (int i = 0; i < count; i++) out.putChar(index + 2 * i, a[first + step * i]);
        } else if (array instanceof byte[] a) {
            for (int i = 0; i < count; i++) out.put(index + i, a[first + step * i]);
        } else {
            boolean[] a = (boolean[]) array;
            for (int i = 0; i < count; i++) out.put(index + i, a[first + step * i] ? (byte) 1 : 0);
        }
    }

    private void unpack(int first, int step, int count, ByteBuffer in, int index) {
        if (array instanceof double[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getDouble(index + 8 * i);
        } else if (array instanceof long[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getLong(index + 8 * i);
        } else if (array instanceof int[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getInt(index + 4 * i);
        } else if (array instanceof float[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getFloat(index + 4 * i);
        } else if (array instanceof short[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getShort(index + 2 * i);
        } else if (array instanceof char[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.getChar(index + 2 * i);
        } else if (array instanceof byte[] a) {
            for (int i = 0; i < count; i++) a[first + step * i] = in.get(index + i);
        } else {
            boolean[] a = (boolean[]) array;
            for (int i = 0; i < count; i++) a[first + step * i] = in.get(index + i) != 0;
        }
    }
}
