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

    final int shift;

    Primitive(int shift) {
        this.shift = shift;
    }

    public int bytes() {
        return 1 << shift;
    }

    public Object newArray(int length) {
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
