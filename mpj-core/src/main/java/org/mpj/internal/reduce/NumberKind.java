package org.mpj.internal.reduce;

/** Whether the values of a datatype are complex numbers. Their layout cannot tell, since it has only basic types. */
public enum NumberKind {
    /** Each basic value stands for itself. */
    PLAIN,
    /** All values are (real, imaginary) pairs. */
    COMPLEX,
    /** A struct of both kinds. */
    MIXED;

    /** The kind of a struct that has both this kind and the other. */
    public NumberKind beside(NumberKind other) {
        return this == other ? this : MIXED;
    }

    /**
     * The kind of a reduction on buffers of both kinds: the later constant, since plain values match complex ones there as they
     * do in a message.
     */
    public NumberKind matching(NumberKind other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
