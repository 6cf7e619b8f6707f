package org.mpj.collectives;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;

/**
 * A span cut into consecutive blocks.
 *
 * @param whole empty on a rank that knows the blocks' sizes but does not hold them
 * @param start where each block starts; the block after the last starts at the end
 */
record Parts(Span whole, IntFunction<Size> start) {
    static Parts equal(Span whole, Size blockBytes) {
        return new Parts(whole, blockBytes::times);
    }

    /** Cut as the call's input is. */
    static Parts sent(Span whole) {
        return new Parts(whole, Size::sentStart);
    }

    /** Cut as the call's output is. */
    static Parts received(Span whole) {
        return new Parts(whole, Size::receivedStart);
    }

    /** Blocks of whole units, whose lengths differ by one unit at most. The last also takes what is less than a unit. */
    static Parts even(Span whole, int count, Size unitBytes) {
        Size units = whole.bytes().dividedBy(unitBytes);
        Size each = units.dividedBy(Size.of(count));
        Size leftOver = units.minus(each.times(count));
        return new Parts(whole, block -> {
            if (block == 0 || block == count) {
                return block == 0 ? Size.ZERO : whole.bytes();
            }
            return each.times(block).plus(leftOver.min(Size.of(block))).times(unitBytes);
        });
    }

    /** The spans as the blocks of one. */
    static Parts joined(List<Span> blocks) {
        List<Size> starts = new ArrayList<>(List.of(Size.ZERO));
        for (Span block : blocks) {
            starts.add(starts.get(starts.size() - 1).plus(block.bytes()));
        }
        return new Parts(Span.join(blocks), starts::get);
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
        return whole.slice(start.apply(from), bytes(from, to));
    }

    Size bytes(int from, int to) {
        return start.apply(to).minus(start.apply(from));
    }

    /** Of the first blocks. */
    List<Size> sizes(int count) {
        List<Size> sizes = new ArrayList<>();
        for (int block = 0; block < count; block++) {
            sizes.add(bytes(block, block + 1));
        }
        return sizes;
    }

    /** The blocks from {@code first} on, numbered from 0, as they lie in a span that holds no earlier ones. */
    Parts from(int first, Span holder) {
        return new Parts(holder, block -> bytes(first, first + block));
    }
}
