package org.mpj.internal.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ConcurrentModificationException;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes whole messages of one schema. The public package extends it to implement {@code Codec}.
 *
 * <p>A record of primitives alone has messages of one length, which need no {@link Output} or {@link Input}. All other cases are
 * in methods of their own, so that the compiler can inline this one into its caller.
 */
public abstract class SchemaCodec<T> {
    static final int HEADER_BYTES = Long.BYTES;

    public final Schema schema;

    private final long fingerprint;
    private final Class<?> type;
    private final @Nullable RecordSerializer flat;

    protected SchemaCodec(Schema schema) {
        this.schema = schema;
        this.fingerprint = schema.fingerprint;
        this.type = schema.root.type;
        this.flat = schema.root instanceof RecordSerializer record && record.references.length == 0 ? record : null;
    }

    public final byte[] encode(@Nullable T value) throws IOException {
        RecordSerializer record = flat;
        if (record == null || value == null || value.getClass() != type) {
            return encodeAny(value);
        }
        byte[] bytes = record.access.toMessage(value);
        LittleEndian.putLong(bytes, 0, fingerprint);
        return bytes;
    }

    private byte[] encodeAny(@Nullable T value) throws IOException {
        Output out = new Output();
        int at = out.advance(HEADER_BYTES);
        LittleEndian.putLong(out.bytes(), at, value == null ? ~fingerprint : fingerprint);
        if (value != null) {
            try {
                schema.root.writeValue(out, schema.root.checked(value));
            } catch (ConcurrentModificationException e) {
                throw new IOException("a collection changed while it was being encoded", e);
            }
        }
        return out.toArray();
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // null is a value like any other
    public final T decode(ByteBuffer buffer) throws IOException {
        int length = buffer.remaining();
        if (!buffer.hasArray()) {
            return (T) decodeAny(copy(buffer), 0, length);
        }
        byte[] bytes = buffer.array();
        int start = buffer.arrayOffset() + buffer.position();
        RecordSerializer record = flat;
        if (record == null
                || length != HEADER_BYTES + record.primitiveBytes
                || LittleEndian.getLong(bytes, start) != fingerprint) {
            return (T) decodeAny(bytes, start, length);
        }
        return (T) record.construct(bytes, start + HEADER_BYTES, RecordSerializer.NO_REFERENCES);
    }

    private @Nullable Object decodeAny(byte[] bytes, int start, int length) throws IOException {
        if (length < HEADER_BYTES) {
            throw new SchemaMismatchException(schema);
        }
        long header = LittleEndian.getLong(bytes, start);
        if (header != fingerprint && header != ~fingerprint) {
            throw new SchemaMismatchException(schema);
        }
        Input in = new Input(bytes, start + HEADER_BYTES, start + length);
        Object value = header == fingerprint ? schema.root.readValue(in) : null;
        in.checkAtEnd();
        return value;
    }

    private static byte[] copy(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
