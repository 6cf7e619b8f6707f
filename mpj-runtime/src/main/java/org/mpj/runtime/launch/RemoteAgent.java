package org.mpj.runtime.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.mpj.internal.report.DebugLog;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.agent.AgentMain;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.agent.OpenFiles;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.agent.Termination;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.Version;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Secret;

/** The launcher's end of an {@link AgentMain}: the command that runs it, and the channel through that command's pipes. */
final class RemoteAgent {
    private static final int KEPT_ERROR_CHARS = 2000;
    private static final int INPUT_BYTES = 64 << 10;

    /** How long a command may take to exit and to give its reason, once its connection has ended. */
    private static final Duration EXIT_WAIT = Duration.ofMillis(700);

    /** The exit code of an ssh that could not connect or log in. */
    private static final int SSH_FAILED = 255;

    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    /** After so many failed attempts the user is told, once, why the job has not started. */
    private static final int QUIET_ATTEMPTS = 5;

    private final Host host;
    private final List<String> command;
    private final AgentStarter agentStarter;
    private final Secret secret;
    private final Consumer<CoordinatorEvent> events;
    private final Output output;
    private final HeartbeatChannel<AgentCommand, AgentEvent> channel;
    private final Semaphore inputAllowed = new Semaphore(AgentMain.WINDOW);

    /** What has been printed, and after all of it the {@link AgentEvent.Stopped}. */
    private final BlockingQueue<AgentEvent> toPrint = new LinkedBlockingQueue<>();

    /** Likewise for traces. A rank reports its end behind its trace, which must therefore not wait for a reader of the output. */
    private final BlockingQueue<AgentEvent> toTrace = new LinkedBlockingQueue<>();

    /** The end of what the command has said, apart from the protocol. */
    private final StringBuilder errorOutput = new StringBuilder();

    /** What the command said the last time that it failed and was run again. */
    private String earlierErrorOutput = "";

    /** Completes with why the agent is lost, or with nothing if it has stopped or was no longer wanted. */
    private final CompletableFuture<String> end = new CompletableFuture<>();

    /** What follows {@link AgentMain#GREETING}. */
    private final CompletableFuture<String> greeting = new CompletableFuture<>();

    /** Completes once an agent of this version has greeted. */
    private final CompletableFuture<Encoding> encoding = new CompletableFuture<>();

    /** The processes that have exited with 0, and whose last output is yet to come. */
    private final Set<Integer> undrained = ConcurrentHashMap.newKeySet();

    RemoteAgent(
            Host host,
            List<String> command,
            AgentStarter agentStarter,
            Secret secret,
            Consumer<CoordinatorEvent> events,
            Output output) {
        this.host = host;
        this.command = command;
        this.agentStarter = agentStarter;
        this.secret = secret;
        this.events = events;
        this.output = output;
        this.channel = new HeartbeatChannel<>(AgentCommand.class, AgentEvent.class, secret);
    }

    void start() {
        Daemons.start("mpj-host-" + host.name(), this::run);
    }

    void execute(AgentCommand order) {
        if (order instanceof AgentCommand.Stop && greeting.cancel(false)) {
            return;
        }
        if (order instanceof AgentCommand.Start start) {
            var unused = encoding.thenAccept(theirs -> startRanks(start, theirs))
                    .exceptionally(failure -> {
                        Thread thread = Thread.currentThread();
                        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
                        return null;
                    });
        } else {
            channel.send(order);
        }
    }

    /** The agent could not even read a command with a path that its locale cannot express. */
    private void startRanks(AgentCommand.Start order, Encoding theirs) {
        Optional<String> problem = theirs.problem(order.program().texts(), Encoding.own(), "host " + host.name());
        if (problem.isPresent()) {
            order.assignments()
                    .forEach(assignment -> assignment.refuse(
                            problem.get(), event -> events.accept(new CoordinatorEvent.FromAgent(event))));
            return;
        }
        channel.send(order);
        if (order.assignments().get(0).process() == 0) {
            Daemons.start("mpj-input", this::forwardInput);
        }
    }

