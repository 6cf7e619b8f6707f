package org.mpj.collectives;

import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;

/**
 * The operands of a reduction. The input and the output may be the same bytes.
 *
 * @param output empty on a rank that gets no result
 */
record Vector(Span input, Span output) {
    Size bytes() {
        return input.bytes();
    }

    /** A span as long as this vector, cut between items into nearly equal blocks. */
    Parts cut(Span span, int blocks) {
        return Parts.even(span, blocks, Size.ITEM);
    }
}
