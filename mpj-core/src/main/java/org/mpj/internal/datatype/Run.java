package org.mpj.internal.datatype;

/** Values of one type, side by side. */
final class Run extends Layout {
    static final Run EMPTY = new Run(Primitive.BYTE, 0, 0);

    /** One value of each type. */
    static final Run[] SINGLE = new Run[Primitive.values().length];

    static {
        for (Primitive type : Primitive.values()) {
            SINGLE[type.ordinal()] = new Run(type, 0, type.bytes());
        }
    }

    final Primitive type;

    Run(Primitive type, long offset, long bytes) {
        super(bytes, offset, Math.addExact(offset, bytes), Signature.of(type), offset);
        this.type = type;
    }

    @Override
    public Layout shift(long bytes) {
        return size == 0 ? this : new Run(type, Math.addExact(low, bytes), size);
    }

    @Override
    Layout properSlice(long from, long bytes) {
        return new Run(type, low + from, bytes);
    }

    @Override
    public boolean isAscending() {
        return true;
    }

    @Override
    TypeSequence typeSequence(long from, long bytes) {
        return TypeSequence.of(type, ((from + bytes - 1) >> type.shift) - (from >> type.shift) + 1);
    }

    @Override
    void walk(long origin, long from, long bytes, Visitor visitor, WireBuffer packed, int index) {
        visitor.run(type, origin + low, from, bytes, packed, index);
    }
}
