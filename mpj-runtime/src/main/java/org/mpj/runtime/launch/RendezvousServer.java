package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DebugLog;
import org.mpj.internal.report.Durations;
import org.mpj.internal.report.Ranks;
import org.mpj.net.Network;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.PortListener;

/** Makes one world of the ranks of several launchers. It starts no rank, and carries none of their messages. */
public final class RendezvousServer {
    /** How long the clients have to learn of a failure. */
    private static final Duration FAILURE_DELIVERY_TIMEOUT = Duration.ofSeconds(2);

    private static final class Client {
        final HeartbeatChannel<JobMessage, JobMessage> channel;
        int number = -1;
        List<String> hosts = List.of();

        /** Its own ranks, and those that it has adopted. */
        final List<Integer> ranks = new ArrayList<>();

        Client(ControlConnection connection) {
            channel = new HeartbeatChannel<>(JobMessage.class, JobMessage.class, connection.secret());
        }
    }

    /** What a client has sent, or, if nothing, why it is gone. */
    private record Received(Client client, @Nullable JobMessage message, String why) {}

    private final int expected;

    /** What the user calls a client. */
    private final String noun;

    private final PortListener port;
    private final Duration silence;
    private final Consumer<String> log;
    private final BlockingQueue<Received> inbox = new LinkedBlockingQueue<>();

    /** The clients that have come and not ended, by their numbers. */
    private final SortedMap<Integer, Client> clients = new TreeMap<>();

    /** Those that have been told why they are refused, and have yet to hang up. */
    private final Set<Client> refused = new HashSet<>();

    /** Of the server's limit and its clients', the one that ends first. */
    private Duration joinLimit = Duration.ZERO;

    private long joinDeadlineNanos;
    private boolean begun;

    /** Whether a rank has asked for the job to survive deaths. */
    private boolean maySurvive;

    private Outcome outcome = Outcome.SUCCESS;

    /** @param forNodes whether the clients are those of {@code --nodes} */
    public RendezvousServer(int expected, boolean forNodes, PortListener port, Network network, Consumer<String> log) {
        this.expected = expected;
        this.noun = forNodes ? "node" : "client";
        this.port = port;
        this.silence = network.silence();
        this.log = log;
    }

    /** Returns when every client has ended, or one has failed and the others have been told. */
    public Outcome run(Duration limit) throws InterruptedException {
        Daemons.start("mpj-server", this::admit);
        joinLimit = limit;
        joinDeadlineNanos = System.nanoTime() + limit.toNanos();
        while (!outcome.failed() && !(begun && clients.isEmpty())) {
            Received received = begun ? inbox.take() : next(joinDeadlineNanos);
            if (received == null) {
                fail(1, missing() + " did not come within " + Durations.show(joinLimit) + " (--join-timeout)");
            } else {
                take(received);
            }
        }
        long deadline = System.nanoTime() + FAILURE_DELIVERY_TIMEOUT.toNanos();
        for (Received received; !(clients.isEmpty() && refused.isEmpty()) && (received = next(deadline)) != null; ) {
            take(received);
        }
        port.close();
        return outcome;
    }

    private @Nullable Received next(long deadlineNanos) throws InterruptedException {
        long left = deadlineNanos - System.nanoTime();
        return left < 0 ? null : inbox.poll(left, TimeUnit.NANOSECONDS);
    }

    private String missing() {
        return Ranks.describe(IntStream.range(0, expected)
                        .filter(number -> !clients.containsKey(number))
                        .boxed()
                        .toList())
                .replace("rank", noun);
    }

    /** It goes on after all have come, so that a second client of one number is told what is wrong. */
    private void admit() {
        try {
            while (true) {
                ControlConnection connection = port.acceptConnection(ChronoUnit.FOREVER.getDuration());
                Client client = new Client(connection);
                connection.startHeartbeat(
                        client.channel,
                        silence,
                        message -> inbox.add(new Received(client, message, "")),
                        why -> inbox.add(new Received(client, null, why)));
            }
        } catch (IOException e) {
            // The port is closed.
        }
    }

