package org.mpj.internal.comm;

import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.UserData;

/** The memory of one value in a collective or a message. As a {@code long}, a boolean is 0 or 1, and a float or a double is its raw bits. */
final class Scalar {
    final Thread thread = Thread.currentThread();
    final UserData data;
    private final Object array;

    Scalar(Primitive type) {
        this.array = type.newArray(1);
        this.data = new ArrayData(array, type, 0, 1);
    }

    /** One that no other thread uses, from a table by type that threads share without a lock. */
    static Scalar ofThisThread(@Nullable Scalar[] byType, Primitive type) {
        Scalar scalar = byType[type.ordinal()];
        if (scalar == null || scalar.thread != Thread.currentThread()) {
            scalar = new Scalar(type);
            byType[type.ordinal()] = scalar;
        }
        return scalar;
    }

    void set(long bits) {
        if (array instanceof double[] value) {
            value[0] = Double.longBitsToDouble(bits);
        } else if (array instanceof long[] value) {
            value[0] = bits;
        } else if (array instanceof int[] value) {
            value[0] = (int) bits;
        } else if (array instanceof float[] value) {
            value[0] = Float.intBitsToFloat((int) bits);
        } else {
            ((boolean[]) array)[0] = bits != 0;
        }
    }

    long get() {
        if (array instanceof double[] value) {
            return Double.doubleToRawLongBits(value[0]);
        } else if (array instanceof long[] value) {
            return value[0];
        } else if (array instanceof int[] value) {
            return value[0];
        } else if (array instanceof float[] value) {
            return Float.floatToRawIntBits(value[0]);
        }
        return ((boolean[]) array)[0] ? 1 : 0;
    }
}
