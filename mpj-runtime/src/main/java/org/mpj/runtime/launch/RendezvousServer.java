package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.Durations;
import org.mpj.internal.report.Ranks;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.HeartbeatChannel;
import org.mpj.runtime.control.PortListener;
import org.mpj.tcp.Network;

/** Makes one world of the ranks of several launchers. It starts no rank, and carries none of their messages. */
public final class RendezvousServer {
    /** How long the clients have to take the news of a failure. */
    private static final Duration TIME_TO_HEAR = Duration.ofSeconds(2);

    private static final class Member {
        final HeartbeatChannel<JobMessage, JobMessage> line;
        int number = -1;
        List<String> hosts = List.of();

        Member(ControlConnection connection) {
            line = new HeartbeatChannel<>(JobMessage.class, JobMessage.class, connection.secret());
        }
    }

    /** What a guest has said, or, if nothing, why it is gone. */
    private record Heard(Member guest, @Nullable JobMessage message, String why) {}

    private final int expected;
    private final Duration silence;
    private final Consumer<String> log;
    private final PortListener door;
    private final BlockingQueue<Heard> inbox = new LinkedBlockingQueue<>();

    /** The clients that have come and not ended, by their numbers. */
    private final SortedMap<Integer, Member> clients = new TreeMap<>();

    private boolean begun;
    private Outcome outcome = Outcome.SUCCESS;

    /** Starts to listen for this many clients. */
    public RendezvousServer(int expected, Network network, Consumer<String> log) throws IOException {
        this.expected = expected;
        this.silence = network.silence();
        this.log = log;
        this.door = new PortListener(network, true, log);
    }

    /** What a client needs to call it, with the key. */
    public String address() {
        return door.name();
    }

    /** Returns when every client has ended, or one has failed and the others have been told. */
    public Outcome run(Duration joinLimit) throws InterruptedException {
        Daemons.start("mpj-server", this::admit);
        long deadline = System.nanoTime() + joinLimit.toNanos();
        while (!outcome.failed() && !(begun && clients.isEmpty())) {
            Heard heard = begun ? inbox.take() : inbox.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (heard == null) {
                List<Integer> missing = IntStream.range(0, expected)
                        .filter(number -> !clients.containsKey(number))
                        .boxed()
                        .toList();
                fail(
                        1,
                        Ranks.describe(missing).replace("rank", "client") + " did not come within "
                                + Durations.show(joinLimit) + " (--join-timeout)");
            } else {
                take(heard);
            }
        }
        deadline = System.nanoTime() + TIME_TO_HEAR.toNanos();
        while (!clients.isEmpty() && System.nanoTime() - deadline < 0) {
            Heard heard = inbox.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (heard != null) {
                take(heard);
            }
        }
        door.close();
        return outcome;
    }

    /** It goes on after all have come, so that a second client of one number is told what is wrong. */
    private void admit() {
        try {
            while (true) {
                ControlConnection connection = door.admit(ChronoUnit.FOREVER.getDuration());
                Member guest = new Member(connection);
                connection.carry(
                        guest.line,
                        silence,
                        message -> inbox.add(new Heard(guest, message, "")),
                        why -> inbox.add(new Heard(guest, null, why)));
            }
        } catch (IOException e) {
            // The door is closed.
        }
    }

    private void take(Heard heard) throws InterruptedException {
        Member guest = heard.guest;
        boolean member = guest.equals(clients.get(guest.number));
        if (heard.message instanceof JobMessage.Hello hello) {
            greet(guest, hello);
        } else if (heard.message == null || heard.message instanceof JobMessage.End) {
            guest.line.finish(Duration.ZERO);
            clients.remove(guest.number, guest);
            if (member && heard.message == null) {
                fail(1, "lost client " + guest.number + ": " + heard.why);
            } else if (member
                    && heard.message instanceof JobMessage.End end
                    && end.outcome().failed()) {
                fail(end.outcome().exitCode(), end.outcome().message());
            }
        } else if (member) {
            clients.values().forEach(client -> client.line.send(requireNonNull(heard.message)));
        }
    }

    private void greet(Member guest, JobMessage.Hello hello) {
        int number = hello.client();
        String refusal = number < 0 || number >= expected
                ? "there is no client " + number + "; the server waits for clients 0 to " + (expected - 1)
                : begun || clients.containsKey(number)
                        ? "client " + number + " has come already; give each launcher a number of its own"
                        : outcome.message();
        if (!refusal.isEmpty()) {
            log.accept("refused a client: " + refusal);
            guest.line.send(new JobMessage.End(new Outcome(1, refusal)));
            return;
        }
        guest.number = number;
        guest.hosts = hello.hosts();
        clients.put(number, guest);
        if (clients.size() == expected) {
            begin();
        }
    }

    private void begin() {
        begun = true;
        List<String> places = clients.values().stream()
                .flatMap(client -> client.hosts.stream().map(host -> host + " (client " + client.number + ")"))
                .toList();
        int first = 0;
        for (Member client : clients.values()) {
            client.line.send(new JobMessage.Begin(first, places));
            first += client.hosts.size();
        }
    }

    private void fail(int exitCode, String message) {
        if (!outcome.failed()) {
            outcome = new Outcome(exitCode, message);
            clients.values().forEach(client -> client.line.send(new JobMessage.End(outcome)));
        }
    }
}
