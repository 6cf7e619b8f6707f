package org.mpj.runtime.control;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.mpj.net.Listener;
import org.mpj.net.SelectorLoop;
import org.mpj.spi.Secret;

/** A {@link Listener} with a thread of its own, which makes a {@link ControlConnection} of each caller that it admits. */
public final class ControlListener implements Closeable {
    private static final int PAUSE_AFTER_FAILURE_MILLIS = 250;

    /** What a connection is used for, on a thread of its own. The handler closes it, unless it throws. */
    public interface Handler {
        void serve(ControlConnection connection) throws IOException;
    }

    private final SelectorLoop loop = new SelectorLoop();
    private final Listener listener;
    private final Secret secret;
    private final Handler handler;
    private final Consumer<String> log;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private volatile boolean closing;

    /**
     * Takes over sockets that are bound. Connections wait there until {@link #start}.
     *
     * @param log takes a line for each connection that is turned away
     */
    public ControlListener(
            List<ServerSocketChannel> servers, Secret secret, boolean plaintext, Handler handler, Consumer<String> log)
            throws IOException {
        this.secret = secret;
        this.handler = handler;
        this.log = log;
        this.listener = new Listener(loop, servers, ControlConnection.credentials(secret, plaintext), this::admit, log);
    }

    /** Starts to accept. {@code retryAfterFailure} hears why accepting fails while no unproven connection is left to make room, and says whether to try again. */
    public void start(Predicate<String> retryAfterFailure) {
        Daemons.start("mpj-control-listener", () -> {
            try {
                while (!closing && !Thread.currentThread().isInterrupted() && runOnce(retryAfterFailure)) {
                    listener.expire();
                }
            } finally {
                listener.close();
                loop.close();
                stopped.complete(true);
            }
        });
    }

    private boolean runOnce(Predicate<String> retryAfterFailure) throws InterruptedException {
        try {
            loop.runOnce();
        } catch (IOException
                | UncheckedIOException
                | OutOfMemoryError e) { // the last is how the JVM says that it gets no more threads
            if (!listener.isBusy() && !retryAfterFailure.test(String.valueOf(e.getMessage()))) {
                return false;
            }
            Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
        }
        return true;
    }

    private void admit(Listener.Incoming caller) {
        caller.unregister();
        try {
            Daemons.start("mpj-control", () -> serve(caller));
        } catch (OutOfMemoryError e) {
            caller.close();
            throw e;
        }
    }

    private void serve(Listener.Incoming caller) {
        Socket socket = caller.socket().socket();
        try {
            caller.socket().configureBlocking(true);
            caller.welcome(caller.hello().reply(0));
            handler.serve(new ControlConnection(socket, secret, caller.hello(), false));
        } catch (IOException | IllegalStateException e) { // the second if this JVM cannot encrypt
            log.accept("closed a connection from " + socket.getRemoteSocketAddress() + ": "
                    + (e instanceof EOFException ? "it hung up" : e.getMessage()));
            caller.close();
        }
    }

    /** Returns once the port is free. */
    @Override
    public void close() {
        closing = true;
        loop.wakeUp();
        stopped.join();
    }
}
