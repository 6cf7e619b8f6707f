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
import org.mpj.runtime.agent.AgentMain;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.agent.Event;
import org.mpj.runtime.agent.OpenFiles;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.agent.Termination;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Line;
import org.mpj.runtime.control.Version;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Secret;

/** The launcher's end of an {@link AgentMain}: the command that runs it, and the line through that command's pipes. */
final class RemoteAgent {
    private static final int KEPT_ERROR_CHARS = 2000;
    private static final int INPUT_BYTES = 64 << 10;

    /** How long a command may take to exit and to give its reason, once its connection has ended. */
    private static final Duration LAST_WORDS = Duration.ofMillis(700);

    private final Host host;
    private final List<String> command;
    private final Access access;
    private final Secret secret;
    private final Consumer<News> news;
    private final Output output;
    private final Line<Order, Event> line;
    private final Semaphore inputAllowed = new Semaphore(AgentMain.WINDOW);

    /** What has been printed, and after all of it the {@link Event.Stopped}. */
    private final BlockingQueue<Event> toPrint = new LinkedBlockingQueue<>();

    /** Likewise for traces. A rank reports its end behind its trace, which must therefore not wait for a reader of the output. */
    private final BlockingQueue<Event> toTrace = new LinkedBlockingQueue<>();

    /** The end of what the command has said, apart from the protocol. */
    private final StringBuilder remarks = new StringBuilder();

    /** Completes with why the agent is lost, or with nothing if it has stopped or was no longer wanted. */
    private final CompletableFuture<String> end = new CompletableFuture<>();

    /** What follows {@link AgentMain#GREETING}. */
    private final CompletableFuture<String> greeting = new CompletableFuture<>();

    /** Completes once an agent of this version has greeted. */
    private final CompletableFuture<Encoding> encoding = new CompletableFuture<>();

    /** The processes that have exited, and whose last output is yet to come. */
    private final Set<Integer> undrained = ConcurrentHashMap.newKeySet();

    RemoteAgent(Host host, List<String> command, Access access, Secret secret, Consumer<News> news, Output output) {
        this.host = host;
        this.command = command;
        this.access = access;
        this.secret = secret;
        this.news = news;
        this.output = output;
        this.line = new Line<>(Order.class, Event.class, secret);
    }

    void start() {
        Daemons.start("mpj-host-" + host.name(), this::run);
    }

    void obey(Order order) {
        if (order instanceof Order.Stop && greeting.cancel(false)) {
            return;
        }
        if (order instanceof Order.Start start) {
            var unused = encoding.thenAccept(theirs -> startRanks(start, theirs));
        } else {
            line.send(order);
        }
    }

    /** The agent could not even read an order with a path that its locale cannot express. */
    private void startRanks(Order.Start order, Encoding theirs) {
        Optional<String> problem = theirs.obstacle(order.program().texts(), Encoding.own(), "host " + host.name());
        if (problem.isPresent()) {
            order.seats().forEach(seat -> seat.refuse(problem.get(), event -> news.accept(new News.FromAgent(event))));
            return;
        }
        line.send(order);
        if (order.seats().get(0).process() == 0) {
            Daemons.start("mpj-input", this::forwardInput);
        }
    }

