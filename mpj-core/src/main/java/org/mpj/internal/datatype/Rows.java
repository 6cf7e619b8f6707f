package org.mpj.internal.datatype;

import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a nested array that some data lies in. Threads that race compute the same. */
final class Rows {
    final NestedArray array;

    private final UserData data;
    private volatile @Nullable BitSet indices;

    /** The arrays that were last found to be distinct, in the order of {@link #indices()}. */
    private volatile Object @Nullable [] distinct;

    private Rows(NestedArray array, UserData data) {
        this.array = array;
        this.data = data;
    }

    /** Null unless the storage is a nested array. */
    static @Nullable Rows of(Storage storage, UserData data) {
        NestedArray array = storage.nested();
        return array == null ? null : new Rows(array, data);
    }

    /** The index of the row that bit 0 of {@link #indices()} stands for. */
    int first() {
        return data.bytes() == 0 ? 0 : rowAt(data.layout().low);
    }

    /** It must not be changed. */
    BitSet indices() {
        BitSet known = indices;
        if (known != null) {
            return known;
        }
        BitSet found = new BitSet();
        int first = first();
        long rowBytes = (long) array.rows.uniform << array.element.shift;
        data.layout().forEachStretch(0, data.bytes(), (start, bytesEach, stride, count) -> {
            boolean skipsNoRow = stride >= 0 && stride <= rowBytes;
            long span = skipsNoRow ? (count - 1) * stride + bytesEach : bytesEach;
            for (long i = 0; i < (skipsNoRow ? 1 : count); i++) {
                found.set(rowAt(start + i * stride) - first, rowAt(start + i * stride + span - 1) - first + 1);
            }
        });
        indices = found;
        return found;
    }

    int rowAt(long address) {
        return array.rows.indexOf(address >> array.element.shift);
    }

    /** Throws {@link IllegalArgumentException} if one array is two of the rows, or if a row no longer has its length. */
    void requireDistinct() {
        BitSet all = indices();
        int first = first();
        Object[] known = distinct;
        if (known != null && areUnchanged(all, first, known)) {
            return;
        }
        Object[] arrays = new Object[all.cardinality()];
        Map<Object, Boolean> seen = new IdentityHashMap<>(arrays.length);
        for (int bit = all.nextSetBit(0), next = 0; bit >= 0; bit = all.nextSetBit(bit + 1)) {
            Object row = array.row(first + bit);
            arrays[next++] = row;
            if (array.rows.length(first + bit) > 0 && seen.put(row, true) != null) {
                throw repeated(first + bit);
            }
        }
        distinct = arrays;
    }

    private boolean areUnchanged(BitSet all, int first, Object[] known) {
        for (int from = all.nextSetBit(0), at = 0, to; from >= 0; from = all.nextSetBit(to)) {
            to = all.nextClearBit(from);
            if (!array.hasRows(first + from, first + to, known, at)) {
                return false;
            }
            at += to - from;
        }
        return true;
    }

    private IllegalArgumentException repeated(int later) {
        int first = first();
        int earlier = indices().stream()
                .map(bit -> first + bit)
                .filter(row -> array.row(row) == array.row(later))
                .findFirst()
                .orElseThrow();
        return new IllegalArgumentException("the call would write twice into one array, which is both "
                + array.nameOf(earlier) + " and " + array.nameOf(later));
    }
}
