package org.mpj.internal.job;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;

/** The listening end of a port. Safe from any thread. */
public interface ListeningPort {
    String name();

    /** Waits for a caller, and throws {@link SocketTimeoutException} if none comes. */
    Channel accept(Duration limit) throws IOException;

    void close();
}
