package org.mpj.internal.datatype;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** What the seven kinds of NIO buffer have in common, but no common method for. */
final class Nio {
    private Nio() {}

    /** A byte buffer from {@code index} on, as values in that buffer's byte order. */
    static Buffer view(Primitive type, ByteBuffer buffer, int index) {
        ByteBuffer part = buffer.duplicate().clear().position(index).slice().order(buffer.order());
        return switch (type) {
            case BYTE, BOOLEAN -> part;
            case CHAR -> part.asCharBuffer();
            case SHORT -> part.asShortBuffer();
            case INT -> part.asIntBuffer();
            case LONG -> part.asLongBuffer();
            case FLOAT -> part.asFloatBuffer();
            case DOUBLE -> part.asDoubleBuffer();
        };
    }

    /** Where a buffer starts. Its position is 0. */
    static Location locationOf(Buffer whole, Primitive element) {
        if (whole.isDirect()) {
            return DirectBuffers.locationOf(whole);
        }
        return whole.hasArray()
                ? new Location(whole.array(), (long) whole.arrayOffset() << element.shift)
                : Location.HIDDEN_ARRAY;
    }

    /** A bulk copy, which swaps bytes if the orders differ. */
    static void copy(Primitive type, Buffer from, int fromIndex, Buffer to, int toIndex, int count) {
        switch (type) {
            case BYTE, BOOLEAN -> ((ByteBuffer) to).put(toIndex, (ByteBuffer) from, fromIndex, count);
            case CHAR -> ((CharBuffer) to).put(toIndex, (CharBuffer) from, fromIndex, count);
            case SHORT -> ((ShortBuffer) to).put(toIndex, (ShortBuffer) from, fromIndex, count);
            case INT -> ((IntBuffer) to).put(toIndex, (IntBuffer) from, fromIndex, count);
            case LONG -> ((LongBuffer) to).put(toIndex, (LongBuffer) from, fromIndex, count);
            case FLOAT -> ((FloatBuffer) to).put(toIndex, (FloatBuffer) from, fromIndex, count);
            case DOUBLE -> ((DoubleBuffer) to).put(toIndex, (DoubleBuffer) from, fromIndex, count);
        }
    }

    /** Copies one value between two byte buffers, each in its own byte order. */
    static void copyValue(Primitive type, ByteBuffer from, int fromIndex, ByteBuffer to, int toIndex) {
        switch (type) {
            case BYTE, BOOLEAN -> to.put(toIndex, from.get(fromIndex));
            case CHAR, SHORT -> to.putShort(toIndex, from.getShort(fromIndex));
            case INT, FLOAT -> to.putInt(toIndex, from.getInt(fromIndex));
            case LONG, DOUBLE -> to.putLong(toIndex, from.getLong(fromIndex));
        }
    }
}
