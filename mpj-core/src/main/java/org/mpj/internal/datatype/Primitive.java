package org.mpj.internal.datatype;

import java.util.Locale;

/** The basic types. */
public enum Primitive {
    BYTE(0),
    BOOLEAN(0),
    CHAR(1),
    SHORT(1),
    INT(2),
    LONG(3),
    FLOAT(2),
    DOUBLE(3);

    /** The longest array that every JVM makes. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** The logarithm of its size. */
    public final int shift;

    /** The {@link Signature} of its values. */
    final long signature = 1L << ordinal();

    Primitive(int shift) {
        this.shift = shift;
    }

    public int bytes() {
        return 1 << shift;
    }

    /** Whether a range of packed values of this type starts and ends between two values. */
    boolean isWholeValues(long at, long bytes) {
        return ((at | bytes) & (bytes() - 1)) == 0;
    }

    /** Throws {@link IllegalArgumentException} if no array can be so long. */
    public Object newArray(long count) {
        if (count > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException(amount(count) + " are too many for one array");
        }
        int length = (int) count;
        return switch (this) {
            case BYTE -> new byte[length];
            case BOOLEAN -> new boolean[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
        };
    }

    /** For messages: "1 double", "120 doubles". */
    public String amount(long count) {
        return count + " " + this + (count == 1 ? "" : "s");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
