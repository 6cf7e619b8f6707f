package org.mpj.internal.datatype;

/** The rows of a {@link NestedArray}, end to end. */
final class NestedStorage extends Storage {
    /** Up to this many values of a row, it is faster to go down the columns than to copy from each row in bulk. */
    private static final int FEW_COLUMNS = 8;

    private final NestedArray array;
    private final Lengths rows;

    NestedStorage(NestedArray array) {
        super(array.element, array.outer);
        this.array = array;
        this.rows = array.rows;
    }

    @Override
    NestedArray nested() {
        return array;
    }

    @Override
    public boolean readOnly() {
        return false;
    }

    @Override
    protected void readRun(Primitive type, long address, WireBuffer out, int index, int bytes) {
        moveRun(address, out, index, bytes, false);
    }

    @Override
    protected void writeRun(Primitive type, long address, WireBuffer in, int index, int bytes) {
        moveRun(address, in, index, bytes, true);
    }

    private void moveRun(long address, WireBuffer packed, int index, int bytes, boolean writing) {
        int shift = element.shift;
        long first = address >> shift;
        int count = bytes >> shift;
        int row = count == 0 ? 0 : rows.indexOf(first);
        for (int done = 0; done < count; ) {
            int column = (int) (first + done - rows.start(row));
            int length = rows.length(row);
            int at = index + (done << shift);
            if (length == rows.uniform && length <= FEW_COLUMNS && column == 0 && count - done >= length) {
                int whole = (count - done) / length;
                moveColumns(row, 1, whole, 0, length, packed, at, writing);
                row += whole;
                done += whole * length;
            } else {
                int step = Math.min(count - done, length - column);
                moveInRow(row++, column, step, packed, at, writing);
                done += step;
            }
        }
    }

    private void moveInRow(int row, int column, int count, WireBuffer packed, int index, boolean writing) {
        if (writing) {
            packed.get(index, element, array.row(row), column, count);
        } else {
            packed.put(index, element, array.row(row), column, count);
        }
    }

    @Override
    void moveRuns(Run each, long address, long stride, int count, WireBuffer packed, int index, boolean writing) {
        long rowBytes = (long) rows.uniform << element.shift;
        long width = each.size >> element.shift;
        if (rowBytes > 0 && width <= FEW_COLUMNS && stride > 0 && stride % rowBytes == 0) {
            int column = (int) (address % rowBytes >> element.shift);
            if (column + width <= rows.uniform) {
                int row = (int) (address / rowBytes);
                moveColumns(row, (int) (stride / rowBytes), count, column, (int) width, packed, index, writing);
                return;
            }
        }
        for (int i = 0; i < count; i++) {
            moveRun(address + i * stride, packed, index + i * (int) each.size, (int) each.size, writing);
        }
    }

    /** Moves {@code width} values from {@code column} on, of each of {@code count} rows that are {@code step} apart. */
    private void moveColumns(
            int row, int step, int count, int column, int width, WireBuffer packed, int index, boolean writing) {
        int bytesEach = width << element.shift;
        for (int done = 0, inPlane; done < count; done += inPlane) {
            int next = row + done * step;
            int p = array.planes.indexOf(next);
            Object[] plane = array.plane(p);
            int first = next - (int) array.planes.start(p);
            inPlane = Math.min(count - done, (plane.length - 1 - first) / step + 1);
            int moved = inPlane;
            for (int k = 0; k < width; k++) {
                int at = index + done * bytesEach + (k << element.shift);
                moved = writing
                        ? Columns.unpack(
                                plane, first, step, moved, rows.uniform, column + k, packed.bytes, at, bytesEach)
                        : Columns.pack(
                                plane, first, step, moved, rows.uniform, column + k, packed.bytes, at, bytesEach);
            }
            for (int i = moved; i < inPlane; i++) {
                moveInRow(next + i * step, column, width, packed, index + (done + i) * bytesEach, writing);
            }
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        moveRuns(Run.SINGLE[type.ordinal()], address, stride, count, out, index, false);
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        moveRuns(Run.SINGLE[type.ordinal()], address, stride, count, in, index, true);
    }

    /** Copies whole values to other data, or from it, row by row. So a copy between arrays passes through no other memory. */
    void copy(long address, Data other, long otherAt, long bytes, Staging staging, boolean writing) {
        int shift = element.shift;
        long first = address >> shift;
        long count = bytes >> shift;
        int row = count == 0 ? 0 : rows.indexOf(first);
        for (long done = 0; done < count; row++) {
            int column = (int) (first + done - rows.start(row));
            int step = (int) Math.min(count - done, rows.length(row) - column);
            Data part = new ArrayData(array.row(row), element, column, step);
            if (writing) {
                other.copyTo(otherAt + (done << shift), part, 0, part.bytes(), staging);
            } else {
                part.copyTo(0, other, otherAt + (done << shift), part.bytes(), staging);
            }
            done += step;
        }
    }
}
