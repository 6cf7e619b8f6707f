package org.mpj.internal.engine;

import java.nio.ByteBuffer;

/** Where the bytes of one incoming message go, in order. */
interface Sink {
    /** How many bytes are still to come. */
    long missing();

    void put(ByteBuffer in, int index, int bytes);

    /** The rest will never come. */
    void fail(Fault fault);
}
