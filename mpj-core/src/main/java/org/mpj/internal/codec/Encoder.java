package org.mpj.internal.codec;

import java.io.IOException;

/** A codec's way from objects to bytes, for the packages below the public one. */
public interface Encoder<T> {
    byte[] encode(T value) throws IOException;
}
