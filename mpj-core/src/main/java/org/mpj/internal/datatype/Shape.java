package org.mpj.internal.datatype;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A buffer's items as a row-major array of any number of axes. They are a box within a <em>base</em>: the items that were given a
 * shape. Immutable.
 */
public final class Shape {
    /**
     * @param listed its items; or null, if they lie one extent apart from the origin on
     */
    private record Base(
            Storage storage,
            TypeMap item,
            long origin,
            @Nullable UserData listed) {}

    public static final String NO_SHAPE =
            "has no shape, since its rows differ in length or are no whole number of items; shaped() gives it one";

    private final Base base;

    /** There are none for a ragged array. */
    private final long[] sizes;

    // In items of the base.
    private final long[] strides;
    private final long first;

    private final boolean isBox;

    private Shape(Base base, long[] sizes, long[] strides, long first, boolean isBox) {
        this.base = base;
        this.sizes = sizes;
        this.strides = strides;
        this.first = first;
        this.isBox = isBox;
    }

    /** Of items that lie one extent apart, from {@code origin} bytes into a storage on. It keeps the array. */
    public static Shape ofRegular(Storage storage, long origin, TypeMap item, long... sizes) {
        return whole(new Base(storage, item, origin, null), sizes);
    }

    /** Of items that lie anywhere. It keeps the array. */
    public static Shape ofIrregular(UserData data, TypeMap item, long... sizes) {
        return whole(new Base(data.storage(), item, 0, data), sizes);
    }

    private static Shape whole(Base base, long[] sizes) {
        return new Shape(base, sizes, stridesOf(sizes), 0, false);
    }

    private static long[] stridesOf(long[] sizes) {
        long[] strides = new long[sizes.length];
        long stride = 1;
        for (int axis = sizes.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= sizes[axis];
        }
        return strides;
    }

    /** Whether its items lie one extent apart. False for every box and selection, even one whose items happen to. */
    public boolean isRegular() {
        return !isBox && base.listed == null;
    }

    /** The number of axes; 0 for a ragged array. */
    public int axes() {
        return sizes.length;
    }

    public long size(int axis) {
        return sizes[axis];
    }

    /** For a shape with no axes: the {@link NestedArray#lengths()} of its array. */
    public IntStream raggedLengths() {
        NestedArray array = base.storage.nested();
        return array == null ? IntStream.empty() : array.lengths();
    }

    /** The number of items. */
    public long count() {
        long count = 1;
        for (long size : sizes) {
            count *= size;
        }
        return count;
    }

    /** The same rows of a regular shape, as {@code count} items of another type. It has no axes if a row is no whole number of them. */
    public Shape retyped(Storage storage, TypeMap item, long count) {
        long rowBytes = axes() == 0 ? 0 : sizes[axes() - 1] * base.item.extent();
        boolean fits = axes() > 0 && item.extent() > 0 && rowBytes % item.extent() == 0;
        long[] changed = fits ? sizes.clone() : new long[0];
        if (fits) {
            changed[axes() - 1] = rowBytes / item.extent();
        }
        Shape retyped = ofRegular(storage, base.origin, item, changed);
        return retyped.count() == count ? retyped : ofRegular(storage, base.origin, item);
    }

    /** A part of it. It keeps {@code size}. */
    public Shape box(long[] start, long[] size) {
        if (axes() == 0) {
            throw new IllegalArgumentException("the view " + NO_SHAPE);
        }
        if (start.length != axes() || size.length != axes()) {
            throw new IllegalArgumentException("the view has the shape " + this + ", so a box needs " + axes()
                    + " starts and sizes, but has " + start.length + " and " + size.length);
        }
        // A nested array with no rows cannot tell how long they are.
        boolean bothEmpty = count() == 0 && Arrays.stream(size).anyMatch(length -> length == 0);
        long corner = first;
        for (int axis = 0; axis < axes(); axis++) {
            if ((start[axis] | size[axis]) < 0 || (size[axis] > sizes[axis] - start[axis] && !bothEmpty)) {
                throw new IndexOutOfBoundsException("a box of " + Arrays.toString(size) + " at "
                        + Arrays.toString(start) + " does not lie within the shape " + this + " on axis " + axis);
            }
            corner += start[axis] * strides[axis];
        }
        return new Shape(base, size, strides, corner, true);
    }

    /** Where its items lie in the storage. */
    private Layout layout() {
        Layout layout = base.item.layout();
        if (count() == 0 || layout.size == 0) {
            return Run.EMPTY;
        }
        if (base.listed != null) {
            List<Layout> rows = new ArrayList<>();
            addRows(base.listed.layout(), 0, first, rows);
            return Layout.sequence(rows);
        }
        for (int axis = axes() - 1; axis >= 0; axis--) {
            layout = layout.repeat(sizes[axis], strides[axis] * base.item.extent());
        }
        return layout.shift(base.origin + first * base.item.extent());
    }

    private void addRows(Layout listed, int axis, long corner, List<Layout> rows) {
        long itemBytes = base.item.layout().size;
        if (axis == axes() - 1) {
            rows.add(listed.slice(corner * itemBytes, sizes[axis] * itemBytes));
            return;
        }
        for (long i = 0; i < sizes[axis]; i++) {
            addRows(listed, axis + 1, corner + i * strides[axis], rows);
        }
    }

    /** Its items. */
    public UserData data() {
        Layout layout = layout();
        NestedArray array = base.storage.nested();
        return array != null && layout.size > 0 && followsAxesOf(array)
                ? new NestedBoxData(base.storage, layout, new NestedBox(array, first, sizes))
                : Data.of(base.storage, base.item.layout(), layout);
    }

    /** Whether its items are the array's values, and its axes the array's own. */
    private boolean followsAxesOf(NestedArray array) {
        return base.listed == null
                && base.origin == 0
                && base.storage.element == array.element
                && base.item.layout() == Layout.of(array.element)
                && base.item.extent() == array.element.bytes()
                && Arrays.equals(strides, stridesOf(array.shape));
    }

    /** The items of several boxes within it, one box after the other. */
    public UserData data(List<Shape> boxes) {
        return Data.of(
                base.storage,
                base.item.layout(),
                Layout.sequence(boxes.stream().map(Shape::layout).toList()));
    }

    /** Whether the other is known to be the same items of the same memory. */
    public boolean isSameAs(Shape other) {
        return base.storage.isSameAs(other.base.storage)
                && base.item.layout() == other.base.item.layout()
                && base.item.extent() == other.base.item.extent()
                && base.origin == other.base.origin
                && base.listed == other.base.listed
                && first == other.first
                && Arrays.equals(sizes, other.sizes)
                && Arrays.equals(strides, other.strides);
    }

    @Override
    public String toString() {
        return Arrays.toString(sizes);
    }
}
