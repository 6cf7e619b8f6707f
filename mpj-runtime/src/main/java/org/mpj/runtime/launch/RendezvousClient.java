package org.mpj.runtime.launch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.net.Network;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.PortConnector;
import org.mpj.runtime.hosts.Host;
import org.mpj.runtime.relay.Relay;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

/** A launcher's connection to the {@link RendezvousServer} that makes its ranks part of a larger world. */
public final class RendezvousClient {
    private static final Duration TIME_TO_HANG_UP = Duration.ofSeconds(2);

    /** After this long, the user is told once why the job has not begun. */
    private static final Duration QUIET_WAIT = Duration.ofSeconds(10);

    /** Reaches the server, which may take long. */
    interface Connector {
        /** {@code onDelay} hears what is in the way, each time that a call fails and is to be repeated. */
        ControlConnection connect(Consumer<String> onDelay) throws IOException, InterruptedException;
    }

    private final JobMessage.Register registration;

    /** As in {@code client 2} or {@code node 2}. */
    private final String name;

    private final Connector connector;
    private final Duration silence;
    private final @Nullable CompletableFuture<Outcome> ownServer;
    private final @Nullable Relay relay;
    private final HeartbeatChannel<JobMessage, JobMessage> channel;
    private final CountDownLatch hungUp = new CountDownLatch(1);

    /** With a relay, the true contacts of this client's ranks, while their meeting is under way. */
    private final Map<Integer, Contact> unrelayed = new ConcurrentHashMap<>();

    private Consumer<CoordinatorEvent> events = early -> {};
    private final CountDownLatch begun = new CountDownLatch(1);
    private volatile boolean connected;
    private volatile String waitingFor = "the server";
    private boolean ended;

    /** @param ownServer the outcome of the server, if that runs in this JVM */
    RendezvousClient(
            JobMessage.Register registration,
            Connector connector,
            Secret key,
            Network network,
            boolean relayed,
            @Nullable CompletableFuture<Outcome> ownServer)
            throws IOException {
        this.registration = registration;
        this.name = (registration.nodes() > 0 ? "node " : "client ") + registration.client();
        this.connector = connector;
        this.silence = network.silence();
        this.ownServer = ownServer;
        this.channel = new HeartbeatChannel<>(JobMessage.class, JobMessage.class, key);
        this.relay = relayed ? new Relay(network) : null;
    }

    /**
     * Calls the server at the address that it has printed.
     *
     * @param joinSeconds how long to wait for the other clients, or 0 for as long as the server does
     */
    public static RendezvousClient connect(
            int number, String address, Network network, boolean relayed, int joinSeconds) throws IOException {
        ControlConnection connection = PortConnector.connect(address, network, network.silence());
        return new RendezvousClient(
                new JobMessage.Register(number, 0, joinSeconds, List.of()),
                onDelay -> connection,
                connection.secret(),
                network,
                relayed,
                null);
    }

