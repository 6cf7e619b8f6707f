package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A layout with MPI's lower and upper bound, and MPI's rules for the bounds of a derived type. Every method throws
 * {@link ArithmeticException} if a number overflows.
 */
public record TypeMap(Layout layout, long lower, long upper, Bounds bounds) {
    private static final TypeMap EMPTY = new TypeMap(Run.EMPTY, 0, 0, Bounds.NONE);

    /** Where the bounds come from, in rising priority. Among the parts of a type, only those of the highest kind count. */
    public enum Bounds {
        NONE,
        OF_DATA,
        EXPLICIT
    }

    public TypeMap {
        long unused = Math.subtractExact(upper, lower);
    }

    public static TypeMap of(Primitive type) {
        return new TypeMap(Layout.of(type, 1), 0, type.bytes(), Bounds.OF_DATA);
    }

    /** Block {@code i} is {@code lengths[i]} items of its type, at {@code offsets[i]} bytes. */
    public static TypeMap blocks(long[] lengths, long[] offsets, IntFunction<TypeMap> types) {
        if (lengths.length != offsets.length) {
            throw new IllegalArgumentException(
                    "there are " + lengths.length + " lengths but " + offsets.length + " offsets");
        }
        List<Layout> layouts = new ArrayList<>(lengths.length);
        TypeMap widest = EMPTY;
        for (int i = 0; i < lengths.length; i++) {
            TypeMap block = types.apply(i).contiguous(lengths[i]).shift(offsets[i]);
            layouts.add(block.layout);
            if (block.bounds.compareTo(widest.bounds) > 0) {
                widest = block;
            } else if (block.bounds == widest.bounds) {
                long lower = Math.min(widest.lower, block.lower);
                widest = new TypeMap(Run.EMPTY, lower, Math.max(widest.upper, block.upper), block.bounds);
            }
        }
        return new TypeMap(Layout.sequence(layouts), widest.lower, widest.upper, widest.bounds);
    }

    public long extent() {
        return upper - lower;
    }

    /** The distance that this many items span. */
    public long bytesOf(long items) {
        return Math.multiplyExact(items, extent());
    }

    public TypeMap contiguous(long count) {
        return repeat(count, extent());
    }

    public TypeMap repeat(long count, long stride) {
        if (count < 0) {
            throw new IllegalArgumentException("a count or a block length is negative: " + count);
        }
        if (count == 0 || bounds == Bounds.NONE) {
            return EMPTY;
        }
        long last = Math.multiplyExact(count - 1, stride);
        return new TypeMap(
                layout.repeat(count, stride),
                Math.addExact(lower, Math.min(0, last)),
                Math.addExact(upper, Math.max(0, last)),
                bounds);
    }

    public TypeMap resized(long lowerBound, long extent) {
        return new TypeMap(layout, lowerBound, Math.addExact(lowerBound, extent), Bounds.EXPLICIT);
    }

    public TypeMap subarray(long[] shape, long[] size, long[] start, boolean rowMajor) {
        int axes = shape.length;
        if (axes == 0 || size.length != axes || start.length != axes) {
            throw new IllegalArgumentException("shape, size and start need one length of at least 1, but have " + axes
                    + ", " + size.length + " and " + start.length);
        }
        TypeMap box = this;
        long stride = extent();
        for (int i = 0; i < axes; i++) {
            int axis = rowMajor ? axes - 1 - i : i;
            if (size[axis] < 0 || start[axis] < 0 || shape[axis] < 0 || size[axis] > shape[axis] - start[axis]) {
                throw new IllegalArgumentException("on axis " + axis + ", a size of " + size[axis] + " from "
                        + start[axis] + " does not lie within the shape's " + shape[axis]);
            }
            box = box.repeat(size[axis], stride).shift(Math.multiplyExact(start[axis], stride));
            stride = Math.multiplyExact(stride, shape[axis]);
        }
        return box.resized(0, stride);
    }

    private TypeMap shift(long bytes) {
        return bounds == Bounds.NONE
                ? this
                : new TypeMap(layout.shift(bytes), Math.addExact(lower, bytes), Math.addExact(upper, bytes), bounds);
    }
}
