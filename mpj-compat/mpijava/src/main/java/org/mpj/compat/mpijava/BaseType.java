package org.mpj.compat.mpijava;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/** The kinds of array element. Objects are laid out as ints are, so that a layout can pick their indices. */
public enum BaseType {
    NONE(-1, org.mpj.Datatype.BYTE),
    BYTE(1, org.mpj.Datatype.BYTE),
    CHAR(2, org.mpj.Datatype.CHAR),
    SHORT(3, org.mpj.Datatype.SHORT),
    BOOLEAN(4, org.mpj.Datatype.BOOLEAN),
    INT(5, org.mpj.Datatype.INT),
    LONG(6, org.mpj.Datatype.LONG),
    FLOAT(7, org.mpj.Datatype.FLOAT),
    DOUBLE(8, org.mpj.Datatype.DOUBLE),
    PACKED(9, org.mpj.Datatype.BYTE),
    OBJECT(12, org.mpj.Datatype.INT);

    /** MPJ Express's number for it. */
    public final int code;

    public final int bytes;

    @SuppressWarnings("ImmutableEnumChecker") // it is immutable
    final org.mpj.Datatype<Object> type;

    @SuppressWarnings("unchecked")
    BaseType(int code, org.mpj.Datatype<?> type) {
        this.code = code;
        this.type = (org.mpj.Datatype<Object>) type;
        this.bytes = (int) type.sizeBytes();
    }

    /** A view of a whole array of this kind. */
    Buf<?> view(Object array) {
        Buf<?> all = switch (this) {
            case BYTE, PACKED, NONE ->
                array instanceof byte[] a
                        ? Buf.of(a)
                        : array instanceof ByteBuffer b
                                ? Buf.of(
                                        b.position() == 0 && b.limit() == b.capacity()
                                                ? b
                                                : b.duplicate().clear())
                                : null;
            case CHAR -> array instanceof char[] a ? Buf.of(a) : null;
            case SHORT -> array instanceof short[] a ? Buf.of(a) : null;
            case BOOLEAN -> array instanceof boolean[] a ? Buf.of(a) : null;
            case INT -> array instanceof int[] a ? Buf.of(a) : null;
            case LONG -> array instanceof long[] a ? Buf.of(a) : null;
            case FLOAT -> array instanceof float[] a ? Buf.of(a) : null;
            case DOUBLE -> array instanceof double[] a ? Buf.of(a) : null;
            case OBJECT -> null;
        };
        if (all == null) {
            throw misfit(array);
        }
        return all;
    }

    IllegalArgumentException misfit(@Nullable Object buffer) {
        return new IllegalArgumentException("the datatype is of MPI." + this + ", but the buffer is "
                + (buffer == null ? "null" : "of the type " + buffer.getClass().getSimpleName())
                + (buffer instanceof Object[] ? ", which takes MPI.OBJECT" : ""));
    }
}
