package org.mpj.internal.job;

import java.io.IOException;
import org.mpj.spi.Secret;

/** How the leaders of two groups talk while they make an intercommunicator. */
public interface Channel extends AutoCloseable {
    /** Both leaders call it. Each gets what the other gave. */
    byte[] exchange(byte[] mine) throws IOException;

    /** True for exactly one of the two. */
    boolean isFirst();

    /** A secret that both leaders know, and that an eavesdropper does not. */
    Secret seal();

    /** Whether the other leader is on another machine. */
    boolean isRemote();

    @Override
    void close();
}
