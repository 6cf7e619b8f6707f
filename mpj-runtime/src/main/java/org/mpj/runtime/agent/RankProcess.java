package org.mpj.runtime.agent;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;

/** One rank as its agent sees it: a process, two pipes and a control connection, turned into events and lines. */
final class RankProcess {
    /** Its number among all processes of the job. */
    final int number;

    private final Process process;
    private final ControlMessage.RankInfo info;
    private final Consumer<AgentEvent> events;
    private final List<LinePump> pumps;
    private final Thread watcher;
    private final AtomicReference<@Nullable ControlConnection> connection = new AtomicReference<>();
    private final CountDownLatch hungUp = new CountDownLatch(1);
    /** Its thread ends when it is idle. A rank that does not read holds up only that thread. */
    private final ExecutorService sender = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.factory("mpj-order"),
            new ThreadPoolExecutor.DiscardPolicy());

    private final List<ProcessHandle> orphans = new CopyOnWriteArrayList<>();

    RankProcess(
            int number,
            Process process,
            ControlMessage.RankInfo info,
            Consumer<AgentEvent> events,
            Output output,
            Consumer<RankProcess> onEnd) {
        this.number = number;
        this.process = process;
        this.info = info;
        this.events = events;
        this.pumps = List.of(
                new LinePump(process.getInputStream(), text -> output.write(number, Output.Stream.OUT, text)),
                new LinePump(process.getErrorStream(), text -> output.write(number, Output.Stream.ERR, text)));
        this.watcher = Daemons.start("mpj-rank-" + number, () -> {
            watch();
            onEnd.accept(this);
        });
    }

    /** Listens to the rank until it hangs up. */
    void serve(ControlConnection control) throws ProtocolException {
        if (!connection.compareAndSet(null, control)) {
            throw new ProtocolException("process " + number + " is connected already");
        }
        try {
            control.send(ControlMessage.class, info);
            while (true) {
                ControlMessage message = control.receive(ControlMessage.class);
                if (message instanceof ControlMessage.Exiting exiting) {
                    exiting.descendantPids()
                            .forEach(pid -> ProcessHandle.of(pid).ifPresent(orphans::add));
                }
                events.accept(new AgentEvent.FromRank(number, message));
            }
        } catch (ProtocolException e) {
            throw e;
        } catch (IOException e) {
            // The rank has exited, or will now; its exit code says the rest.
        } finally {
            hungUp.countDown();
        }
    }

    boolean hasConnected() {
        return connection.get() != null;
    }

    /** Reports on the rank's behalf why it cannot run. */
    void cannotStart(String cause) {
        events.accept(new AgentEvent.FromRank(
                number, new ControlMessage.CannotStart("cannot start the ranks on " + info.host() + ": " + cause)));
    }

    /** Returns at once. The messages arrive in the order of the calls. */
    void send(ControlMessage message) {
        sender.execute(() -> write(message));
    }

    private void write(ControlMessage message) {
        ControlConnection control = connection.get();
        try {
            if (control != null) {
                control.send(ControlMessage.class, message);
            }
        } catch (IOException e) {
            // As above: the rank's exit will be reported.
        }
    }

    /**
     * The rank and its known descendants. Signal these handles, because {@link Process#destroy} also closes the pipes,
     * and so loses what the rank has printed.
     */
    Stream<ProcessHandle> processTree() {
        return Stream.concat(orphans.stream(), Termination.processTree(process));
    }

    void flushOverdueOutput() {
        pumps.forEach(LinePump::flushIfOverdue);
    }

    /** Waits until the rank's exit has been reported, and all its output taken. */
    void awaitEnd() throws InterruptedException {
        watcher.join();
    }

    private void watch() throws InterruptedException {
        int exitCode = process.waitFor();
        long exitedNanos = System.nanoTime();
        sender.shutdown();
        // A rank says nothing before it has its place, so one that is not connected by now has said nothing.
        if (hasConnected()) {
            hungUp.await();
        }
        events.accept(new AgentEvent.Exited(number, exitCode));
        for (LinePump pump : pumps) {
            pump.drain(exitedNanos);
        }
        events.accept(new AgentEvent.OutputEnded(number));
    }
}
