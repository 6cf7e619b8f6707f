package org.mpj.internal.memory;

/**
 * Finds out whether two layouts share a byte, even where they interleave as a grid's edge and its halo do. Layouts of one
 * stride take a few steps, whatever their counts. Past a budget of steps it gives up, and says that they may.
 */
final class Overlap {
    private int budget = 20_000;

    private Overlap() {}

    /** @param distance from the first layout's origin to the second's */
    static boolean isPossible(Layout first, Layout second, long distance) {
        return new Overlap().test(first, second, distance);
    }

    private boolean test(Layout a, Layout b, long distance) {
        if (a.size == 0 || b.size == 0 || a.high <= b.low + distance || b.high + distance <= a.low) {
            return --budget < 0;
        }
        if (--budget < 0 || (a instanceof Run && b instanceof Run)) {
            return true;
        }
        if (a instanceof Sequence sequence) {
            return sequence.anyPart((part, offset) -> test(part, b, distance - offset));
        }
        if (a instanceof Repeat outer && !(b instanceof Sequence)) {
            if (b instanceof Repeat other && other.stride == outer.stride) {
                // Item j of one lies against item i of the other as item j - i does against item 0.
                long start = distance + other.offset - outer.offset;
                return anyCopy(outer.item, other.item, start, outer.stride, 1 - outer.count, other.count - 1);
            }
            if (!(b instanceof Repeat other) || Math.abs(outer.stride) >= Math.abs(other.stride)) {
                return anyCopy(b, outer.item, outer.offset - distance, outer.stride, 0, outer.count - 1);
            }
        }
        return test(b, a, -distance);
    }

    /** Tests the copies of {@code item} at {@code start + k * stride}, but only those within the other's bounds. */
    private boolean anyCopy(Layout fixed, Layout item, long start, long stride, long first, long last) {
        if (stride <= 0) {
            return stride == 0 ? test(fixed, item, start) : anyCopy(fixed, item, start, -stride, -last, -first);
        }
        long from = Math.max(first, Math.floorDiv(fixed.low - item.high - start, stride));
        long to = Math.min(last, Math.floorDiv(fixed.high - item.low - start, stride));
        for (long k = from; k <= to; k++) {
            if (test(fixed, item, start + k * stride)) {
                return true;
            }
        }
        return false;
    }
}
