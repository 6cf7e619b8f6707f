package org.mpj.internal.codec;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A codec's way from bytes to objects, for the packages below the public one. */
public interface Decoder<T> {
    T decode(ByteBuffer bytes) throws IOException;
}
