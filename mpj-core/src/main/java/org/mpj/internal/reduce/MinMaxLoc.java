package org.mpj.internal.reduce;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;

/**
 * {@code MINLOC} and {@code MAXLOC}, on packed pairs of a value and an index. Equal values yield the smaller index. A NaN
 * beats every number, as it does in {@link Math#min} and {@link Math#max}.
 */
record MinMaxLoc(boolean smallest, Primitive value, Primitive index) implements Reduction.Kernel {
    static Layout pair(Primitive value, Primitive index) {
        return Layout.sequence(List.of(Layout.of(value, 1), Layout.of(index, 1).shift(value.bytes())));
    }

    @Override
    public void combine(Object left, Object right, int at, int items) {
        ByteBuffer a = ByteBuffer.wrap((byte[]) left).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer b = ByteBuffer.wrap((byte[]) right).order(ByteOrder.LITTLE_ENDIAN);
        int pairBytes = value.bytes() + index.bytes();
        for (int i = 0; i < items * pairBytes; i += pairBytes) {
            int order = compare(value, a, b, i, smallest);
            if (order < 0 || (order == 0 && compare(index, a, b, i + value.bytes(), true) <= 0)) {
                b.put(i, a, i, pairBytes);
            }
        }
    }

    /** Negative if {@code a} has the better value. */
    private static int compare(Primitive type, ByteBuffer a, ByteBuffer b, int at, boolean smallest) {
        int sign = smallest ? 1 : -1;
        return switch (type) {
            case BYTE, BOOLEAN -> sign * Byte.compare(a.get(at), b.get(at));
            case CHAR -> sign * Character.compare(a.getChar(at), b.getChar(at));
            case SHORT -> sign * Short.compare(a.getShort(at), b.getShort(at));
            case INT -> sign * Integer.compare(a.getInt(at), b.getInt(at));
            case LONG -> sign * Long.compare(a.getLong(at), b.getLong(at));
            case FLOAT -> compare(sign * a.getFloat(at), sign * b.getFloat(at));
            case DOUBLE -> compare(sign * a.getDouble(at), sign * b.getDouble(at));
        };
    }

    private static int compare(double a, double b) {
        return a < b ? -1 : a > b ? 1 : Boolean.compare(Double.isNaN(b), Double.isNaN(a));
    }
}
