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
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Knock;
import org.mpj.runtime.control.Line;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.hosts.Host;
import org.mpj.spi.Contact;
import org.mpj.tcp.Network;
import org.mpj.tcp.Relay;

/** A launcher's line to the {@link Server} that makes its ranks part of a larger world. */
public final class Client {
    private static final Duration TIME_TO_HANG_UP = Duration.ofSeconds(2);

    private final int number;
    private final ControlConnection connection;
    private final Duration silence;
    private final @Nullable Duration joinLimit;
    private final @Nullable Relay relay;
    private final Line<Talk, Talk> line;
    private final CountDownLatch begun = new CountDownLatch(1);
    private final CountDownLatch hungUp = new CountDownLatch(1);

    /** With a relay, the true contacts of this client's ranks, while their meeting is under way. */
    private final Map<Integer, Contact> unrelayed = new ConcurrentHashMap<>();

    private Consumer<News> news = early -> {};
    private boolean ended;

    /**
     * Calls the server.
     *
     * @param joinLimit how long to wait for the other clients, if not as long as the server does
     */
    public Client(int number, String address, Network network, boolean relayed, @Nullable Duration joinLimit)
            throws IOException {
        this.number = number;
        this.connection = Knock.at(address, network, network.silence());
        this.silence = network.silence();
        this.joinLimit = joinLimit;
        this.line = new Line<>(Talk.class, Talk.class, connection.secret());
        this.relay = relayed ? new Relay(network) : null;
    }

    /** Offers this launcher's ranks. A {@link Talk.Begin} or a {@link Talk.End} follows. */
    void join(List<Host> hosts, Consumer<News> news, Consumer<String> log) {
        this.news = news;
        if (relay != null) {
            Daemons.start("mpj-relay", () -> {
                try {
                    relay.run(log);
                } catch (IOException | RuntimeException e) {
                    news.accept(new News.Broke("the relay has failed: " + e));
                }
            });
        }
        line.send(new Talk.Hello(number, hosts.stream().map(Host::name).toList()));
        connection.carry(line, silence, this::take, why -> {
            news.accept(new News.FromServer(new Talk.End(new Outcome(1, "lost the server: " + why))));
            hungUp.countDown();
        });
        Duration limit = joinLimit;
        if (limit != null) {
            Daemons.start("mpj-join-timer", () -> {
                if (!begun.await(limit.toMillis(), TimeUnit.MILLISECONDS)) {
                    news.accept(new News.Broke(
                            "the other clients did not come within " + Durations.show(limit) + " (--join-timeout)"));
                }
            });
        }
    }

    void send(Talk talk) {
        if (relay != null && talk instanceof Talk.Said said && said.message() instanceof Message.Meet meet) {
            unrelayed.put(said.rank(), meet.contact());
            front(relay, said.rank(), meet.contact(), line::send);
        } else if (talk instanceof Talk.Said said && said.message() instanceof Message.CannotStart failure) {
            line.send(
                    new Talk.Said(said.rank(), new Message.CannotStart("client " + number + ": " + failure.reason())));
        } else {
            line.send(talk);
        }
    }

    private void take(Talk talk) {
        Consumer<Talk> pass = each -> news.accept(new News.FromServer(each));
        if (talk instanceof Talk.Begin) {
            begun.countDown();
        }
        if (relay != null && talk instanceof Talk.Said said && said.message() instanceof Message.Meet meet) {
            Contact own = unrelayed.remove(said.rank());
            if (own == null) {
                front(relay, said.rank(), meet.contact(), pass);
            } else {
                pass.accept(new Talk.Said(said.rank(), new Message.Meet(own)));
            }
        } else {
            pass.accept(talk);
        }
    }

    /** Passes on a rank's wish to meet, with the relay's address in place of its own. */
    private void front(Relay relay, int rank, Contact contact, Consumer<Talk> next) {
        try {
            next.accept(new Talk.Said(rank, new Message.Meet(relay.front(rank, contact))));
        } catch (IOException e) {
            news.accept(new News.Broke("cannot relay for rank " + rank + ": " + e.getMessage()));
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
            line.send(new Talk.End(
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
