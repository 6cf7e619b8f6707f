package org.mpj.internal.datatype;

/**
 * A box in a rectangular nested array, which is not empty. It moves its values with the loops that a program would write. Walking its
 * {@link Layout} would find each row by a division.
 */
final class NestedBox {
    /** Up to this many values of a row, it is faster to go down the columns than to copy from each row in bulk. */
    private static final int FEW_COLUMNS = 4;

    private final NestedArray array;
    private final int firstPlane;
    private final int firstRow;
    private final int firstColumn;
    private final int planes;
    private final int rows;
    private final int columns;

    /** @param corner the index of its first value among all of the array's */
    NestedBox(NestedArray array, long corner, long[] sizes) {
        this.array = array;
        long row = corner / array.rows.uniform;
        this.firstPlane = (int) (row / array.planes.uniform);
        this.firstRow = (int) (row % array.planes.uniform);
        this.firstColumn = (int) (corner % array.rows.uniform);
        this.planes = sizes.length == 3 ? (int) sizes[0] : 1;
        this.rows = (int) sizes[sizes.length - 2];
        this.columns = (int) sizes[sizes.length - 1];
    }

    /** Packs or unpacks {@code count} of its values, from the one numbered {@code first} on. */
    void move(long first, int count, WireBuffer packed, int index, boolean writing) {
        int shift = array.element.shift;
        long rowsBefore = first / columns;
        int p = firstPlane + (int) (rowsBefore / rows);
        int row = (int) (rowsBefore % rows);
        int column = (int) (first % columns);
        for (int done = 0; done < count; p++, row = 0) {
            Object[] plane = array.plane(p);
            while (row < rows && done < count) {
                int moved = 0;
                if (column == 0 && columns <= FEW_COLUMNS) {
                    int whole = (long) (rows - row) * columns <= count - done ? rows - row : (count - done) / columns;
                    moved = moveColumns(plane, firstRow + row, whole, packed, index + (done << shift), writing);
                    row += moved;
                    done += moved * columns;
                }
                if (moved == 0) {
                    Object values = array.row(plane, p, firstRow + row++);
                    int step = Math.min(count - done, columns - column);
                    if (writing) {
                        packed.get(index + (done << shift), array.element, values, firstColumn + column, step);
                    } else {
                        packed.put(index + (done << shift), array.element, values, firstColumn + column, step);
                    }
                    done += step;
                    column = 0;
                }
            }
        }
    }

    /** Returns the number of rows that it has moved, as {@link Columns} does. */
    private int moveColumns(Object[] plane, int first, int count, WireBuffer packed, int index, boolean writing) {
        int shift = array.element.shift;
        int length = array.rows.uniform;
        int moved = count;
        for (int k = 0; k < columns; k++) {
            moved = writing
                    ? Columns.unpack(
                            plane,
                            first,
                            moved,
                            length,
                            firstColumn + k,
                            packed.bytes,
                            index + (k << shift),
                            columns << shift)
                    : Columns.pack(
                            plane,
                            first,
                            moved,
                            length,
                            firstColumn + k,
                            packed.bytes,
                            index + (k << shift),
                            columns << shift);
        }
        return moved;
    }

    /** Whether the other has the same type and sizes. */
    boolean isAlike(NestedBox other) {
        return array.element == other.array.element
                && planes == other.planes
                && rows == other.rows
                && columns == other.columns;
    }

    /** Copies all values to a box that {@link #isAlike}. */
    void copyTo(NestedBox target) {
        boolean inSamePlanes = array == target.array && firstPlane == target.firstPlane;
        boolean inSameRows = inSamePlanes && firstRow == target.firstRow;
        for (int p = 0; p < planes; p++) {
            Object[] from = array.plane(firstPlane + p);
            Object[] to = inSamePlanes ? from : target.array.plane(target.firstPlane + p);
            int copied = inSameRows && columns <= FEW_COLUMNS ? rows : 0;
            for (int k = 0; k < columns && copied > 0; k++) {
                copied = Columns.copy(
                        from, firstRow, copied, array.rows.uniform, firstColumn + k, target.firstColumn + k);
            }
            for (int row = copied; row < rows; row++) {
                System.arraycopy(
                        array.row(from, firstPlane + p, firstRow + row),
                        firstColumn,
                        target.array.row(to, target.firstPlane + p, target.firstRow + row),
                        target.firstColumn,
                        columns);
            }
        }
    }
}