    /** Offers this launcher's ranks. A {@link JobMessage.Begin} or a {@link JobMessage.End} follows. */
    void join(List<Host> hosts, Consumer<CoordinatorEvent> events, Consumer<String> log) {
        this.events = events;
        if (relay != null) {
            Daemons.start("mpj-relay", () -> {
                try {
                    relay.run(log);
                } catch (IOException | UncheckedIOException e) {
                    events.accept(new CoordinatorEvent.LauncherFailed("the relay has failed: " + e));
                }
            });
        }
        channel.send(new JobMessage.Register(
                registration.client(),
                registration.nodes(),
                registration.joinSeconds(),
                hosts.stream().map(Host::name).toList()));
        Daemons.start("mpj-rendezvous", this::connect);
        Daemons.start("mpj-rendezvous-timer", () -> {
            if (!begun.await(QUIET_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
                log.accept("waiting for " + waitingFor);
            }
        });
    }

    private void connect() throws InterruptedException {
        try {
            ControlConnection connection = connector.connect(this::waitFor);
            connected = true;
            connection.startHeartbeat(channel, silence, this::take, why -> {
                fail((registration.nodes() > 0 ? "lost node 0: " : "lost the server: ") + why);
                hungUp.countDown();
            });
            // A server that has failed may end before it reads this client's registration. In this JVM, its heartbeat
            // would go on.
            if (ownServer != null && ownServer.join().failed()) {
                events.accept(new CoordinatorEvent.FromServer(new JobMessage.End(ownServer.join())));
            }
        } catch (IOException | RuntimeException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    private void fail(String reason) {
        events.accept(new CoordinatorEvent.FromServer(new JobMessage.End(new Outcome(1, reason))));
    }

    private void waitFor(String what) {
        if (!what.equals(waitingFor)) {
            DebugLog.log(RendezvousClient.class, "waiting for {}", what);
        }
        waitingFor = what;
    }

    /** What keeps the job from beginning, as in {@code nodes 2-3}. */
    String waitingFor() {
        return waitingFor;
    }

    void send(JobMessage message) {
        if (relay != null
                && message instanceof JobMessage.FromRank fromRank
                && fromRank.message() instanceof ControlMessage.Join request) {
            unrelayed.put(fromRank.rank(), request.contact());
            viaRelay(relay, fromRank.rank(), request.contact(), channel::send);
        } else if (message instanceof JobMessage.FromRank fromRank
                && fromRank.message() instanceof ControlMessage.CannotStart failure) {
            channel.send(new JobMessage.FromRank(
                    fromRank.rank(), new ControlMessage.CannotStart(name + ": " + failure.reason())));
        } else {
            channel.send(message);
        }
    }

    private void take(JobMessage message) {
        if (message instanceof JobMessage.Waiting waiting) {
            waitFor(waiting.missing());
            return;
        } else if (message instanceof JobMessage.Begin) {
            begun.countDown();
        }
        Consumer<JobMessage> pass = each -> events.accept(new CoordinatorEvent.FromServer(each));
        if (relay != null
                && message instanceof JobMessage.FromRank fromRank
                && fromRank.message() instanceof ControlMessage.Join request) {
            Contact own = unrelayed.remove(fromRank.rank());
            if (own == null) {
                viaRelay(relay, fromRank.rank(), request.contact(), pass);
            } else {
                pass.accept(new JobMessage.FromRank(fromRank.rank(), new ControlMessage.Join(own)));
            }
        } else {
            pass.accept(message);
        }
    }

    /** Passes on a rank's request to join, with the relay's address in place of its own. */
    private void viaRelay(Relay relay, int rank, Contact contact, Consumer<JobMessage> next) {
        try {
            next.accept(new JobMessage.FromRank(rank, new ControlMessage.Join(relay.open(rank, contact))));
        } catch (IOException e) {
            events.accept(new CoordinatorEvent.LauncherFailed("cannot relay for rank " + rank + ": " + e.getMessage()));
        }
    }

    /**
     * Tells the server how the job has ended here. Only the first call counts.
     *
     * @param causedHere whether this launcher is the cause, and not a rank that all clients have heard of
     */
    void end(Outcome outcome, boolean causedHere) {
        if (!ended) {
            ended = true;
            channel.send(new JobMessage.End(
                    causedHere && outcome.failed()
                            ? new Outcome(outcome.exitCode(), name + " has ended the job: " + outcome.message())
                            : outcome));
        }
    }

    /** The server hangs up once it has the last message. If it runs in this JVM, the other clients need it until they end. */
    @SuppressWarnings("FutureReturnValueIgnored") // it is the same future
    void awaitHangUp() throws InterruptedException {
        boolean hasBegun = begun.getCount() == 0;
        begun.countDown(); // for the timer
        if (connected) {
            hungUp.await(TIME_TO_HANG_UP.toMillis(), TimeUnit.MILLISECONDS);
        }
        if (ownServer != null) {
            if (!hasBegun) { // A second node 0 has a server that nobody has come to.
                ownServer.completeOnTimeout(Outcome.SUCCESS, TIME_TO_HANG_UP.toMillis(), TimeUnit.MILLISECONDS);
            }
            ownServer.join();
        }
    }
}
