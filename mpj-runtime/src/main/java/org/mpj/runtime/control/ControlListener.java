package org.mpj.runtime.control;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.mpj.spi.Secret;

/**
 * Lets in those who know a secret. Connections that have not proved themselves are limited in number and
 * in time. The oldest gives way to a new one, so idle strangers cannot lock a rank out.
 */
public final class ControlListener implements Closeable {
    private static final int DEADLINE_CHECK_MILLIS = 250;

    /** What a proven connection is used for, on a thread of its own. The handler closes it, unless it throws. */
    public interface Handler {
        void serve(ControlConnection connection) throws IOException;
    }

    private static final class Unproven {
        final Socket socket;
        final long sinceNanos = System.nanoTime();

        Unproven(Socket socket) {
            this.socket = socket;
        }
    }

    private final ServerSocket server;
    private final Secret secret;
    private final int maxUnproven;
    private final Duration timeToProve;

    /** Oldest first, and guarded by itself. Whoever removes an entry decides that connection's fate. */
    private final Deque<Unproven> unproven = new ArrayDeque<>();

    /** Whether a failure has been reported since the last connection. Only the accepting thread uses it. */
    private boolean failing;

    /** Takes over a socket that is bound. Connections wait there until {@link #start}. */
    public ControlListener(ServerSocket server, Secret secret, int maxUnproven, Duration timeToProve)
            throws IOException {
        this.secret = secret;
        this.maxUnproven = maxUnproven;
        this.timeToProve = timeToProve;
        this.server = server;
        server.setSoTimeout(DEADLINE_CHECK_MILLIS);
    }

    /** Starts to accept. Each connection that is turned away costs one line of {@code log}, as does a run of failures. */
    public void start(Handler handler, Consumer<String> log) {
        start(handler, log, cause -> {
            if (!failing) {
                log.accept(cause);
            }
        });
    }

    /**
     * Starts to accept, and leaves failures to the caller.
     *
     * @param onFailure hears why, each time that accepting fails and no unproven connection is left to make room
     */
    public void start(Handler handler, Consumer<String> log, Consumer<String> onFailure) {
        Daemons.start("mpj-control-listener", () -> {
            while (!server.isClosed()) {
                accept(handler, log, onFailure);
                evict(log);
            }
        });
    }

    @Override
    public void close() {
        try {
            server.close();
        } catch (IOException e) {
            // The port is released even so.
        }
    }

    private void accept(Handler handler, Consumer<String> log, Consumer<String> onFailure) throws InterruptedException {
        try {
            Unproven caller = new Unproven(server.accept());
            synchronized (unproven) {
                unproven.add(caller);
            }
            try {
                Daemons.start("mpj-control", () -> serve(caller, handler, log));
                failing = false;
            } catch (OutOfMemoryError e) { // how the JVM says that it gets no more threads
                claim(caller);
                fail(e, onFailure);
                caller.socket.close();
            }
        } catch (SocketTimeoutException e) {
            // Nobody called; it is time to look at the deadlines.
        } catch (IOException e) {
            if (!server.isClosed()) {
                fail(e, onFailure);
                Thread.sleep(DEADLINE_CHECK_MILLIS);
            }
        }
    }

    private void fail(Throwable cause, Consumer<String> onFailure) {
        synchronized (unproven) {
            if (!unproven.isEmpty()) {
                return;
            }
        }
        onFailure.accept("cannot accept a control connection: " + cause.getMessage());
        failing = true;
    }

    private void serve(Unproven caller, Handler handler, Consumer<String> log) {
        boolean proven = false;
        try {
            ControlConnection connection = ControlConnection.admit(caller.socket, secret);
            proven = claim(caller);
            if (proven) {
                handler.serve(connection);
            }
        } catch (IOException e) {
            if (proven || claim(caller)) {
                refuse(caller, e instanceof EOFException ? "it hung up" : String.valueOf(e.getMessage()), log);
            }
        }
    }

    private void evict(Consumer<String> log) {
        while (true) {
            Unproven oldest;
            boolean full;
            synchronized (unproven) {
                oldest = unproven.peek();
                full = unproven.size() > maxUnproven;
                if (oldest == null || (!full && System.nanoTime() - oldest.sinceNanos < timeToProve.toNanos())) {
                    return;
                }
                unproven.remove();
            }
            refuse(oldest, full ? "too many connections are unproven" : "it gave no proof in time", log);
        }
    }

    private boolean claim(Unproven caller) {
        synchronized (unproven) {
            return unproven.remove(caller);
        }
    }

    private static void refuse(Unproven caller, String why, Consumer<String> log) {
        try (Socket socket = caller.socket) {
            log.accept("closed a control connection from " + socket.getRemoteSocketAddress() + ": " + why);
        } catch (IOException e) {
            // The socket is released even so.
        }
    }
}
