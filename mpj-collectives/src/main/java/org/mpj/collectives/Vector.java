package org.mpj.collectives;

import org.mpj.internal.schedule.Span;

/**
 * The operands of a reduction. The input and the output may be the same bytes.
 *
 * @param output empty on a rank that gets no result
 * @param itemBytes the size of what must not be split
 */
record Vector(Span input, Span output, long itemBytes, boolean commutative) {
    long bytes() {
        return input.bytes();
    }

    Vector between(Span newInput, Span newOutput) {
        return new Vector(newInput, newOutput, itemBytes, commutative);
    }

    /** A span as long as this vector, cut between items into nearly equal blocks. */
    Parts cut(Span span, int blocks) {
        return Parts.even(span, blocks, itemBytes);
    }
}
