package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether data reaches one row twice: through two indices of a nested array, through two nested arrays, or through a
 * nested array and the row itself. If not, {@link Aliasing} is right to take each nested array for a memory of its own. The
 * program may replace rows between calls, so no answer is kept.
 */
final class RowAliasing {
    private RowAliasing() {}

    /** Whether any part of one list may share a byte with any part of the other. */
    static boolean mayOverlap(List<UserData> some, List<UserData> others) {
        try {
            if (anyRowIsReachedTwice(
                    Stream.concat(some.stream(), others.stream()).toList())) {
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

    static boolean anyRowIsReachedTwice(List<UserData> parts) {
        IdentityHashMap<Object, List<CoveredRows>> byOuterArray = new IdentityHashMap<>();
        IdentityHashMap<Object, Boolean> flat = new IdentityHashMap<>();
        for (UserData part : parts) {
            CoveredRows rows = part.rows();
            if (rows == null) {
                flat.put(Aliasing.memory(part.storage()), true);
            } else if (part.bytes() > 0) {
                byOuterArray
                        .computeIfAbsent(rows.array.outer, outer -> new ArrayList<>())
                        .add(rows);
            }
        }
        List<@Nullable Object> all = new ArrayList<>(flat.keySet());
        for (List<CoveredRows> inOneArray : byOuterArray.values()) {
            NestedArray array = inOneArray.get(0).array;
            int first = inOneArray.stream().mapToInt(CoveredRows::first).min().orElseThrow();
            BitSet union = new BitSet();
            for (CoveredRows rows : inOneArray) {
                if (!rows.array.isSameAs(array)) {
                    return true; // the program has changed a length between two views
                }
                rows.addTo(union, first);
            }
            all.addAll(Arrays.asList(array.collect(union, first)));
        }
        return Duplicates.firstIn(all.toArray()) >= 0;
    }

    /** Gives the pieces of some data, so that each lies in a flat memory. */
    static void forEachPiece(UserData data, BiConsumer<Storage, Layout> pieces) {
        CoveredRows rows = data.rows();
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
