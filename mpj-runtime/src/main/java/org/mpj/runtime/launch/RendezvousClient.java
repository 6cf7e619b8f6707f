package org.mpj.runtime.launch;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.Durations;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.PortConnector;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;
import org.mpj.tcp.Network;
import org.mpj.tcp.Relay;

/** A launcher's line to the {@link RendezvousServer} that makes its ranks part of a larger world. */
public final class RendezvousClient {
    private static final Duration TIME_TO_HANG_UP = Duration.ofSeconds(2);

    private final int number;
    private final ControlConnection connection;
    private final Duration silence;
    private final @Nullable Duration joinLimit;
    private final @Nullable Relay relay;
    private final HeartbeatChannel<JobMessage, JobMessage> line;
    private final CountDownLatch begun = new CountDownLatch(1);
    private final CountDownLatch hungUp = new CountDownLatch(1);

    /** With a relay, the true contacts of this client's ranks, while their meeting is under way. */
    private final Map<Integer, Contact> unrelayed = new ConcurrentHashMap<>();

    private Consumer<CoordinatorEvent> events = early -> {};
    private boolean ended;

    /**
     * Calls the server.
     *
     * @param joinLimit how long to wait for the other clients, if not as long as the server does
     */
    public RendezvousClient(int number, String address, Network network, boolean relayed, @Nullable Duration joinLimit)
            throws IOException {
        this.number = number;
        this.connection = PortConnector.at(address, network, network.silence());
        this.silence = network.silence();
        this.joinLimit = joinLimit;
        this.line = new HeartbeatChannel<>(JobMessage.class, JobMessage.class, connection.secret());
        this.relay = relayed ? new Relay(network) : null;
    }

    /** Offers this launcher's ranks. A {@link JobMessage.Begin} or a {@link JobMessage.End} follows. */
    void join(List<Host> hosts, Consumer<CoordinatorEvent> events, Consumer<String> log) {
        this.events = events;
        if (relay != null) {
            Daemons.start("mpj-relay", () -> {
                try {
                    relay.run(log);
                } catch (IOException | RuntimeException e) {
                    events.accept(new CoordinatorEvent.LauncherFailed("the relay has failed: " + e));
                }
            });
        }
        line.send(new JobMessage.Hello(number, hosts.stream().map(Host::name).toList()));
        connection.carry(line, silence, this::take, why -> {
            events.accept(
                    new CoordinatorEvent.FromServer(new JobMessage.End(new Outcome(1, "lost the server: " + why))));
            hungUp.countDown();
        });
        Duration limit = joinLimit;
        if (limit != null) {
            Daemons.start("mpj-join-timer", () -> {
                if (!begun.await(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                    events.accept(new CoordinatorEvent.LauncherFailed(
                            "the other clients did not come within " + Durations.show(limit) + " (--join-timeout)"));
                }
            });
        }
    }

    void send(JobMessage message) {
        if (relay != null
                && message instanceof JobMessage.FromRank said
                && said.message() instanceof ControlMessage.Join meet) {
            unrelayed.put(said.rank(), meet.contact());
            front(relay, said.rank(), meet.contact(), line::send);
        } else if (message instanceof JobMessage.FromRank said
                && said.message() instanceof ControlMessage.CannotStart failure) {
            line.send(new JobMessage.FromRank(
                    said.rank(), new ControlMessage.CannotStart("client " + number + ": " + failure.reason())));
        } else {
            line.send(message);
        }
    }

    private void take(JobMessage message) {
        Consumer<JobMessage> pass = each -> events.accept(new CoordinatorEvent.FromServer(each));
        if (message instanceof JobMessage.Begin) {
            begun.countDown();
        }
        if (relay != null
                && message instanceof JobMessage.FromRank said
                && said.message() instanceof ControlMessage.Join meet) {
            Contact own = unrelayed.remove(said.rank());
            if (own == null) {
                front(relay, said.rank(), meet.contact(), pass);
            } else {
                pass.accept(new JobMessage.FromRank(said.rank(), new ControlMessage.Join(own)));
            }
        } else {
            pass.accept(message);
        }
    }

    /** Passes on a rank's wish to meet, with the relay's address in place of its own. */
    private void front(Relay relay, int rank, Contact contact, Consumer<JobMessage> next) {
        try {
            next.accept(new JobMessage.FromRank(rank, new ControlMessage.Join(relay.front(rank, contact))));
        } catch (IOException e) {
            events.accept(new CoordinatorEvent.LauncherFailed("cannot relay for rank " + rank + ": " + e.getMessage()));
        }
    }

    /**
     * Tells the server how the job has ended here. Only the first call counts.
     *
     * @param ownDoing whether this launcher is the cause, and not a rank that all clients have heard of
     */
    void end(Outcome outcome, boolean ownDoing) {
        if (!ended) {
            ended = true;
            line.send(new JobMessage.End(
                    ownDoing && outcome.failed()
                            ? new Outcome(
                                    outcome.exitCode(), "client " + number + " has ended the job: " + outcome.message())
                            : outcome));
        }
    }

    /** The server hangs up once it has the last words. */
    void awaitHangUp() throws InterruptedException {
        hungUp.await(TIME_TO_HANG_UP.toMillis(), TimeUnit.MILLISECONDS);
    }
}
