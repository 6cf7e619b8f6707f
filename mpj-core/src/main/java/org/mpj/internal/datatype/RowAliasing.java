package org.mpj.internal.datatype;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Finds out whether data lies in a row by two ways: through two indices of a nested array, through two nested arrays, or through
 * one and the row itself. If not, {@link Aliasing} is right to take each nested array for a memory of its own. Rows change between
 * calls, so no answer is kept.
 */
final class RowAliasing {
    /** One way to an array. The index is -1 if it is not through a nested array. */
    private record Way(Object outer, int index) {}

    private RowAliasing() {}

    /** Whether any part of one list may share a byte with any part of the other. */
    static boolean mayOverlap(List<UserData> some, List<UserData> others) {
        try {
            if (isIn(Stream.concat(some.stream(), others.stream()).toList())) {
                return true;
            }
        } catch (IllegalArgumentException rowHasChanged) {
            return true; // the copy that follows finds the same, and fails the call
        }
        for (UserData one : some) {
            for (UserData other : others) {
                if (Overlap.isPossible(one.storage(), one.layout(), other.storage(), other.layout())) {
                    return true;
                }
            }
        }
        return false;
    }

    static boolean isIn(List<UserData> parts) {
        int mostRows = 0;
        for (UserData part : parts) {
            Rows rows = part.rows();
            mostRows = Math.max(mostRows, rows == null ? 1 : rows.indices().cardinality());
        }
        Map<Object, NestedArray> nested = new IdentityHashMap<>();
        Map<Object, Way> ways = new IdentityHashMap<>(2 * mostRows);
        for (UserData part : parts) {
            Rows rows = part.rows();
            if (rows == null) {
                Object memory = Aliasing.memory(part.storage());
                if (isAnotherWay(ways, memory, memory, -1)) {
                    return true;
                }
            } else if (!nested.computeIfAbsent(rows.array.outer, outer -> rows.array)
                            .isSameAs(rows.array)
                    || hasAnotherWay(ways, rows)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasAnotherWay(Map<Object, Way> ways, Rows rows) {
        NestedArray array = rows.array;
        BitSet indices = rows.indices();
        int first = rows.first();
        for (int bit = indices.nextSetBit(0); bit >= 0; bit = indices.nextSetBit(bit + 1)) {
            int row = first + bit;
            if (array.rows.length(row) > 0 && isAnotherWay(ways, array.row(row), array.outer, row)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isAnotherWay(Map<Object, Way> ways, Object array, Object outer, int index) {
        Way known = ways.put(array, new Way(outer, index));
        return known != null && (known.outer != outer || known.index != index);
    }

    /** Gives the pieces of some data, so that each lies in a flat memory. */
    static void forEachPiece(UserData data, BiConsumer<Storage, Layout> pieces) {
        Rows rows = data.rows();
        if (rows == null) {
            pieces.accept(data.storage(), data.layout());
            return;
        }
        NestedArray array = rows.array;
        int shift = array.element.shift;
        data.layout().forEachStretch(0, data.bytes(), (start, bytesEach, stride, count) -> {
            for (long i = 0; i < count; i++) {
                for (long at = start + i * stride, end = at + bytesEach, step; at < end; at += step) {
                    int row = rows.rowAt(at);
                    step = Math.min(end, array.rows.start(row + 1) << shift) - at;
                    pieces.accept(
                            Storage.ofArray(array.element, array.row(row)),
                            new Run(Primitive.BYTE, at - (array.rows.start(row) << shift), step));
                }
            }
        });
    }
}
