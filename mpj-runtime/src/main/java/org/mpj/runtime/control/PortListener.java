package org.mpj.runtime.control;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.mpj.internal.job.Channel;
import org.mpj.internal.job.ListeningPort;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.report.Durations;
import org.mpj.net.Network;
import org.mpj.spi.Secret;

/**
 * A listener with a key of its own, for callers from other jobs. Its name holds the addresses and the key, as in
 * {@code mpj:10.0.0.1:4711@1c9e03b2/KEY}.
 *
 * <p>Callers prove the key, compare versions, and wait for their turn. A caller may have given up by then, so each side
 * then sends {@link #ACCEPTED}.
 */
public final class PortListener implements ListeningPort {
    /** The form of a name. */
    public static final Pattern NAME = Pattern.compile("mpj:([\\p{XDigit}.:,@]+)/(\\p{XDigit}{64})");

    static final String ACCEPTED = "accepted";

    private final Network network;
    private final String name;
    private final ControlListener listener;

    // Guarded by this.
    private final Deque<ControlConnection> waiting = new ArrayDeque<>();
    private boolean closed;

    /**
     * Starts to listen.
     *
     * @param multiHost whether callers may be on other machines
     * @param log takes a line for each caller that is turned away
     */
    public PortListener(Network network, boolean multiHost, Consumer<String> log) throws IOException {
        this(network, network.listen(multiHost), Secret.random(), log);
    }

    /** Takes over sockets that listen, for callers that have this key. */
    public PortListener(Network network, Network.Listening listening, Secret key, Consumer<String> log)
            throws IOException {
        this.network = network;
        this.name = "mpj:" + listening.addresses() + "/" + key.reveal();
        this.listener = new ControlListener(listening.servers(), key, network.plaintext(), this::enqueue, log);
        Set<String> logged = new HashSet<>();
        listener.start(failure -> {
            if (logged.add(failure)) {
                log.accept(failure);
            }
            return true;
        });
        DebugLog.log(PortListener.class, "listening at {}", listening.addresses());
    }

    @Override
    public String name() {
        return name;
    }

    private void enqueue(ControlConnection caller) throws IOException {
        caller.configure(network);
        caller.limitReads(network.handshakeTimeout());
        caller.compareVersions();
        caller.limitReads(network.tcpConnectTimeout());
        synchronized (this) {
            if (closed) {
                caller.close();
            } else {
                waiting.add(caller);
                notifyAll();
            }
        }
    }

    @Override
    public Channel accept(Duration limit) throws IOException {
        return new LeaderChannel(acceptConnection(limit), true);
    }

    /** Accepts the next caller that is still there. */
    public ControlConnection acceptConnection(Duration limit) throws IOException {
        long start = System.nanoTime();
        while (true) {
            ControlConnection caller = next(start, limit);
            try {
                caller.send(String.class, ACCEPTED);
                caller.receive(String.class);
                caller.limitReads(network.handshakeTimeout());
                return caller;
            } catch (IOException e) {
                caller.close(); // it has given up, or has come through another address too
            }
        }
    }

    private synchronized ControlConnection next(long start, Duration limit) throws IOException {
        try {
            while (waiting.isEmpty() && !closed) {
                long left = TimeUnit.NANOSECONDS.convert(limit) - (System.nanoTime() - start);
                if (left <= 0) {
                    throw new SocketTimeoutException("nobody connected within " + Durations.show(limit));
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting at the port");
        }
        if (closed) {
            throw new IOException("the port is closed");
        }
        return waiting.remove();
    }

    @Override
    public synchronized void close() {
        closed = true;
        listener.close();
        waiting.forEach(ControlConnection::close);
        waiting.clear();
        notifyAll();
    }
}
