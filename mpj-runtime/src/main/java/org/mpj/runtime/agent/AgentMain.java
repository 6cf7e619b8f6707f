package org.mpj.runtime.agent;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.Version;
import org.mpj.spi.Secret;

/**
 * An agent in a JVM of its own, which talks to its launcher through its standard input and output. It ends its ranks
 * and itself when the launcher is gone.
 *
 * <pre>
 * launcher                          agent
 *                           &lt;--     a line with GREETING, the version and the encoding
 *   a line with the secret  --&gt;
 *   commands                &lt;-&gt;     events
 * </pre>
 */
public final class AgentMain {
    /** Marks the agent's first line among whatever a login prints. */
    public static final String GREETING = "MPJ agent ";

    /** How many pieces of input, of output or of traces may be on their way. So a slow reader holds up its writer, and nothing else. */
    public static final int WINDOW = 16;

    private final HeartbeatChannel<AgentEvent, AgentCommand> channel;
    private final Semaphore printsAllowed = new Semaphore(WINDOW);
    private final Semaphore tracesAllowed = new Semaphore(WINDOW);
    private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final CountDownLatch hungUp = new CountDownLatch(1);
    private final OpenFiles openFiles = new OpenFiles();
    private final Agent agent;

    private AgentMain(Secret secret) throws IOException {
        channel = new HeartbeatChannel<>(AgentEvent.class, AgentCommand.class, secret);
        agent = new Agent(secret, this::report, this::print, rank -> Daemons.start("mpj-input", () -> feed(rank)));
    }

    /** The argument is the number of seconds for which the launcher may be silent. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler(AgentMain::exitOnFailure);
        Duration silence = Duration.ofSeconds(Long.parseLong(args[0]));
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        out.write(("\n" + GREETING + Version.current() + " " + Encoding.own().format() + "\n")
                .getBytes(StandardCharsets.UTF_8));
        out.flush();
        Thread secretTimer = Daemons.start("mpj-secret-timer", () -> {
            Thread.sleep(silence.toMillis());
            System.exit(1);
        });
        String secret = firstLine(System.in);
        secretTimer.interrupt();
        if (!secret.isEmpty()) {
            new AgentMain(Secret.parse(secret.strip())).serve(out, silence);
        }
    }

    /** Ends the agent, so that the launcher does not wait for ever. The launcher reports a lost host, with the last lines printed here. */
    private static void exitOnFailure(Thread thread, Throwable failure) {
        try {
            failure.printStackTrace();
            System.err.println("the agent failed in thread " + thread.getName() + ": " + failure);
        } finally {
            System.exit(1);
        }
    }

    /** Reads to the end of a line or the stream, and no further. A line that is long enough to be a danger is cut. */
    public static String firstLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; line.size() < 1000 && (next = in.read()) >= 0; ) {
            line.write(next);
            if (next == '\n') {
                break;
            }
        }
        return line.toString(StandardCharsets.UTF_8);
    }

    private void serve(OutputStream out, Duration silence) throws InterruptedException {
        channel.start(System.in, out, silence, this::take, why -> {
            if (stopped.getCount() > 0) {
                printsAllowed.release(Integer.MAX_VALUE / 2);
                tracesAllowed.release(Integer.MAX_VALUE / 2);
                agent.execute(new AgentCommand.Stop(true));
                System.err.println("the agent has lost its launcher: " + why);
            }
            hungUp.countDown();
        });
        hungUp.await();
        stopped.await();
    }

    private void take(AgentCommand order) {
        if (order instanceof AgentCommand.OutputAck) {
            printsAllowed.release();
        } else if (order instanceof AgentCommand.TraceAck) {
            tracesAllowed.release();
        } else if (order instanceof AgentCommand.Input more) {
            input.add(more.bytes());
        } else if (order instanceof AgentCommand.Start start) {
            openFiles
                    .limitProblem(
                            "host " + start.host(),
                            start.load(),
                            0,
                            start.worldInfo().size())
                    .ifPresentOrElse(
                            reason ->
                                    start.assignments().forEach(assignment -> assignment.refuse(reason, this::report)),
                            () -> agent.execute(start));
        } else {
            agent.execute(order);
        }
    }

    private void report(AgentEvent event) {
        if (event instanceof AgentEvent.Stopped) {
            stopped.countDown();
        }
        if (AgentEvent.isTrace(event)) {
            tracesAllowed.acquireUninterruptibly();
        }
        channel.send(event);
    }

    private void print(int process, Output.Stream stream, byte[] text) {
        printsAllowed.acquireUninterruptibly();
        if (hungUp.getCount() > 0) {
            channel.send(new AgentEvent.OutputChunk(process, stream, text));
        }
    }

    private void feed(OutputStream rank) throws InterruptedException {
        try (rank) {
            for (byte[] bytes = input.take(); bytes.length > 0; bytes = input.take()) {
                rank.write(bytes);
                rank.flush();
                channel.send(new AgentEvent.InputAck());
            }
        } catch (IOException e) {
            // The rank wants no more input.
        }
    }
}
