package org.mpj.net;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.function.IntConsumer;

/** A selector for a thread that is not a rank's. A rank's engine has its own. */
public final class SelectorLoop implements ChannelRegistry, Closeable {
    /** How late a deadline may be noticed. */
    private static final int TICK_MILLIS = 100;

    private final Selector selector = Selector.open();

    public SelectorLoop() throws IOException {}

    @Override
    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        return channel.register(selector, interestOps, handler);
    }

    /** Waits for a short time at most, and runs the handlers of the channels that are ready. */
    public void runOnce() throws IOException {
        selector.select(SelectorLoop::dispatch, TICK_MILLIS);
    }

    private static void dispatch(SelectionKey key) {
        if (key.isValid()) { // an earlier handler may have closed its channel
            ((IntConsumer) key.attachment()).accept(key.readyOps());
        }
    }

    /** Ends the wait in {@link #runOnce}. Safe from any thread. */
    public void wakeUp() {
        selector.wakeup();
    }

    @Override
    public void close() {
        Sockets.close(selector);
    }
}
