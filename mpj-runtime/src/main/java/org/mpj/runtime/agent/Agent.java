package org.mpj.runtime.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlListener;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.RankEnvironment;
import org.mpj.shm.ShmDirectory;
import org.mpj.spi.Secret;

/** Starts, watches and ends the ranks of one host, and carries their output. It decides nothing. */
public final class Agent {
    /** From SIGTERM to SIGKILL: time for shutdown hooks. */
    public static final Duration TIME_TO_EXIT = Duration.ofMillis(2500);

    private static final int BACKLOG = 4096;
    private static final int FLUSH_CHECK_MILLIS = 100;

    private final Secret secret;
    private final Consumer<AgentEvent> events;
    private final Output output;
    private final @Nullable Consumer<OutputStream> input;
    private final ServerSocketChannel server =
            ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
    private final ControlListener listener;
    private final Descendants descendants = new Descendants();
    private final TemporaryFiles files =
            new TemporaryFiles(Path.of(System.getProperty("java.io.tmpdir")), Path.of("/proc/self/fd"));

    /** The threads that carry out a {@link AgentCommand.Kill}. */
    private final Queue<Thread> killers = new ConcurrentLinkedQueue<>();

    private final Set<Path> shmDirectories = ConcurrentHashMap.newKeySet();

    // All changed under this, which is held while a rank starts: no rank can call, or be missed, before it is listed.
    private final Map<Integer, RankProcess> ranks = new ConcurrentHashMap<>();
    private final Set<Integer> cancelled = new HashSet<>();
    private final List<ProcessHandle> leftovers = new ArrayList<>();
    private boolean stopping;

    private volatile boolean stopped;

    /** @param input takes the standard input of process 0; if null, that process has this JVM's own */
    public Agent(Secret secret, Consumer<AgentEvent> events, Output output, @Nullable Consumer<OutputStream> input)
            throws IOException {
        this.secret = secret;
        this.events = events;
        this.output = output;
        this.input = input;
        this.listener = new ControlListener(List.of(server), secret, true, this::serve, this::log);
        listener.start(this::survivesAcceptFailure);
        Daemons.start("mpj-output-timer", this::flushOverdueOutput);
    }

    /** Takes a command, and returns at once, so a stuck rank cannot delay a stop. */
    public void execute(AgentCommand order) {
        if (order instanceof AgentCommand.Forward forward) {
            forward.processes().stream()
                    .map(ranks::get)
                    .filter(Objects::nonNull)
                    .forEach(rank -> rank.send(forward.message()));
        } else if (order instanceof AgentCommand.Start start) {
            Daemons.start("mpj-order", () -> start(start));
        } else if (order instanceof AgentCommand.Kill kill) {
            killers.removeIf(killer -> !killer.isAlive());
            killers.add(Daemons.start("mpj-order", () -> kill(kill.processes())));
        } else if (order instanceof AgentCommand.Stop stop) {
            Daemons.start("mpj-order", () -> stop(stop.kill()));
        }
    }

    private void start(AgentCommand.Start order) {
        Program program = order.program();
        Deque<AgentCommand.Assignment> waiting = new ArrayDeque<>(order.assignments());
        Optional<String> problem = program.problem(order.host());
        try {
            ProcessBuilder builder =
                    new ProcessBuilder().directory(program.directory().toFile());
            builder.environment().putAll(program.environment());
            if (problem.isEmpty()) {
                problem = encodingProblem(program, builder.environment(), "host " + order.host());
            }
            if (problem.isEmpty()) {
                UserOptions user = new UserOptions(builder.environment(), program.jvmOptions(), program.directory());
                shmDirectories.add(program.directory()
                        .resolve(user.property(ShmDirectory.PROPERTY).orElse(ShmDirectory.DEFAULT)));
                int cores = Runtime.getRuntime().availableProcessors();
                boolean multiHost =
                        order.worldInfo().multiHost() || order.worldInfo().jobHasOtherHosts();
                builder.command(JvmCommand.of(program, user, order.load(), cores, multiHost, files));
                ControlMessage.RankInfo info = new ControlMessage.RankInfo(
                        order.host(),
                        order.load(),
                        order.load() > cores,
                        program.transport(),
                        ProcessHandle.current().pid(),
                        order.worldInfo());
                while (!waiting.isEmpty() && startRank(waiting.element(), builder, info)) {
                    waiting.remove();
                }
            }
        } catch (IOException
                | IllegalArgumentException
                | OutOfMemoryError e) { // the last is how the JVM says that it gets no more threads
            problem = Optional.of("cannot start the ranks on " + order.host() + ": " + e.getMessage());
        }
        for (AgentCommand.Assignment assignment : waiting) {
            assignment.refuse(problem.orElse("the job is ending"), events);
        }
    }

