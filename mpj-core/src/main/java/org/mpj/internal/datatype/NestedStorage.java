package org.mpj.internal.datatype;

import org.jspecify.annotations.Nullable;

/** The rows of a {@link NestedArray}, end to end. */
final class NestedStorage extends Storage {
    private final NestedArray array;
    private final ArrayLengths rows;

    /** Null if the array is ragged or empty. */
    private final @Nullable NestedBox whole;

    NestedStorage(NestedArray array) {
        super(array.element, array.outer);
        this.array = array;
        this.rows = array.rows;
        this.whole = array.shape.length == 0 || array.values() == 0 ? null : new NestedBox(array, 0, array.shape);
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
        if (whole != null) {
            whole.move(first, count, packed, index, writing);
            return;
        }
        int row = count == 0 ? 0 : rows.indexOf(first);
        for (int done = 0, step; done < count; done += step, row++) {
            int column = (int) (first + done - rows.start(row));
            step = Math.min(count - done, rows.length(row) - column);
            if (writing) {
                packed.get(index + (done << shift), element, array.row(row), column, step);
            } else {
                packed.put(index + (done << shift), element, array.row(row), column, step);
            }
        }
    }

    @Override
    protected void readSpaced(Primitive type, long address, long stride, int count, WireBuffer out, int index) {
        for (int i = 0; i < count; i++) {
            moveRun(address + i * stride, out, index + i * type.bytes(), type.bytes(), false);
        }
    }

    @Override
    protected void writeSpaced(Primitive type, long address, long stride, int count, WireBuffer in, int index) {
        for (int i = 0; i < count; i++) {
            moveRun(address + i * stride, in, index + i * type.bytes(), type.bytes(), true);
        }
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
