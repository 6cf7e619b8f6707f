package org.mpj.internal.datatype;

import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An array of two or three dimensions, as a numbered list of rows. It keeps the outer array and the lengths. It looks a row up
 * each time that it is needed, so the program may swap rows, or replace one by another of its length.
 */
public final class NestedArray {
    final Primitive element;
    final Object[] outer;

    /** In values. */
    final ArrayLengths rows;

    /** In rows. An array of two dimensions is one plane. */
    final ArrayLengths planes;

    /** The length of each dimension; none if the array is ragged. It must not be changed. */
    public final long[] shape;

    private final Object[][] planeArrays;

    /** Throws {@link IllegalArgumentException} for a row or a plane that is null. */
    public NestedArray(Primitive element, Object[] outer) {
        this.element = element;
        this.outer = outer;
        this.planeArrays = outer instanceof Object[][] given ? given : new Object[][] {outer};
        long[] rowCounts = new long[planeArrays.length];
        int firstLength = 0;
        int rowCount = 0;
        boolean uniform = true;
        for (int p = 0; p < planeArrays.length; p++) {
            Object[] plane = planeArrays[p];
            if (plane == null) {
                throw new IllegalArgumentException("plane " + p + " is null");
            }
            if (rowCount == 0 && plane.length > 0) {
                firstLength = lengthOf(plane[0]);
            }
            uniform &= firstLength >= 0 && allHaveLength(plane, firstLength);
            rowCounts[p] = plane.length;
            rowCount = Math.addExact(rowCount, plane.length);
        }
        this.planes = ArrayLengths.of(rowCounts);
        this.rows = uniform ? ArrayLengths.uniform(rowCount, firstLength) : ArrayLengths.of(rowLengths(rowCount));
        this.shape = shapeOf(planes, rows, hasPlanes());
    }

    private static boolean allHaveLength(Object[] plane, int length) {
        int differences = 0;
        for (Object row : plane) {
            differences |= lengthOf(row) ^ length;
        }
        return differences == 0;
    }

    private long[] rowLengths(int rowCount) {
        long[] lengths = new long[rowCount];
        int next = 0;
        for (Object[] plane : planeArrays) {
            for (Object row : plane) {
                if (row == null) {
                    throw new IllegalArgumentException(nameOf(next) + " is null");
                }
                lengths[next++] = lengthOf(row);
            }
        }
        return lengths;
    }

    /** -1 for null. {@code Array.getLength} would be a native call until C2 has compiled the caller. */
    private static int lengthOf(@Nullable Object row) {
        if (row instanceof double[] values) return values.length;
        if (row instanceof float[] values) return values.length;
        if (row instanceof int[] values) return values.length;
        if (row instanceof long[] values) return values.length;
        if (row instanceof byte[] values) return values.length;
        if (row instanceof boolean[] values) return values.length;
        if (row instanceof short[] values) return values.length;
        return row instanceof char[] values ? values.length : -1;
    }

    /** The number of planes, the number of rows in each, and the number of values in each row. */
    IntStream lengths() {
        return Stream.of(
                        IntStream.of(planes.count),
                        IntStream.range(0, planes.count).map(planes::length),
                        IntStream.range(0, rows.count).map(rows::length))
                .flatMapToInt(part -> part);
    }

    /** The number of values in all rows. */
    public long values() {
        return rows.total();
    }

    private static long[] shapeOf(ArrayLengths planes, ArrayLengths rows, boolean hasPlanes) {
        if (rows.uniform == ArrayLengths.RAGGED || planes.uniform == ArrayLengths.RAGGED) {
            return new long[0];
        }
        return hasPlanes
                ? new long[] {planes.count, planes.uniform, rows.uniform}
                : new long[] {rows.count, rows.uniform};
    }

    private boolean hasPlanes() {
        return outer == planeArrays;
    }

    /** A plane as it is now. It throws if that no longer has its length. */
    Object[] plane(int index) {
        Object[] plane = planeArrays[index];
        if (plane == null || plane.length != planes.length(index)) {
            throw changed("plane " + index, plane == null ? -1 : plane.length, planes.length(index));
        }
        return plane;
    }

    /** A row as it is now. It throws if that no longer has its length. */
    Object row(int index) {
        int plane = planes.indexOf(index);
        return row(plane(plane), plane, index - (int) planes.start(plane));
    }

    /** As {@link #row(int)}, for a caller that has the row's {@link #plane}. */
    Object row(Object[] plane, int planeIndex, int indexInPlane) {
        Object row = plane[indexInPlane];
        if (row == null || lengthOf(row) != rows.uniform) {
            checkRow(row, (int) planes.start(planeIndex) + indexInPlane);
        }
        return row;
    }

    private void checkRow(@Nullable Object row, int index) {
        if (lengthOf(row) != rows.length(index)) {
            throw changed(nameOf(index), lengthOf(row), rows.length(index));
        }
    }

    /**
     * The arrays of some rows. An empty row has no memory, and is given as null. It throws if a row no longer has its length.
     *
     * @param indices of the rows, less {@code first}
     */
    @Nullable
    Object[] collect(BitSet indices, int first) {
        @Nullable Object[] arrays = new Object[indices.cardinality()];
        int next = 0;
        for (int from = indices.nextSetBit(0), to; from >= 0; from = indices.nextSetBit(to)) {
            to = indices.nextClearBit(from);
            for (int row = first + from, p = planes.indexOf(row); row < first + to; p++) {
                Object[] plane = plane(p);
                int start = (int) planes.start(p);
                for (int end = Math.min(first + to, start + plane.length); row < end; row++) {
                    Object array = row(plane, p, row - start);
                    arrays[next++] = rows.length(row) == 0 ? null : array;
                }
            }
        }
        return arrays;
    }

    /** Whether the rows from {@code from} up to {@code to} are still those that {@link #collect} has given, from {@code known[at]} on. */
    boolean hasRows(int from, int to, @Nullable Object[] known, int at) {
        for (int row = from, p = planes.indexOf(from); row < to; p++) {
            Object[] plane = plane(p);
            int first = (int) planes.start(p);
            for (int end = Math.min(to, first + plane.length); row < end; row++) {
                if (plane[row - first] != known[at + row - from] && rows.length(row) > 0) {
                    return false;
                }
            }
        }
        return true;
    }

    private static IllegalArgumentException changed(String part, int length, int expected) {
        return new IllegalArgumentException(part + (length < 0 ? " is null" : " has length " + length)
                + ", but had length " + expected + " when the Buf was made");
    }

    /** As in "row 3", or "row [2][3]". */
    String nameOf(int row) {
        int plane = planes.indexOf(row);
        return hasPlanes() ? "row [" + plane + "][" + (row - planes.start(plane)) + "]" : "row " + row;
    }

    /** Whether the other is the same array, with the same lengths. */
    boolean isSameAs(NestedArray other) {
        return outer == other.outer && rows.isSameAs(other.rows) && planes.isSameAs(other.planes);
    }
}