    /** Why a rank with these variables would not get the program's text as it is, if it would not. */
    private static Optional<String> encodingProblem(Program program, Map<String, String> environment, String host)
            throws IOException {
        if (program.texts().allMatch(Encoding::isAscii)) {
            return Optional.empty();
        }
        Encoding own = Encoding.own();
        return Stream.of(own, Encoding.forProcesses(), Encoding.forEnvironment(environment))
                .flatMap(encoding -> encoding.problem(program.texts(), own, host).stream())
                .findFirst();
    }

    private synchronized boolean startRank(
            AgentCommand.Assignment assignment, ProcessBuilder builder, ControlMessage.RankInfo info)
            throws IOException {
        if (stopping || cancelled.contains(assignment.process())) {
            return false;
        }
        InetSocketAddress address = (InetSocketAddress) server.getLocalAddress();
        builder.environment()
                .putAll(new RankEnvironment(assignment.process(), assignment.rank(), address, secret).toEnvironment());
        descendants.mark(builder.environment(), assignment.process());
        boolean reads = assignment.process() == 0;
        builder.redirectInput(reads && input == null ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
        Process process = OpenFiles.start(builder);
        ranks.put(
                assignment.process(),
                new RankProcess(assignment.process(), process, info, events, output, this::removeIfEnded));
        if (reads && input != null) {
            input.accept(process.getOutputStream());
        } else {
            process.getOutputStream().close();
        }
        return true;
    }

    private void serve(ControlConnection connection) throws IOException {
        List<RankProcess> caller = started(process -> process == connection.processNumber());
        if (caller.isEmpty()) {
            throw new ProtocolException("this host has no process " + connection.processNumber());
        }
        caller.get(0).serve(connection);
        connection.close();
    }

    /** Ranks that have yet to connect would wait for ever. They exit once the listener has closed. */
    private boolean survivesAcceptFailure(String cause) {
        List<RankProcess> waiting = started(any -> true).stream()
                .filter(rank -> !rank.hasConnected())
                .toList();
        for (RankProcess rank : waiting) {
            rank.cannotStart(cause + "; check ulimit -n and ulimit -u");
        }
        return waiting.isEmpty();
    }

    private void stop(boolean kill) throws InterruptedException {
        synchronized (this) {
            stopping = true;
        }
        if (kill) {
            Termination.end(() -> Stream.concat(allProcesses(), descendants.ofAll()), TIME_TO_EXIT);
        }
        for (Thread killer : killers) {
            killer.join();
        }
        files.close();
        for (RankProcess rank : started(any -> true)) {
            rank.awaitEnd();
        }
        shmDirectories.forEach(ShmDirectory::removeLeftovers);
        stopped = true;
        listener.close();
        events.accept(new AgentEvent.Stopped());
    }

    private void kill(List<Integer> processes) throws InterruptedException {
        synchronized (this) {
            cancelled.addAll(processes);
        }
        List<RankProcess> targets = started(processes::contains);
        Termination.end(
                () -> Stream.concat(targets.stream().flatMap(RankProcess::processTree), descendants.of(processes)),
                TIME_TO_EXIT);
    }

    private synchronized Stream<ProcessHandle> allProcesses() {
        return Stream.concat(
                List.copyOf(leftovers).stream(), started(any -> true).stream().flatMap(RankProcess::processTree));
    }

    /** Forgets a rank of which nothing more will come, but not what it has left running. */
    private synchronized void removeIfEnded(RankProcess rank) {
        ranks.remove(rank.number);
        cancelled.remove(rank.number);
        rank.processTree().forEach(leftovers::add);
        leftovers.removeIf(stray -> !stray.isAlive());
    }

    private void flushOverdueOutput() throws InterruptedException {
        while (!stopped) {
            Thread.sleep(FLUSH_CHECK_MILLIS);
            try {
                started(any -> true).forEach(RankProcess::flushOverdueOutput);
            } catch (OutOfMemoryError e) {
                // A program that launches or spawns ranks shares this heap, and may recover.
                // The next round flushes the output.
            }
        }
    }

    private synchronized List<RankProcess> started(IntPredicate chosen) {
        return ranks.values().stream().filter(rank -> chosen.test(rank.number)).toList();
    }

    /** A rank that is killed in its handshake looks like a stranger, so nothing is logged once the job is ending. */
    private void log(String line) {
        synchronized (this) {
            if (stopping) {
                return;
            }
        }
        output.note(line);
    }
}