    private void run() throws InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command);
        agentStarter.prepare(host, builder.environment());
        long deadlineNanos = System.nanoTime() + agentStarter.startLimit.toNanos();
        try {
            for (int attempt = 1; ; attempt++) {
                DebugLog.log(RemoteAgent.class, "starting the agent of {}: {}", host.name(), ShellWords.quote(command));
                Process process = OpenFiles.start(builder);
                Thread errors =
                        Daemons.start("mpj-host-errors", () -> readLines(process.getErrorStream(), any -> false));
                if (awaitGreeting(process, errors, deadlineNanos)) {
                    supervise(process, errors);
                    break;
                }
                synchronized (errorOutput) {
                    earlierErrorOutput = errorOutput();
                    errorOutput.setLength(0);
                }
                if (attempt == QUIET_ATTEMPTS) {
                    output.note("waiting up to " + agentStarter.startLimit.toSeconds() + " s for host " + host.name()
                            + earlierErrorOutput);
                }
            }
        } catch (IOException e) {
            events.accept(new CoordinatorEvent.AgentLost(
                    host, "cannot start on host " + host.name() + ": " + e.getMessage(), false));
        }
        events.accept(new CoordinatorEvent.FromAgent(new AgentEvent.Stopped()));
    }

    /** Returns true once {@link #greeting} is done, in whatever way, or false if the command is to be run again. */
    private boolean awaitGreeting(Process process, Thread errors, long deadlineNanos) throws InterruptedException {
        CompletableFuture<Boolean> retry = new CompletableFuture<>();
        Daemons.start("mpj-host-greeting", () -> {
            String text = readLines(process.getInputStream(), any -> any.startsWith(AgentMain.GREETING));
            if (text.isEmpty() && agentStarter.retriesSsh && process.waitFor() == SSH_FAILED) {
                errors.join(EXIT_WAIT.toMillis());
                Thread.sleep(RETRY_PAUSE.toMillis());
                retry.complete(true);
            } else {
                greeting.complete(text.replace(AgentMain.GREETING, "").strip());
            }
        });
        try {
            CompletableFuture.anyOf(greeting, retry).get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            greeting.completeExceptionally(e); // It stays cancelled if that ended the wait.
        }
        return greeting.isDone();
    }

    private void supervise(Process process, Thread errors) throws InterruptedException {
        Thread printer = Daemons.start("mpj-host-output", () -> deliver(toPrint, new AgentCommand.OutputAck()));
        Thread tracer = Daemons.start("mpj-host-trace", () -> deliver(toTrace, new AgentCommand.TraceAck()));
        String problem = greet(process);
        boolean started = problem.isEmpty() && !greeting.isCancelled();
        if (started) {
            problem = end.join();
        }
        toPrint.add(new AgentEvent.Stopped());
        toTrace.add(new AgentEvent.Stopped());
        channel.finish(Duration.ZERO);
        boolean exited =
                (started || !problem.isEmpty()) && process.waitFor(EXIT_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        if (!problem.isEmpty()) {
            errors.join(exited ? EXIT_WAIT.toMillis() : 1);
            String how = exited
                    ? "; " + Path.of(command.get(0)).getFileName() + " exited with code " + process.exitValue()
                    : "";
            events.accept(new CoordinatorEvent.AgentLost(
                    host,
                    (started ? "lost host " : "cannot start on host ") + host.name() + ": " + problem + how
                            + errorOutput(),
                    !undrained.isEmpty()));
        }
        Termination.end(() -> Termination.processTree(process), EXIT_WAIT);
        tracer.join();
        printer.join();
    }

    /** Starts the channel, or returns why it cannot. */
    private String greet(Process process) throws InterruptedException {
        try {
            String[] words = greeting.get().split(" ", 2);
            String theirs = words[0];
            if (!theirs.equals(Version.current()) || words.length < 2) {
                return theirs.isEmpty()
                        ? "no agent answered; it needs a login with no prompt, and the JDK (or --java) and MPJ at the launcher's paths"
                        : "it has MPJ " + theirs + ", but the launcher has " + Version.current();
            }
            process.getOutputStream().write((secret.reveal() + "\n").getBytes(StandardCharsets.US_ASCII));
            process.getOutputStream().flush();
            encoding.complete(Encoding.parse(words[1]));
        } catch (CancellationException e) {
            return "";
        } catch (ExecutionException e) {
            return "no answer in " + agentStarter.startLimit.toSeconds() + " s (--start-timeout)";
        } catch (IOException e) {
            return "its agent has ended";
        } catch (IllegalArgumentException e) {
            return "its locale has an encoding that the launcher's JVM lacks: " + e.getMessage();
        }
        channel.start(
                process.getInputStream(), process.getOutputStream(), agentStarter.silence, this::take, end::complete);
        return "";
    }

    private void take(AgentEvent event) {
        if (event instanceof AgentEvent.OutputChunk) {
            toPrint.add(event);
        } else if (AgentEvent.isTrace(event)) {
            toTrace.add(event);
        } else if (event instanceof AgentEvent.InputAck) {
            inputAllowed.release();
        } else if (event instanceof AgentEvent.Stopped) {
            end.complete("");
        } else if (event instanceof AgentEvent.OutputEnded drained) {
            undrained.remove(drained.process());
        } else {
            if (event instanceof AgentEvent.Exited exited && exited.exitCode() == 0) {
                undrained.add(exited.process());
            }
            events.accept(new CoordinatorEvent.FromAgent(event));
        }
    }

    private void deliver(BlockingQueue<AgentEvent> queue, AgentCommand receipt) throws InterruptedException {
        for (AgentEvent event = queue.take(); !(event instanceof AgentEvent.Stopped); event = queue.take()) {
            if (event instanceof AgentEvent.OutputChunk printed) {
                output.write(printed.process(), printed.stream(), printed.text());
            } else {
                events.accept(new CoordinatorEvent.FromAgent(event));
            }
            channel.send(receipt);
        }
    }

    private void forwardInput() throws InterruptedException {
        byte[] bytes = new byte[INPUT_BYTES];
        try {
            for (int length; agentStarter.forwardsInput && (length = readInput(bytes)) > 0; ) {
                inputAllowed.acquire();
                channel.send(new AgentCommand.Input(Arrays.copyOf(bytes, length)));
            }
        } catch (IOException e) {
            output.note("cannot read standard input: " + e.getMessage());
        }
        channel.send(new AgentCommand.Input(new byte[0]));
    }

    private static int readInput(byte[] bytes) throws IOException, InterruptedException {
        Terminal.awaitForeground();
        return System.in.read(bytes);
    }

    /** Keeps the lines before the wanted one as error output. Returns that one, or nothing at the stream's end. */
    private String readLines(InputStream in, Predicate<String> wanted) {
        try {
            for (String text = AgentMain.firstLine(in); !text.isEmpty(); text = AgentMain.firstLine(in)) {
                DebugLog.log(RemoteAgent.class, "{} says: {}", host.name(), text.strip());
                if (wanted.test(text)) {
                    return text;
                }
                synchronized (errorOutput) {
                    errorOutput.append(text).delete(0, Math.max(0, errorOutput.length() - KEPT_ERROR_CHARS));
                }
            }
        } catch (IOException e) {
            // A pipe that fails has ended.
        }
        return "";
    }

    private String errorOutput() {
        synchronized (errorOutput) {
            if (errorOutput.isEmpty() && greeting.isCompletedExceptionally()) {
                return earlierErrorOutput; // The time ran out before this attempt had said anything.
            }
            return errorOutput
                    .toString()
                    .lines()
                    .filter(text -> !text.isBlank())
                    .map(text -> "\n    " + text)
                    .collect(Collectors.joining());
        }
    }
}
