package org.mpj.spi;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One process's end of a network. Every method is called under the progress lock, and none may block.
 *
 * <p>A transport reports to its {@link Endpoint} and its {@link Link.Receiver}s only from within {@link #poll()} or
 * the handler of a {@linkplain Endpoint#register registered} channel, never from a call that sends or connects.
 */
public interface Transport {
    /** The length of a {@link #sharedMemory()}. */
    int SHARED_BYTES = 20 << 10;

    /**
     * What a peer needs to connect to this process, which it may do as soon as this returns. It travels in this
     * process's {@link Contact}. Asked again when the process meets another job; earlier answers stay valid.
     *
     * @param multiHost whether a peer may be on another machine
     */
    byte[] address(boolean multiHost) throws IOException;

    /** Whether this transport can serve a peer that also has it. The answer must be the same on both sides. */
    default boolean reaches(Contact peer) {
        return true;
    }

    /**
     * Starts to connect; called at most once for a peer. The outcome is one call of {@link Endpoint#linked} or of
     * {@link Endpoint#unreachable}. The peer may be connecting at the same moment, and both must end up on one link.
     */
    void connect(Contact peer);

    /**
     * Does a bounded amount of work: delivers frames, advances connections, checks deadlines.
     *
     * @return how many things happened; 0 lets the caller idle
     */
    int poll();

    /**
     * The last look before the caller sleeps. From this call on, whatever would give {@link #poll()} work must make a
     * registered channel ready or call {@link Endpoint#wakeUp()}. Deadlines need neither, since no sleep is longer than
     * a quarter of a second. It must not call {@link Endpoint#select()}, which would swallow a wake-up.
     *
     * @return false if there is work already
     */
    boolean readyToSleep();

    /** Drops every link at once, and frees all resources. */
    void close();

    /** Memory that only this process writes, and that its peers read through {@link Link#sharedMemory()}. It starts as zeros. Null if the transport has none. */
    default @Nullable ByteBuffer sharedMemory() {
        return null;
    }

    /** Null if the transport has none. Windows then use messages. */
    default @Nullable SharedRegions sharedRegions() {
        return null;
    }
}
