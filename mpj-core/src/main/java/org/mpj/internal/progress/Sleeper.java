package org.mpj.internal.progress;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a rank sleeps, whatever its transports: a selector if any of them has channels, else a park.
 *
 * <p>The sleeper calls {@link #announce()}, looks for work once more, and then sleeps. A waker publishes its work and
 * then calls {@link #wakeUp()}. Both sides write and then read volatile state, so one of them sees the other.
 */
public final class Sleeper {
    private final Consumer<SelectionKey> dispatch = Sleeper::dispatch;
    private volatile @Nullable Selector selector;
    private volatile @Nullable Thread sleeping;

    public SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException {
        Selector current = selector;
        if (current == null) {
            current = Selector.open();
            selector = current;
        }
        return channel.register(current, interestOps, handler);
    }

    public int selectNow() {
        Selector current = selector;
        try {
            return current == null ? 0 : current.selectNow(dispatch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void announce() {
        sleeping = Thread.currentThread();
    }

    /** Sleeps until woken or interrupted, or for about this long. Returns how many channels' handlers ran. */
    int sleep(long nanos) {
        Selector current = selector;
        try {
            if (current == null) {
                LockSupport.parkNanos(this, nanos);
                return 0;
            }
            return current.select(dispatch, Math.max(1, TimeUnit.NANOSECONDS.toMillis(nanos)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void retract() {
        sleeping = null;
    }

    /** Safe from any thread. */
    public void wakeUp() {
        Thread thread = sleeping;
        if (thread != null) {
            Selector current = selector;
            if (current == null) {
                LockSupport.unpark(thread);
            } else {
                current.wakeup();
            }
        }
    }

    void close() {
        Selector current = selector;
        selector = null;
        try {
            if (current != null) {
                current.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void dispatch(SelectionKey key) {
        if (key.isValid()) { // an earlier handler may have closed its channel
            ((IntConsumer) key.attachment()).accept(key.readyOps());
        }
    }
}
