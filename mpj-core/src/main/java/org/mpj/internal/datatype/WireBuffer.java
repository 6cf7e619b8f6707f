package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Bytes in the format that messages travel in: values packed without gaps, little-endian. It keeps the typed views of its
 * memory, so that copying an array into it or out of it allocates nothing.
 */
public final class WireBuffer {
    public static final WireBuffer EMPTY = allocate(0);

    /**
     * Up to this length, values are copied one by one. Such a message shares one cache line with its header, and the JVM's bulk copy
     * made it a quarter slower between two cores.
     */
    static final int SHORT_BYTES = 24;

    /** The memory as values of one type, from a byte below that type's size on. */
    private record View(
            Primitive type,
            int offset,
            Buffer values,
            @Nullable View next) {}

    public final ByteBuffer bytes;

    /** Threads that race may each make a view, and lose the other's. */
    private @Nullable View views;

    /** Only a {@link ByteStorage} passes one that is big-endian. */
    public WireBuffer(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    public static WireBuffer allocate(int bytes) {
        return new WireBuffer(ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN));
    }

    /** Packs {@code count} elements of an array, from {@code first} on, at the byte {@code index}. */
    void put(int index, Primitive type, Object array, int first, int count) {
        if (count == 1 && type.shift >= Primitive.INT.shift) { // a single number is common, and needs no bulk copy
            if (array instanceof double[] values) {
                bytes.putLong(index, Double.doubleToRawLongBits(values[first]));
            } else if (array instanceof long[] values) {
                bytes.putLong(index, values[first]);
            } else {
                bytes.putInt(
                        index,
                        array instanceof int[] values
                                ? values[first]
                                : Float.floatToRawIntBits(((float[]) array)[first]));
            }
            return;
        }
        if (count << type.shift <= SHORT_BYTES && tryPutEach(index, array, first, count)) {
            return;
        }
        Buffer view = view(type, index);
        int at = index >> type.shift;
        if (array instanceof double[] values) {
            ((DoubleBuffer) view).put(at, values, first, count);
        } else if (array instanceof int[] values) {
            ((IntBuffer) view).put(at, values, first, count);
        } else if (array instanceof long[] values) {
            ((LongBuffer) view).put(at, values, first, count);
        } else if (array instanceof byte[] values) {
            bytes.put(at, values, first, count);
        } else if (array instanceof float[] values) {
            ((FloatBuffer) view).put(at, values, first, count);
        } else if (array instanceof short[] values) {
            ((ShortBuffer) view).put(at, values, first, count);
        } else if (array instanceof char[] values) {
            ((CharBuffer) view).put(at, values, first, count);
        } else {
            for (int i = 0; i < count; i++) {
                bytes.put(at + i, ((boolean[]) array)[first + i] ? (byte) 1 : 0);
            }
        }
    }

    /** The reverse of {@link #put}. */
    void get(int index, Primitive type, Object array, int first, int count) {
        if (count == 1 && type.shift >= Primitive.INT.shift) {
            if (array instanceof double[] values) {
                values[first] = Double.longBitsToDouble(bytes.getLong(index));
            } else if (array instanceof long[] values) {
                values[first] = bytes.getLong(index);
            } else if (array instanceof int[] values) {
                values[first] = bytes.getInt(index);
            } else {
                ((float[]) array)[first] = bytes.getFloat(index);
            }
            return;
        }
        if (count << type.shift <= SHORT_BYTES && tryGetEach(index, array, first, count)) {
            return;
        }
        Buffer view = view(type, index);
        int at = index >> type.shift;
        if (array instanceof double[] values) {
            ((DoubleBuffer) view).get(at, values, first, count);
        } else if (array instanceof int[] values) {
            ((IntBuffer) view).get(at, values, first, count);
        } else if (array instanceof long[] values) {
            ((LongBuffer) view).get(at, values, first, count);
        } else if (array instanceof byte[] values) {
            bytes.get(at, values, first, count);
        } else if (array instanceof float[] values) {
            ((FloatBuffer) view).get(at, values, first, count);
        } else if (array instanceof short[] values) {
            ((ShortBuffer) view).get(at, values, first, count);
        } else if (array instanceof char[] values) {
            ((CharBuffer) view).get(at, values, first, count);
        } else {
            for (int i = 0; i < count; i++) {
                ((boolean[]) array)[first + i] = bytes.get(at + i) != 0;
            }
        }
    }

    private boolean tryPutEach(int index, Object array, int first, int count) {
        if (array instanceof double[] values) {
            for (int i = 0; i < count; i++) bytes.putDouble(index + 8 * i, values[first + i]);
        } else if (array instanceof int[] values) {
            for (int i = 0; i < count; i++) bytes.putInt(index + 4 * i, values[first + i]);
        } else if (array instanceof long[] values) {
            for (int i = 0; i < count; i++) bytes.putLong(index + 8 * i, values[first + i]);
        } else if (array instanceof byte[] values) {
            for (int i = 0; i < count; i++) bytes.put(index + i, values[first + i]);
        } else if (array instanceof float[] values) {
            for (int i = 0; i < count; i++) bytes.putFloat(index + 4 * i, values[first + i]);
        } else {
            return false;
        }
        return true;
    }

    private boolean tryGetEach(int index, Object array, int first, int count) {
        if (array instanceof double[] values) {
            for (int i = 0; i < count; i++) values[first + i] = bytes.getDouble(index + 8 * i);
        } else if (array instanceof int[] values) {
            for (int i = 0; i < count; i++) values[first + i] = bytes.getInt(index + 4 * i);
        } else if (array instanceof long[] values) {
            for (int i = 0; i < count; i++) values[first + i] = bytes.getLong(index + 8 * i);
        } else if (array instanceof byte[] values) {
            for (int i = 0; i < count; i++) values[first + i] = bytes.get(index + i);
        } else if (array instanceof float[] values) {
            for (int i = 0; i < count; i++) values[first + i] = bytes.getFloat(index + 4 * i);
        } else {
            return false;
        }
        return true;
    }

    /** A view in which the value at the byte {@code index} has the index {@code index >> type.shift}. */
    Buffer view(Primitive type, int index) {
        int offset = index & (type.bytes() - 1);
        for (View view = views; view != null; view = view.next) {
            if (view.type == type && view.offset == offset) {
                return view.values;
            }
        }
        Buffer values = Nio.view(type, bytes, offset);
        views = new View(type, offset, values, views);
        return values;
    }
}
