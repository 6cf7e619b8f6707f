package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The rows of a nested array that some data lies in. Threads that race compute the same. */
final class CoveredRows {
    final NestedArray array;

    private final UserData data;
    private volatile @Nullable BitSet indices;

    /** The arrays that were last found to be distinct, in the order of {@link #indices()}. */
    private volatile @Nullable Object @Nullable [] distinct;

    private CoveredRows(NestedArray array, UserData data) {
        this.array = array;
        this.data = data;
    }

    /** Null unless the storage is a nested array. */
    static @Nullable CoveredRows of(Storage storage, UserData data) {
        NestedArray array = storage.nested();
        return array == null ? null : new CoveredRows(array, data);
    }

    /** The index of the row that bit 0 of {@link #indices()} stands for. */
    int first() {
        return data.bytes() == 0 ? 0 : rowAt(data.layout().low);
    }

    private BitSet indices() {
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

    /** Sets their bits in a set whose bit 0 stands for this row. */
    void addTo(BitSet union, int firstOfUnion) {
        BitSet all = indices();
        int shift = first() - firstOfUnion;
        for (int from = all.nextSetBit(0), to; from >= 0; from = all.nextSetBit(to)) {
            to = all.nextClearBit(from);
            union.set(from + shift, to + shift);
        }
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
        @Nullable Object[] arrays = array.collect(all, first);
        int repeated = Duplicates.firstIn(arrays);
        if (repeated >= 0) {
            int[] bits = all.stream().toArray();
            int earlier = Arrays.asList(arrays).indexOf(arrays[repeated]);
            throw new IllegalArgumentException("the call would write twice into one array, which is both "
                    + array.nameOf(first + bits[earlier]) + " and " + array.nameOf(first + bits[repeated]));
        }
        distinct = arrays;
    }

    private boolean areUnchanged(BitSet all, int first, @Nullable Object[] known) {
        for (int from = all.nextSetBit(0), at = 0, to; from >= 0; from = all.nextSetBit(to)) {
            to = all.nextClearBit(from);
            if (!array.hasRows(first + from, first + to, known, at)) {
                return false;
            }
            at += to - from;
        }
        return true;
    }
}
