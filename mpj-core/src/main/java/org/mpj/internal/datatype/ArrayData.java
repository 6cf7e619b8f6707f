package org.mpj.internal.datatype;

import java.util.Arrays;

/** Elements of an array that lie side by side: the common case, and the fast one. */
public final class ArrayData extends UserData {
    public static final UserData EMPTY = of(new byte[0]);

    public final Object array;
    public final Primitive type;
    public final int first;
    public final int count;

    /** The caller has checked the bounds. */
    public ArrayData(Object array, Primitive type, int first, int count) {
        this.array = array;
        this.type = type;
        this.first = first;
        this.count = count;
    }

    /** All of a new array. */
    public static ArrayData allocate(Primitive type, long count) {
        return new ArrayData(type.newArray(count), type, 0, (int) count);
    }

    @Override
    public long bytes() {
        return (long) count << type.shift;
    }

    @Override
    public void pack(long at, WireBuffer out, int index, int bytes) {
        int shift = type.shift;
        if (((at | bytes) & ((1 << shift) - 1)) == 0) {
            out.put(index, type, array, first + (int) (at >> shift), bytes >> shift);
        } else {
            storage().read(type, start(), at, out, index, bytes);
        }
    }

    @Override
    public void unpack(long at, WireBuffer in, int index, int bytes) {
        int shift = type.shift;
        if (((at | bytes) & ((1 << shift) - 1)) == 0) {
            in.get(index, type, array, first + (int) (at >> shift), bytes >> shift);
        } else {
            storage().write(type, start(), at, in, index, bytes);
        }
    }

    @Override
    public long signature(long at, long bytes) {
        return type.signature;
    }

    @Override
    public long expected(long at, long bytes) {
        return type.signature;
    }

    @Override
    public Data writable() {
        return this;
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        int shift = type.shift;
        if (target instanceof ArrayData other
                && other.type == type
                && ((at | targetAt | bytes) & ((1 << shift) - 1)) == 0) {
            int to = other.first + (int) (targetAt >> shift);
            System.arraycopy(array, first + (int) (at >> shift), other.array, to, (int) (bytes >> shift));
        } else {
            target.copyFrom(this, at, targetAt, bytes, staging);
        }
    }

    @Override
    public boolean mayOverlap(Data other) {
        return other instanceof ArrayData that
                ? array == that.array && Math.max(first, that.first) < Math.min(first + count, that.first + that.count)
                : super.mayOverlap(other);
    }

    @Override
    public boolean contains(Data part, long at) {
        return part instanceof ArrayData that && array == that.array && start() + at == that.start();
    }

    /** Some of its elements. The caller has checked the bounds. */
    public ArrayData slice(int offset, int length) {
        return new ArrayData(array, type, first + offset, length);
    }

    @Override
    public UserData select(int[] indices, Layout item) {
        if (item != item()) {
            return super.select(indices, item);
        }
        int[] inArray = new int[indices.length];
        Arrays.setAll(inArray, i -> first + indices[i]);
        return new Selection(this, inArray);
    }

    private long start() {
        return (long) first << type.shift;
    }

    @Override
    Object memory() {
        return array;
    }

    @Override
    public Storage storage() {
        return Storage.ofArray(type, array);
    }

    @Override
    Layout layout() {
        return new Run(type, start(), bytes());
    }

    @Override
    public Layout item() {
        return Layout.of(type);
    }

    @Override
    public UserData range(long at, long bytes) {
        return slice((int) (at >> type.shift), (int) (bytes >> type.shift));
    }
}