    private void take(Received received) throws InterruptedException {
        Client client = received.client;
        JobMessage message = received.message;
        boolean registered = client.equals(clients.get(client.number));
        if (message instanceof JobMessage.Register registration) {
            register(client, registration);
        } else if (message == null || message instanceof JobMessage.End) {
            client.channel.finish(Duration.ZERO);
            clients.remove(client.number, client);
            refused.remove(client);
            if (registered && message == null) {
                lose(client, "lost " + noun + " " + client.number + ": " + received.why);
            } else if (registered
                    && message instanceof JobMessage.End end
                    && end.outcome().failed()) {
                fail(end.outcome().exitCode(), end.outcome().message());
            }
        } else if (registered) {
            maySurvive |= message instanceof JobMessage.FromRank fromRank
                    && fromRank.message() instanceof ControlMessage.ForSupervisor;
            repeat(requireNonNull(message));
        }
    }

    private void repeat(JobMessage message) {
        clients.values().forEach(each -> each.channel.send(message));
    }

    /** In a job that may survive, a client counts as a host. The others then decide, as they do for any lost host. */
    private void lose(Client client, String what) {
        Optional<Client> adopter = clients.values().stream().min(Comparator.comparing(each -> each.ranks.size()));
        if (maySurvive && adopter.isPresent()) {
            adopter.get().ranks.addAll(client.ranks);
            adopter.get().channel.send(new JobMessage.Adopt(client.ranks));
            repeat(new JobMessage.HostLost(client.ranks.stream().sorted().toList(), what));
        } else {
            fail(1, what);
        }
    }

    private void register(Client client, JobMessage.Register registration) {
        int number = registration.client();
        boolean disagrees = registration.nodes() != 0 && registration.nodes() != expected;
        String refusal = outcome.message();
        if (disagrees) {
            refusal =
                    "node " + number + " has --nodes " + registration.nodes() + ", but node 0 has --nodes " + expected;
        } else if (number < 0 || number >= expected) {
            refusal = "there is no client " + number + "; the server waits for clients 0 to " + (expected - 1);
        } else if (begun || clients.containsKey(number)) {
            refusal = noun + " " + number + " has come already; give each launcher a number of its own";
        }
        if (refusal.isEmpty()) {
            accept(client, registration);
            return;
        }
        if (disagrees && !begun) { // nobody can tell which of them is right
            fail(1, refusal);
        } else if (!outcome.failed()) {
            log.accept("refused a " + noun + ": " + refusal);
        }
        client.channel.send(new JobMessage.End(new Outcome(1, refusal)));
        refused.add(client);
    }

    private void accept(Client client, JobMessage.Register registration) {
        client.number = registration.client();
        client.hosts = registration.hosts();
        clients.put(client.number, client);
        DebugLog.log(RendezvousServer.class, "{} {} has come: {} of {}", noun, client.number, clients.size(), expected);
        Duration limit = Duration.ofSeconds(registration.joinSeconds());
        if (!limit.isZero() && limit.toNanos() < joinDeadlineNanos - System.nanoTime()) {
            joinLimit = limit;
            joinDeadlineNanos = System.nanoTime() + limit.toNanos();
        }
        if (clients.size() == expected) {
            begin();
        } else {
            repeat(new JobMessage.Waiting(missing()));
        }
    }

    private void begin() {
        begun = true;
        List<String> places = clients.values().stream()
                .flatMap(client -> client.hosts.stream().map(host -> host + " (" + noun + " " + client.number + ")"))
                .toList();
        int first = 0;
        for (Client client : clients.values()) {
            client.channel.send(new JobMessage.Begin(first, places));
            IntStream.range(first, first + client.hosts.size()).forEach(client.ranks::add);
            first += client.hosts.size();
        }
    }

    private void fail(int exitCode, String message) {
        if (!outcome.failed()) {
            outcome = new Outcome(exitCode, message);
            repeat(new JobMessage.End(outcome));
        }
    }
}
