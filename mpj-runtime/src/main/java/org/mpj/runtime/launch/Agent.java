package org.mpj.runtime.launch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlListener;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Message;
import org.mpj.spi.Secret;

/** Starts, watches and ends the ranks of one host, and carries their output. It decides nothing. */
final class Agent {
    /** From SIGTERM to SIGKILL: time for shutdown hooks. */
    static final Duration TIME_TO_EXIT = Duration.ofMillis(2500);

    /** Generous, since a rank on a crowded host may wait long for a core in the middle of its handshake. */
    private static final Duration TIME_TO_PROVE = Duration.ofSeconds(30);

    private static final int MAX_STRANGERS = 64;
    private static final int FLUSH_CHECK_MILLIS = 100;
    private static final int EXIT_CHECK_MILLIS = 10;

    private final Consumer<Event> events;
    private final Output output;
    private final ControlListener listener;

    // Both guarded by this, which is held while a rank starts: no rank can call, or be missed, before it is listed.
    private final Map<Integer, RankProcess> ranks = new HashMap<>();
    private boolean stopping;

    private volatile boolean stopped;

    Agent(Secret secret, int slots, Consumer<Event> events, Output output) throws IOException {
        this.events = events;
        this.output = output;
        this.listener = new ControlListener(secret, slots + MAX_STRANGERS, TIME_TO_PROVE);
        listener.start(this::serve, this::log);
        Daemons.start("mpj-output-timer", this::flushOverdueOutput);
    }

    /** Takes an order, and returns at once. Each runs on its own thread, so a stuck rank cannot delay a stop. */
    void obey(Order order) {
        Daemons.start("mpj-order", () -> {
            if (order instanceof Order.Start start) {
                start(start.program(), start.ranks());
            } else if (order instanceof Order.Broadcast broadcast) {
                started().forEach(rank -> rank.send(broadcast.message()));
            } else {
                stop(((Order.Stop) order).kill());
            }
        });
    }

    private void start(Program program, List<Integer> wanted) {
        int cores = Runtime.getRuntime().availableProcessors();
        ProcessBuilder builder = new ProcessBuilder(JvmCommand.of(program, wanted.size(), cores));
        builder.directory(program.directory().toFile()).environment().putAll(program.environment());
        try {
            Message.Place place = new Message.Place(
                    hostName(),
                    wanted.size() > cores,
                    program.transport(),
                    ProcessHandle.current().pid());
            for (int rank : wanted) {
                startRank(rank, builder, place);
            }
        } catch (IOException | OutOfMemoryError e) { // the latter is how the JVM says that it gets no more threads
            events.accept(new Event.Broke("cannot start the ranks: " + e.getMessage()));
        }
    }

    private synchronized void startRank(int rank, ProcessBuilder builder, Message.Place place) throws IOException {
        if (stopping) {
            return;
        }
        builder.environment().putAll(listener.ticket(rank).toEnvironment());
        builder.redirectInput(rank == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        Process process = builder.start();
        ranks.put(rank, new RankProcess(rank, process, place, events, output));
        process.getOutputStream().close();
    }

    /** Linux gives its name directly. The portable call resolves it too, which can stall or fail. */
    private static String hostName() throws IOException {
        Path linux = Path.of("/proc/sys/kernel/hostname");
        return Files.exists(linux)
                ? Files.readAllLines(linux).get(0)
                : InetAddress.getLocalHost().getHostName();
    }

    private void serve(ControlConnection connection) throws IOException {
        RankProcess rank;
        synchronized (this) {
            rank = ranks.get(connection.rank());
        }
        if (rank == null) {
            throw new ProtocolException("this host has no rank " + connection.rank());
        }
        rank.serve(connection);
    }

    private void stop(boolean kill) throws InterruptedException {
        synchronized (this) {
            stopping = true;
        }
        if (kill) {
            kill();
        }
        for (RankProcess rank : started()) {
            rank.awaitEnd();
        }
        stopped = true;
        try {
            listener.close();
        } catch (IOException e) {
            // The port is released even so.
        }
        events.accept(new Event.Stopped());
    }

    private void kill() throws InterruptedException {
        Set<ProcessHandle> doomed = families();
        doomed.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + TIME_TO_EXIT.toNanos();
        while (doomed.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
            Thread.sleep(EXIT_CHECK_MILLIS);
        }
        doomed.addAll(families());
        doomed.forEach(ProcessHandle::destroyForcibly);
    }

    private Set<ProcessHandle> families() {
        Set<ProcessHandle> families = new LinkedHashSet<>();
        started().forEach(rank -> families.addAll(rank.family()));
        return families;
    }

    private void flushOverdueOutput() throws InterruptedException {
        while (!stopped) {
            Thread.sleep(FLUSH_CHECK_MILLIS);
            started().forEach(RankProcess::flushOverdueOutput);
        }
    }

    private synchronized List<RankProcess> started() {
        return List.copyOf(ranks.values());
    }

    /** A rank that is killed in its handshake looks like a stranger, so nothing is logged once the job is ending. */
    private void log(String line) {
        synchronized (this) {
            if (stopping) {
                return;
            }
        }
        output.write(Output.LAUNCHER, Output.Stream.ERR, ("mpjrun: " + line + "\n").getBytes(Charset.defaultCharset()));
    }
}
