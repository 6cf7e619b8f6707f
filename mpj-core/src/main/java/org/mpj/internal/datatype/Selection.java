package org.mpj.internal.datatype;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Elements of a flat array, picked by their indices, as a sparse matrix's halo is. It moves them with a plain loop. It makes its
 * {@link Layout} only for the rarer needs. Threads that race compute the same.
 */
final class Selection extends UserData {
    private final ArrayData source;

    /** Into the source's whole array. */
    private final int[] indices;

    private @Nullable UserData general;
    private boolean disjoint;

    /** It keeps the indices. */
    Selection(ArrayData source, int[] indices) {
        this.source = source;
        this.indices = indices;
    }

    @Override
    public long bytes() {
        return (long) indices.length << source.type.shift;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        int first = (int) (at >> source.type.shift);
        int count = bytes >> source.type.shift;
        if (!source.type.isWholeValues(at, bytes)) {
            general().pack(at, out, index, bytes);
        } else if (source.array instanceof double[] a) {
            for (int i = 0; i < count; i++) out.bytes.putDouble(index + 8 * i, a[indices[first + i]]);
        } else if (source.array instanceof float[] a) {
            for (int i = 0; i < count; i++) out.bytes.putFloat(index + 4 * i, a[indices[first + i]]);
        } else if (source.array instanceof int[] a) {
            for (int i = 0; i < count; i++) out.bytes.putInt(index + 4 * i, a[indices[first + i]]);
        } else if (source.array instanceof long[] a) {
            for (int i = 0; i < count; i++) out.bytes.putLong(index + 8 * i, a[indices[first + i]]);
        } else {
            general().pack(at, out, index, bytes);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        int first = (int) (at >> source.type.shift);
        int count = bytes >> source.type.shift;
        if (!source.type.isWholeValues(at, bytes)) {
            general().unpack(at, in, index, bytes);
        } else if (source.array instanceof double[] a) {
            for (int i = 0; i < count; i++) a[indices[first + i]] = in.bytes.getDouble(index + 8 * i);
        } else if (source.array instanceof float[] a) {
            for (int i = 0; i < count; i++) a[indices[first + i]] = in.bytes.getFloat(index + 4 * i);
        } else if (source.array instanceof int[] a) {
            for (int i = 0; i < count; i++) a[indices[first + i]] = in.bytes.getInt(index + 4 * i);
        } else if (source.array instanceof long[] a) {
            for (int i = 0; i < count; i++) a[indices[first + i]] = in.bytes.getLong(index + 8 * i);
        } else {
            general().unpack(at, in, index, bytes);
        }
    }

    /** The same elements through a {@link Layout}, as a selection from any other storage is. */
    private UserData general() {
        UserData known = general;
        if (known == null) {
            List<Layout> parts = Arrays.stream(indices)
                    .mapToObj(index -> item().shift((long) index << source.type.shift))
                    .toList();
            known = Data.of(storage(), item(), Layout.sequence(parts));
            general = known;
        }
        return known;
    }

    @Override
    public long signature(long at, long bytes) {
        return source.type.signature;
    }

    @Override
    public boolean overlapsItself() {
        if (!disjoint) {
            int[] sorted = indices.clone();
            Arrays.sort(sorted);
            disjoint = IntStream.range(1, sorted.length).allMatch(i -> sorted[i - 1] != sorted[i]);
        }
        return !disjoint;
    }

    @Override
    public Data writable() {
        requireDisjoint();
        return this;
    }

    @Override
    public long low() {
        return (long) Arrays.stream(indices).min().orElse(0) << source.type.shift;
    }

    @Override
    Object memory() {
        return source.array;
    }

    @Override
    public Storage storage() {
        return source.storage();
    }

    @Override
    Layout layout() {
        return general().layout();
    }

    @Override
    public Layout item() {
        return source.item();
    }

    @Override
    public UserData range(long at, long bytes) {
        int shift = source.type.shift;
        return bytes == bytes()
                ? this
                : new Selection(
                        source, Arrays.copyOfRange(indices, (int) (at >> shift), (int) ((at + bytes) >> shift)));
    }
}
