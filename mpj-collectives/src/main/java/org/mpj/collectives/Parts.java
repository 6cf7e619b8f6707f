package org.mpj.collectives;

import java.util.List;
import java.util.function.IntToLongFunction;
import org.mpj.internal.schedule.Span;

/**
 * A span cut into consecutive blocks.
 *
 * @param whole empty on a rank that knows the blocks' sizes but does not hold them
 * @param start where each block starts; the block after the last starts at the end
 */
record Parts(Span whole, IntToLongFunction start) {
    static Parts equal(Span whole, long blockBytes) {
        return new Parts(whole, block -> block * blockBytes);
    }

    static Parts sized(Span whole, long[] blockBytes) {
        long[] starts = new long[blockBytes.length + 1];
        for (int i = 0; i < blockBytes.length; i++) {
            starts[i + 1] = starts[i] + blockBytes[i];
        }
        return new Parts(whole, block -> starts[block]);
    }

    /** Blocks of whole units, whose lengths differ by one unit at most. The last also takes what is less than a unit. */
    static Parts even(Span whole, int count, long unitBytes) {
        long units = whole.bytes() / unitBytes;
        return new Parts(
                whole,
                block -> block == count
                        ? whole.bytes()
                        : (units / count * block + Math.min(block, units % count)) * unitBytes);
    }

    /** The spans as the blocks of one. */
    static Parts joined(List<Span> blocks) {
        return sized(Span.join(blocks), blocks.stream().mapToLong(Span::bytes).toArray());
    }

    /** Another span, cut in the same places. */
    Parts over(Span other) {
        return new Parts(other, start);
    }

    Span get(int block) {
        return range(block, block + 1);
    }

    /** The blocks from {@code from} up to but not including {@code to}. */
    Span range(int from, int to) {
        return whole.slice(start.applyAsLong(from), bytes(from, to));
    }

    long bytes(int from, int to) {
        return start.applyAsLong(to) - start.applyAsLong(from);
    }

    /** The blocks from {@code first} on, numbered from 0, as they lie in a span that holds no earlier ones. */
    Parts from(int first, Span holder) {
        return new Parts(holder, block -> bytes(first, first + block));
    }
}
