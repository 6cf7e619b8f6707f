package org.mpj.internal.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The elements of a list, as the bytes that another codec makes of them. */
final class CustomSerializer<T> extends Serializer {
    private final Encoder<T> encoder;
    private final Decoder<T> decoder;

    CustomSerializer(Encoder<T> encoder, Decoder<T> decoder) {
        super(Object.class);
        this.encoder = encoder;
        this.decoder = decoder;
    }

    @Override
    @SuppressWarnings("unchecked")
    void writeValue(Output out, Object value) throws IOException {
        out.writeBytes(requireNonNull(encoder.encode((T) value), "the element codec's result"));
    }

    /** The codec may keep its buffer, so it gets a copy, which holds no other element's bytes in memory. */
    @Override
    @Nullable
    Object readValue(Input in) throws IOException {
        int length = in.readVarint();
        int at = in.advance(length);
        return decoder.decode(ByteBuffer.wrap(Arrays.copyOfRange(in.bytes, at, at + length)));
    }
}
