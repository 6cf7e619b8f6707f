package org.mpj.suite;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.internal.job.InProcessJob;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** Runs a test's ranks as threads: over one transport, on one kind of communicator, and within a deadline. */
record Setup(Wire wire, Kind kind, Settings settings) {
    private static final Duration DEADLINE = Duration.ofSeconds(100);

    enum Kind {
        WORLD,
        DUPLICATE,
        REVERSED
    }

    static Stream<Setup> all() {
        return Stream.of(Wire.values())
                .flatMap(wire ->
                        Stream.of(Kind.values()).map(kind -> new Setup(wire, kind, Settings.fromSystemProperties())));
    }

    Setup with(String property, Object value) {
        return new Setup(wire, kind, settings.with(property, value));
    }

    void run(int ranks, Mpj.Body body) {
        run(Collections.nCopies(ranks, "here"), body);
    }

    void run(List<String> hosts, Mpj.Body body) {
        run(hosts, List.of(wire.newProvider()), body);
    }

    void run(List<String> hosts, List<TransportProvider> transports, Mpj.Body body) {
        InProcessJob job = new InProcessJob(hosts, settings, transports);
        assertTimeoutPreemptively(DEADLINE, () -> job.run(() -> Mpj.run(world -> body.run(derive(world)))))
                .ifPresent(failure -> {
                    throw new AssertionError(
                            "world " + failure.who() + " of " + hosts.size() + " failed", failure.cause());
                });
    }

    private Communicator derive(Communicator world) {
        return switch (kind) {
            case WORLD -> world;
            case DUPLICATE -> world.dup();
            case REVERSED -> world.split(0, -world.rank());
        };
    }

    @Override
    public String toString() {
        return wire + " " + kind;
    }
}
