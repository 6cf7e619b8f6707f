package org.mpj;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.codec.Schema;
import org.mpj.internal.codec.SchemaCodec;
import org.mpj.internal.objects.Serialization;

/**
 * Turns objects into bytes and back, for an {@link ObjectCommunicator}. It runs on the thread that sends or asks for the
 * value, and must be safe from several if the program uses several.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
    /** The bytes of a value. The library keeps the array for a while and does not change it, so a codec must not use it again. */
    byte[] encode(T value) throws IOException;

    /** The value in the bytes from the buffer's position to its limit. The buffer is the codec's to keep. */
    T decode(ByteBuffer bytes) throws IOException;

    /**
     * A record, an enum, a sealed interface, a string, a box or an array, with no annotation and no {@code Serializable}. The
     * codec is safe from several threads. A second call for the same class only looks it up.
     *
     * <p><b>Types.</b> A component may have any of those types, or be a primitive, a {@code List}, a {@code Set}, a {@code Map},
     * an {@code Optional}, an {@code OptionalInt}, an {@code OptionalLong} or an {@code OptionalDouble}. A sealed interface may
     * permit records, enums and sealed interfaces. Types may be private, local or recursive. A generic type needs its arguments
     * from its use, as in a component {@code Pair<String, Integer>}; a wildcard or a missing argument stands for its upper
     * bound. A named module must open a record's package to {@code org.mpj.core}. A record may have 252 components, if a long or
     * a double counts as two.
     *
     * <p><b>Values.</b> Any reference may be null, and so may the whole value. Every bit of a number and every {@code char} of a
     * string comes back. Collections come back mutable and in their iteration order, as an {@code ArrayList}, a {@code
     * LinkedHashSet} or a {@code LinkedHashMap}; a component may also be declared as one of those, a {@code HashSet} or a {@code
     * HashMap}. A comparator is not sent. An object that occurs twice comes back as two.
     *
     * <p><b>Encoding</b> reads a record's fields, and calls no accessor. It throws an {@link IOException} if records, collections,
     * optionals and arrays of objects nest more than 1,000 deep, as in a value that contains itself, where a map's key counts as 60; if it finds that a collection
     * has changed meanwhile; if an element is not of its declared type; or if the bytes exceed 2 GiB.
     *
     * <p><b>Decoding</b> makes only the declared types, and each record with its canonical constructor. It throws an {@link
     * IOException} if a constructor throws an exception, if a set or a map has two equal keys, if the nesting exceeds the same
     * limit, or if bytes are missing or left over. It refuses a false length before it allocates, so memory stays in proportion
     * to the bytes. A set or a map takes the time that its keys' {@code hashCode} and {@code equals} need.
     *
     * <p><b>Ranks that disagree.</b> The bytes start with a 64-bit fingerprint of the type. It covers the names, types and order
     * of components, the names and order of enum constants, the permitted types, and each type's simple name, but not its package
     * or enclosing class. With any other bytes, an {@link ObjectCommunicator} throws a {@link TypeMismatchException}. The format
     * may change with the library's version, so it is not meant for files.
     *
     * @throws IllegalArgumentException if a type is not supported, with its path, as in {@code Order.lines[].price}
     */
    static <T> Codec<T> of(Class<T> type) {
        return withSchema(Schema.of(requireNonNull(type, "type")));
    }

    /**
     * Lists of what a codec encodes. A list comes back as a mutable {@code ArrayList}. It and its elements may be null, which the
     * element codec never sees.
     *
     * <p>If the element codec is from {@link #of}, or a list of such, ranks whose types differ get a {@link
     * TypeMismatchException}, also for an empty list. Any other codec has to check its elements itself.
     */
    static <T> Codec<List<T>> listOf(Codec<T> element) {
        requireNonNull(element, "element");
        return withSchema(
                element instanceof SchemaCodec<?> typed
                        ? typed.schema.list()
                        : Schema.<T>listOf(element::encode, element::decode));
    }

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

    private static <T> Codec<T> withSchema(Schema described) {
        final class Typed extends SchemaCodec<T> implements Codec<T> {
            Typed() {
                super(described);
            }
        }
        return new Typed();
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
