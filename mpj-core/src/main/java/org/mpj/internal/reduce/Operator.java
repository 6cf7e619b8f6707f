package org.mpj.internal.reduce;

import org.mpj.internal.datatype.Primitive;

/** The built-in reduction operations, and the types that each applies to. */
public enum Operator {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    UNSIGNED_MIN,
    UNSIGNED_MAX,
    MINLOC,
    MAXLOC,
    /** What {@link #PROD} becomes on complex numbers. Their sum needs no operator of its own. */
    COMPLEX_PROD,
    /** Like {@link #NO_OP}, it is for windows, and no reduction. */
    REPLACE,
    NO_OP;

    /** Whether it computes a value from two. */
    public boolean combines() {
        return this != REPLACE && this != NO_OP;
    }

    boolean appliesTo(Primitive type) {
        boolean floating = type == Primitive.FLOAT || type == Primitive.DOUBLE;
        return switch (this) {
            case SUM, PROD, MIN, MAX, MINLOC, MAXLOC -> type != Primitive.BOOLEAN;
            case COMPLEX_PROD -> floating;
            case REPLACE, NO_OP -> false;
            case LAND, LOR, LXOR -> !floating;
            case BAND, BOR, BXOR, UNSIGNED_MIN, UNSIGNED_MAX -> !floating && type != Primitive.BOOLEAN;
        };
    }

    /** The value that changes nothing, among integers from {@code min} to {@code max}. */
    public long identity(long min, long max) {
        return switch (this) {
            case SUM, LOR, LXOR, BOR, BXOR, UNSIGNED_MAX, REPLACE, NO_OP -> 0;
            case PROD, COMPLEX_PROD, LAND -> 1;
            case BAND, UNSIGNED_MIN -> -1;
            case MIN, MINLOC -> max;
            case MAX, MAXLOC -> min;
        };
    }

    public double floatingIdentity() {
        return this == MIN ? Double.POSITIVE_INFINITY : this == MAX ? Double.NEGATIVE_INFINITY : identity(0, 0);
    }
}
