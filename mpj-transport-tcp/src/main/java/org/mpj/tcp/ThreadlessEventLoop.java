package org.mpj.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;
import org.mpj.internal.io.netty.channel.IoEventLoop;
import org.mpj.internal.io.netty.channel.IoHandle;
import org.mpj.internal.io.netty.channel.IoHandler;
import org.mpj.internal.io.netty.channel.IoOps;
import org.mpj.internal.io.netty.channel.IoRegistration;
import org.mpj.internal.io.netty.channel.SingleThreadEventLoop;
import org.mpj.internal.io.netty.channel.nio.NioIoEvent;
import org.mpj.internal.io.netty.channel.nio.NioIoHandle;
import org.mpj.internal.io.netty.channel.nio.NioIoHandler;
import org.mpj.internal.io.netty.channel.nio.NioIoOps;
import org.mpj.internal.io.netty.util.concurrent.Future;
import org.mpj.spi.Endpoint;

/**
 * An event loop with no thread: to be "in" it is to hold the progress lock. Handing a message to another thread costs
 * over ten times what sending it does. Netty's own {@code ManualIoEventLoop} is tied to one thread for good, and has a
 * selector of its own; this one's channels join the selector that the rank sleeps on.
 */
@SuppressWarnings("deprecation") // Netty 4.2 still registers channels the way that it deprecates
final class ThreadlessEventLoop extends SingleThreadEventLoop implements IoEventLoop {
    private static final Ready READABLE = new Ready(NioIoOps.READ);

    final BufferPool buffers = new BufferPool();

    private final Endpoint endpoint;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();

    ThreadlessEventLoop(Endpoint endpoint) {
        super(null, (Executor) Runnable::run, false);
        this.endpoint = endpoint;
    }

    @Override
    protected void run() {
        throw new IllegalStateException("this event loop has no thread");
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return thread == Thread.currentThread() && endpoint.holdsProgressLock();
    }

    @Override
    public void execute(Runnable task) {
        if (!inEventLoop()) {
            throw new IllegalStateException("a channel was used without the progress lock");
        }
        tasks.add(task);
    }

    @Override
    public boolean hasTasks() {
        return !tasks.isEmpty();
    }

    /** Runs the tasks that are waiting now, and returns their number. */
    int runTasks() {
        int count = tasks.size();
        for (int i = 0; i < count; i++) {
            tasks.remove().run();
        }
        return count;
    }

    @Override
    public Future<IoRegistration> register(IoHandle handle) {
        try {
            return newSucceededFuture(new Registration((NioIoHandle) handle));
        } catch (IOException e) {
            return newFailedFuture(e);
        }
    }

    @Override
    public IoEventLoop next() {
        return this;
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return NioIoHandle.class.isAssignableFrom(handleType);
    }

    @Override
    public boolean isIoType(Class<? extends IoHandler> handlerType) {
        return handlerType == NioIoHandler.class;
    }

    private final class Registration implements IoRegistration {
        private final SelectionKey key;

        Registration(NioIoHandle handle) throws IOException {
            key = endpoint.register(
                    handle.selectableChannel(),
                    0,
                    readyOps -> handle.handle(
                            this, readyOps == SelectionKey.OP_READ ? READABLE : new Ready(NioIoOps.valueOf(readyOps))));
        }

        /** Netty's NIO channels take this to be their selection key. */
        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        public <T> T attachment() {
            return (T) key;
        }

        @Override
        public long submit(IoOps ops) {
            return key.isValid() ? key.interestOps(((NioIoOps) ops).value()).interestOps() : -1;
        }

        @Override
        public boolean isValid() {
            return key.isValid();
        }

        @Override
        public boolean cancel() {
            boolean wasValid = key.isValid();
            key.cancel();
            return wasValid;
        }
    }

    private record Ready(NioIoOps ops) implements NioIoEvent {}
}
