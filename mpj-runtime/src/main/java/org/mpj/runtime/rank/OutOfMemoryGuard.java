package org.mpj.runtime.rank;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Lets a rank report its failure and end although its heap is full. All that this needs is made beforehand. */
final class OutOfMemoryGuard {
    private static final int RESERVE_BYTES = 1 << 20;

    private final Runtime runtime = Runtime.getRuntime();
    private final FileOutputStream standardError = new FileOutputStream(FileDescriptor.err);
    private final byte[] message;

    @SuppressWarnings("unused") // it only takes up room
    private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    OutOfMemoryGuard(String rank) {
        // Naming the class also loads it, which a handler of that error could not do later.
        message = ("rank " + rank + " threw " + OutOfMemoryError.class.getName()
                        + ", and its heap is too full for a stack trace\n")
                .getBytes(UTF_8);
    }

    /** Frees room for a report. Another thread may take it first. */
    void releaseReserve() {
        reserve = null;
    }

    /** Ends this JVM with no allocation, and so with no shutdown hook. */
    void halt(boolean sayWhy) {
        try {
            if (sayWhy) {
                standardError.write(message);
            }
        } catch (IOException e) {
            // The exit code still tells of the failure.
        } finally {
            runtime.halt(1);
        }
    }
}
