package org.mpj.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.io.netty.channel.AbstractEventLoop;
import org.mpj.internal.io.netty.channel.Channel;
import org.mpj.internal.io.netty.channel.ChannelFuture;
import org.mpj.internal.io.netty.channel.ChannelPromise;
import org.mpj.internal.io.netty.channel.DefaultChannelPromise;
import org.mpj.internal.io.netty.channel.IoEventLoop;
import org.mpj.internal.io.netty.channel.IoHandle;
import org.mpj.internal.io.netty.channel.IoHandler;
import org.mpj.internal.io.netty.channel.IoOps;
import org.mpj.internal.io.netty.channel.IoRegistration;
import org.mpj.internal.io.netty.channel.nio.NioIoEvent;
import org.mpj.internal.io.netty.channel.nio.NioIoHandle;
import org.mpj.internal.io.netty.channel.nio.NioIoHandler;
import org.mpj.internal.io.netty.channel.nio.NioIoOps;
import org.mpj.internal.io.netty.util.concurrent.Future;
import org.mpj.internal.io.netty.util.concurrent.Promise;
import org.mpj.spi.Endpoint;

/**
 * An event loop with no thread: to be "in" it is to hold the progress lock. Handing a message to another thread costs
 * over ten times what sending it does. Netty's own {@code ManualIoEventLoop} is tied to one thread for good, and has a
 * selector of its own; this one's channels join the selector that the rank sleeps on.
 */
@SuppressWarnings({"deprecation", "InlineMeSuggester"}) // Netty 4.2 still registers channels the way that it deprecates
final class CallerEventLoop extends AbstractEventLoop implements IoEventLoop {
    private static final Ready READABLE = new Ready(NioIoOps.READ);

    final BufferPool buffers = new BufferPool();

    private final Endpoint endpoint;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final Promise<@Nullable Void> termination = newPromise();

    CallerEventLoop(Endpoint endpoint) {
        this.endpoint = endpoint;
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

    boolean hasTasks() {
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

    void terminate() {
        tasks.clear();
        termination.trySuccess(null);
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
    public ChannelFuture register(Channel channel) {
        return register(new DefaultChannelPromise(channel, this));
    }

    @Override
    public ChannelFuture register(ChannelPromise promise) {
        promise.channel().unsafe().register(this, promise);
        return promise;
    }

    @Override
    @Deprecated
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        return register(promise);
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

    @Override
    public Future<?> terminationFuture() {
        return termination;
    }

    @Override
    public boolean isShuttingDown() {
        return termination.isDone();
    }

    @Override
    public boolean isShutdown() {
        return termination.isDone();
    }

    @Override
    public boolean isTerminated() {
        return termination.isDone();
    }

    @Override
    public boolean awaitTermination(long limit, TimeUnit unit) throws InterruptedException {
        return termination.await(limit, unit);
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long limit, TimeUnit unit) {
        terminate();
        return termination;
    }

    @Override
    @Deprecated
    public void shutdown() {
        terminate();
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
