package org.mpj.internal.reduce;

/** Whether the values of a datatype are complex numbers. Their layout cannot tell, since it has only basic types. */
public enum NumberKind {
    /** Each basic value stands for itself. */
    PLAIN,
    /** All values are (real, imaginary) pairs. */
    COMPLEX,
    /** A struct of both kinds. */
    MIXED;

    /** That of a struct of both. */
    public NumberKind beside(NumberKind other) {
        return this == other ? this : MIXED;
    }

    /** That of a reduction on buffers of both. Plain values match complex ones there, as they do in a message, so the later constant wins. */
    public NumberKind matching(NumberKind other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
