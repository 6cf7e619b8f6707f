package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Shape;

/**
 * What a checkpoint records of one buffer, so as to restore it only into its like. The text is part of the stored format.
 *
 * @param text the basic types of an item and the shape, as in {@code double[10][20]} or {@code {int,double}[5]}
 */
record BufferShape(String text, long bytes) {
    /** Of an item with mixed types, so many values are named. */
    private static final int MOST_VALUES = 64;

    static BufferShape of(Buf<?> buffer) {
        Shape shape = Handles.shape(buffer);
        StringBuilder text = new StringBuilder(types(buffer));
        for (int axis = 0; axis < shape.axes(); axis++) {
            text.append('[').append(shape.size(axis)).append(']');
        }
        if (shape.axes() == 0) {
            text.append('[').append(buffer.count()).append("] in rows ").append(checksum(shape.raggedLengths()));
        }
        return new BufferShape(text.toString(), buffer.sizeBytes());
    }

    private static String checksum(IntStream lengths) {
        CRC32C checksum = new CRC32C();
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES);
        lengths.forEachOrdered(length -> checksum.update(bytes.putInt(0, length).array()));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    private static String types(Buf<?> buffer) {
        Layout item = Handles.data(buffer).item();
        if (item.uniformType() != null) {
            return String.valueOf(item.uniformType());
        }
        StringJoiner types = new StringJoiner(",", "{", "}");
        long at = 0;
        for (int values = 0; at < item.size() && values < MOST_VALUES; values++) {
            Primitive type = typeAt(item, at);
            types.add(type.toString());
            at += type.bytes();
        }
        return types.toString();
    }

    /** The type of the value that starts at a byte of the packed item. */
    private static Primitive typeAt(Layout item, long at) {
        int bytes = Long.BYTES;
        while (at + bytes > item.size() || item.startOfValue(at + bytes - 1) != at) {
            bytes /= 2;
        }
        return requireNonNull(item.slice(at, bytes).uniformType());
    }

    @Override
    public String toString() {
        return text + " (" + bytes + " bytes)";
    }
}
