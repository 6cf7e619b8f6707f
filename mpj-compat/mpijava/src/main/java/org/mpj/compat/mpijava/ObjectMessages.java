package org.mpj.compat.mpijava;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.internal.profile.Profiler;

/**
 * A message of objects. It is their serialized array, and then a {@code short} of padding for each: so a probe, which
 * learns the bytes and the values of a message, can tell how many objects there are.
 */
public final class ObjectMessages {
    public static final Codec<Object[]> CODEC = Codec.serializable(Object[].class);

    private ObjectMessages() {}

    public static Buf<?> encode(Object[] objects) {
        try {
            long begun = Profiler.beginEncoding();
            byte[] serialized = CODEC.encode(objects);
            Profiler.endEncoding(begun);
            return Buf.of(Arrays.copyOf(serialized, Math.addExact(serialized.length, Short.BYTES * objects.length)))
                    .asOne(org.mpj.Datatype.struct(
                            new int[] {serialized.length, objects.length},
                            new int[] {0, serialized.length},
                            org.mpj.Datatype.BYTE,
                            org.mpj.Datatype.SHORT));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot serialize the objects: " + e, e);
        }
    }

    public static Object[] decode(ByteBuffer message) {
        try {
            long begun = Profiler.beginEncoding();
            Object[] objects = CODEC.decode(message);
            Profiler.endEncoding(begun);
            return objects;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot deserialize the objects: " + e, e);
        }
    }

    /**
     * The number of objects in a message, or else of its values. Only a message of objects averages between one and two bytes a
     * value, since it mixes bytes and shorts.
     */
    public static long values(org.mpj.Status status) {
        long excess = status.bytes() - status.elements();
        return excess > 0 && excess < status.elements() ? excess : status.elements();
    }

    /** The number of objects in a message that holds such. */
    public static long objects(org.mpj.Status status) {
        return status.bytes() - status.elements();
    }
}
