package org.mpj;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.objects.Serialization;

/**
 * Turns objects into bytes and back, for an {@link ObjectCommunicator}. It runs on the thread that sends or asks for the
 * value, and must be safe from several if the program uses several.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
    /** The bytes of a value. The library does not change them. */
    byte[] encode(T value) throws IOException;

    /** The value in the bytes from the buffer's position to its limit. The buffer is the codec's to keep. */
    T decode(ByteBuffer bytes) throws IOException;

    /** Strings, in UTF-8. One that is not valid Unicode is refused. */
    static Codec<String> utf8() {
        return new Codec<>() {
            @Override
            public byte[] encode(String value) throws IOException {
                return remaining(UTF_8.newEncoder().encode(CharBuffer.wrap(value)));
            }

            @Override
            public String decode(ByteBuffer bytes) throws IOException {
                return UTF_8.newDecoder().decode(bytes).toString();
            }
        };
    }

    /** Byte arrays, as they are. */
    static Codec<byte[]> bytes() {
        return new Codec<>() {
            @Override
            public byte[] encode(byte[] value) {
                return value.clone();
            }

            @Override
            public byte[] decode(ByteBuffer bytes) {
                return remaining(bytes);
            }
        };
    }

    /** Java serialization, with the JVM's own filter if it has one. A value of another type is refused on arrival. */
    static <T> Codec<T> serializable(Class<T> type) {
        return serialized(requireNonNull(type, "type"), null);
    }

    /** Java serialization, admitting what the filter does. This form serves generic types such as {@code List<String>}. */
    static <T> Codec<T> serializable(ObjectInputFilter filter) {
        return serialized(Object.class, requireNonNull(filter, "filter"));
    }

    private static <T> Codec<T> serialized(Class<?> type, @Nullable ObjectInputFilter filter) {
        return new Codec<>() {
            @Override
            public byte[] encode(T value) throws IOException {
                return Serialization.encode(value);
            }

            @Override
            @SuppressWarnings("unchecked")
            public T decode(ByteBuffer bytes) throws IOException {
                return (T) Serialization.decode(remaining(bytes), type, filter);
            }
        };
    }

    private static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }
}
