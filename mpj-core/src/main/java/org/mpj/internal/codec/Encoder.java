package org.mpj.internal.codec;

import java.io.IOException;

/** The encoding half of a {@code Codec}, for the packages below the public one. */
public interface Encoder<T> {
    byte[] encode(T value) throws IOException;
}
