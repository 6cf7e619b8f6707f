package org.mpj.internal.datatype;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A Java array. Typed values in a {@code byte[]} are little-endian. */
final class ArrayStorage extends Storage {
    private final Object array;

    /** For values of other types in a {@code byte[]}. Threads that race may each make one. */
    private @Nullable ByteStorage asBytes;

    ArrayStorage(Primitive element, Object array) {
        super(element, array);
        this.array = array;
    }

    @Override
    public boolean readOnly() {
        return false;
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        int first = (int) (address >> element.shift);
        int count = bytes >> element.shift;
        if (count <= FEW_VALUES && element != Primitive.BYTE) {
            pack(first, 1, count, out.bytes, index);
        } else {
            out.put(index, element, array, first, count);
        }
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        int first = (int) (address >> element.shift);
        int count = bytes >> element.shift;
        if (count <= FEW_VALUES && element != Primitive.BYTE) {
            unpack(first, 1, count, in.bytes, index);
        } else {
            in.get(index, element, array, first, count);
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        if (type == element) {
            pack((int) (address >> element.shift), (int) (stride >> element.shift), count, out.bytes, index);
        } else {
            asBytes().readSpaced(type, address, stride, count, out, index);
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        if (type == element) {
            unpack((int) (address >> element.shift), (int) (stride >> element.shift), count, in.bytes, index);
        } else {
            asBytes().writeSpaced(type, address, stride, count, in, index);
        }
    }

    private ByteStorage asBytes() {
        ByteStorage view = asBytes;
        if (view == null) {
            view = new ByteStorage(ByteBuffer.wrap((byte[]) array).order(ByteOrder.LITTLE_ENDIAN));
            asBytes = view;
        }
        return view;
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