    private void run() throws InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command);
        access.prepare(host, builder.environment());
        try {
            supervise(OpenFiles.start(builder));
        } catch (IOException e) {
            news.accept(new News.Lost(host, "cannot start on host " + host.name() + ": " + e.getMessage(), false));
        }
        news.accept(new News.FromAgent(new Event.Stopped()));
    }

    private void supervise(Process process) throws InterruptedException {
        Thread errors = Daemons.start("mpj-host-errors", () -> readLines(process.getErrorStream(), any -> false));
        Thread printer = Daemons.start("mpj-host-output", () -> deliver(toPrint, new Order.PrintTaken()));
        Thread tracer = Daemons.start("mpj-host-trace", () -> deliver(toTrace, new Order.TraceTaken()));
        String trouble = greet(process);
        boolean started = trouble.isEmpty() && !greeting.isCancelled();
        if (started) {
            trouble = end.join();
        }
        toPrint.add(new Event.Stopped());
        toTrace.add(new Event.Stopped());
        line.finish(Duration.ZERO);
        boolean exited =
                (started || !trouble.isEmpty()) && process.waitFor(LAST_WORDS.toMillis(), TimeUnit.MILLISECONDS);
        if (!trouble.isEmpty()) {
            errors.join(exited ? LAST_WORDS.toMillis() : 1);
            String how = exited
                    ? "; " + Path.of(command.get(0)).getFileName() + " exited with code " + process.exitValue()
                    : "";
            news.accept(new News.Lost(
                    host,
                    (started ? "lost host " : "cannot start on host ") + host.name() + ": " + trouble + how + remarks(),
                    !undrained.isEmpty()));
        }
        Termination.end(() -> Termination.family(process), LAST_WORDS);
        tracer.join();
        printer.join();
    }

    /** Starts the line, or returns why it cannot. */
    private String greet(Process process) throws InterruptedException {
        Daemons.start(
                "mpj-host-greeting",
                () -> greeting.complete(readLines(process.getInputStream(), text -> text.startsWith(AgentMain.GREETING))
                        .replace(AgentMain.GREETING, "")
                        .strip()));
        try {
            String[] words = greeting.get(access.startLimit.toMillis(), TimeUnit.MILLISECONDS)
                    .split(" ", 2);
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
        } catch (TimeoutException e) {
            return "no answer in " + access.startLimit.toSeconds() + " s (--start-timeout)";
        } catch (ExecutionException | IOException e) {
            return "its agent has ended";
        } catch (IllegalArgumentException e) {
            return "its locale has an encoding that the launcher's JVM lacks: " + e.getMessage();
        }
        line.start(process.getInputStream(), process.getOutputStream(), access.silence, this::take, end::complete);
        return "";
    }

    private void take(Event event) {
        if (event instanceof Event.Printed) {
            toPrint.add(event);
        } else if (Event.isTrace(event)) {
            toTrace.add(event);
        } else if (event instanceof Event.InputTaken) {
            inputAllowed.release();
        } else if (event instanceof Event.Stopped) {
            end.complete("");
        } else if (event instanceof Event.Drained drained) {
            undrained.remove(drained.process());
        } else {
            if (event instanceof Event.Exited exited) {
                undrained.add(exited.process());
            }
            news.accept(new News.FromAgent(event));
        }
    }

    private void deliver(BlockingQueue<Event> queue, Order receipt) throws InterruptedException {
        for (Event event = queue.take(); !(event instanceof Event.Stopped); event = queue.take()) {
            if (event instanceof Event.Printed printed) {
                output.write(printed.process(), printed.stream(), printed.text());
            } else {
                news.accept(new News.FromAgent(event));
            }
            line.send(receipt);
        }
    }

    private void forwardInput() throws InterruptedException {
        byte[] bytes = new byte[INPUT_BYTES];
        try {
            for (int length; (length = readInput(bytes)) > 0; ) {
                inputAllowed.acquire();
                line.send(new Order.Input(Arrays.copyOf(bytes, length)));
            }
        } catch (IOException e) {
            output.note("cannot read standard input: " + e.getMessage());
        }
        line.send(new Order.Input(new byte[0]));
    }

    private static int readInput(byte[] bytes) throws IOException, InterruptedException {
        Terminal.awaitForeground();
        return System.in.read(bytes);
    }

    /** Keeps the lines before the wanted one as remarks. Returns that one, or nothing at the stream's end. */
    private String readLines(InputStream in, Predicate<String> wanted) {
        try {
            for (String text = AgentMain.firstLine(in); !text.isEmpty(); text = AgentMain.firstLine(in)) {
                if (wanted.test(text)) {
                    return text;
                }
                synchronized (remarks) {
                    remarks.append(text).delete(0, Math.max(0, remarks.length() - KEPT_ERROR_CHARS));
                }
            }
        } catch (IOException e) {
            // A pipe that fails has ended.
        }
        return "";
    }

    private String remarks() {
        synchronized (remarks) {
            return remarks.toString()
                    .lines()
                    .filter(text -> !text.isBlank())
                    .map(text -> "\n    " + text)
                    .collect(Collectors.joining());
        }
    }
}
