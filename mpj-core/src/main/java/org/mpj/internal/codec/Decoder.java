package org.mpj.internal.codec;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The decoding half of a {@code Codec}, for the packages below the public one. */
public interface Decoder<T> {
    T decode(ByteBuffer bytes) throws IOException;
}
