package org.mpj;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.nio.ByteBuffer;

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
        return new Codecs.Utf8();
    }

    /** Byte arrays, as they are. */
    static Codec<byte[]> bytes() {
        return new Codecs.Bytes();
    }

    /** Java serialization, with the JVM's own filter if it has one. A value of another type is refused on arrival. */
    static <T> Codec<T> serializable(Class<T> type) {
        return new Codecs.Serialized<>(requireNonNull(type, "type"), null);
    }

    /** Java serialization, admitting what the filter does. This form serves generic types such as {@code List<String>}. */
    static <T> Codec<T> serializable(ObjectInputFilter filter) {
        return new Codecs.Serialized<>(Object.class, requireNonNull(filter, "filter"));
    }
}
