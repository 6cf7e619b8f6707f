package org.mpj.internal.datatype;

/**
 * A polynomial hash of a sequence of basic types. It depends on the sequence alone, not on how that was put together,
 * so two layouts of the same types agree.
 *
 * @param power the hash's multiplier raised to the number of elements
 */
record TypeSequence(long types, long elements, long hash, long power) {
    static final TypeSequence EMPTY = new TypeSequence(0, 0, 0, 1);

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    static TypeSequence of(Primitive type, long count) {
        return new TypeSequence(Signature.of(type), 1, (type.ordinal() + 1) * MULTIPLIER, MULTIPLIER).times(count);
    }

    TypeSequence then(TypeSequence next) {
        return new TypeSequence(
                types | next.types, elements + next.elements, hash * next.power + next.hash, power * next.power);
    }

    TypeSequence times(long count) {
        TypeSequence result = EMPTY;
        TypeSequence doubled = this;
        for (long left = count; left > 0; left >>= 1) {
            if ((left & 1) != 0) {
                result = result.then(doubled);
            }
            doubled = doubled.then(doubled);
        }
        return result;
    }

    long signature() {
        return Long.bitCount(types) == 1 ? types : Signature.mixed(types, hash, elements);
    }
}
