package org.mpj.internal.datatype;

import java.nio.ByteBuffer;

/**
 * The loops that move one column of a nested array, as the side of a halo is. They take {@code count} rows of a plane, from
 * {@code first} on. The packed values lie {@code spacing} bytes apart.
 *
 * <p>Each returns the number of rows that it has moved. It stops before a row that does not have this {@code length}, and moves none
 * of a type narrower than {@code int}. The caller takes those rows one by one.
 */
final class Columns {
    private Columns() {}

    static int pack(
            Object[] plane, int first, int count, int length, int column, ByteBuffer out, int index, int spacing) {
        int i = 0;
        if (plane instanceof double[][] rows) {
            for (; i < count; i++) {
                double[] row = rows[first + i];
                if (row == null || row.length != length) break;
                out.putDouble(index + i * spacing, row[column]);
            }
        } else if (plane instanceof float[][] rows) {
            for (; i < count; i++) {
                float[] row = rows[first + i];
                if (row == null || row.length != length) break;
                out.putFloat(index + i * spacing, row[column]);
            }
        } else if (plane instanceof int[][] rows) {
            for (; i < count; i++) {
                int[] row = rows[first + i];
                if (row == null || row.length != length) break;
                out.putInt(index + i * spacing, row[column]);
            }
        } else if (plane instanceof long[][] rows) {
            for (; i < count; i++) {
                long[] row = rows[first + i];
                if (row == null || row.length != length) break;
                out.putLong(index + i * spacing, row[column]);
            }
        }
        return i;
    }

    static int unpack(
            Object[] plane, int first, int count, int length, int column, ByteBuffer in, int index, int spacing) {
        int i = 0;
        if (plane instanceof double[][] rows) {
            for (; i < count; i++) {
                double[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[column] = in.getDouble(index + i * spacing);
            }
        } else if (plane instanceof float[][] rows) {
            for (; i < count; i++) {
                float[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[column] = in.getFloat(index + i * spacing);
            }
        } else if (plane instanceof int[][] rows) {
            for (; i < count; i++) {
                int[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[column] = in.getInt(index + i * spacing);
            }
        } else if (plane instanceof long[][] rows) {
            for (; i < count; i++) {
                long[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[column] = in.getLong(index + i * spacing);
            }
        }
        return i;
    }

    static int copy(Object[] plane, int first, int count, int length, int fromColumn, int toColumn) {
        int i = 0;
        if (plane instanceof double[][] rows) {
            for (; i < count; i++) {
                double[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[toColumn] = row[fromColumn];
            }
        } else if (plane instanceof float[][] rows) {
            for (; i < count; i++) {
                float[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[toColumn] = row[fromColumn];
            }
        } else if (plane instanceof int[][] rows) {
            for (; i < count; i++) {
                int[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[toColumn] = row[fromColumn];
            }
        } else if (plane instanceof long[][] rows) {
            for (; i < count; i++) {
                long[] row = rows[first + i];
                if (row == null || row.length != length) break;
                row[toColumn] = row[fromColumn];
            }
        }
        return i;
    }
}
