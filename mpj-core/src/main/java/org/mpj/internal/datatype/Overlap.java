package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether two layouts share a byte, even where they interleave as a grid's edge and its halo do. Layouts of one
 * stride take a few steps, whatever their counts. Past a budget of steps it gives up, and says that they may.
 */
final class Overlap {
    private static final int BUDGET = 20_000;

    private long budget = BUDGET;

    private Overlap() {}

    /** Whether two layouts may share a byte, each from the start of its storage. */
    static boolean isPossible(Storage one, Layout first, Storage other, Layout second) {
        long distance = Aliasing.distance(one, other);
        if (distance == Aliasing.SEPARATE || distance == Aliasing.UNKNOWN) {
            return distance == Aliasing.UNKNOWN && first.size > 0 && second.size > 0;
        }
        return new Overlap().test(first, second, distance);
    }

    /** Whether layouts from one origin cover a byte twice; empty if it gives up. Its budget grows with their size. */
    static Optional<Boolean> isWithin(List<Layout> parts) {
        Overlap overlap = new Overlap();
        for (Layout part : parts) {
            overlap.budget += part.size / Long.BYTES;
        }
        boolean found = overlap.within(parts);
        return overlap.budget < 0 ? Optional.empty() : Optional.of(found);
    }

    private boolean within(List<Layout> parts) {
        List<Layout> sorted = new ArrayList<>(parts);
        sorted.sort(Comparator.comparingLong(Layout::low));
        for (int i = 0; i < sorted.size(); i++) {
            Layout part = sorted.get(i);
            if (within(part)) {
                return true;
            }
            for (int j = i + 1; j < sorted.size() && sorted.get(j).low < part.high; j++) {
                if (test(part, sorted.get(j), 0)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean within(Layout layout) {
        if (layout instanceof Repeat repeat) {
            return within(repeat.item) || anyCopy(repeat.item, repeat.item, 0, repeat.stride, 1, repeat.count - 1);
        }
        return layout instanceof Sequence sequence && !sequence.isAscending() && within(sequence.parts());
    }

    /** @param distance from the first layout's origin to the second's */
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
