package org.mpj.suite;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.spi.TransportProvider;
import org.mpj.testing.TestJob;

/** Runs a test's ranks as threads: over one transport, on one kind of communicator, and within a deadline. */
record Setup(Wire wire, Kind kind, Map<String, Object> properties) {
    private static final Duration DEADLINE = Duration.ofSeconds(100);

    private static final AtomicLong NEXT_SEED = new AtomicLong();

    enum Kind {
        WORLD,
        DUPLICATE,
        REVERSED
    }

    static Stream<Setup> all() {
        Stream<Setup> calm =
                Wire.supported().flatMap(wire -> Stream.of(Kind.values()).map(kind -> new Setup(wire, kind, Map.of())));
        return Stream.concat(calm, shaken());
    }

    /** Each test has seeds of its own. {@code -Dsuite.seeds=100} gives it more. */
    static Stream<Setup> shaken() {
        return Stream.generate(() -> Wire.MEMORY.world().with("mpj.shake", NEXT_SEED.getAndIncrement()))
                .limit(Integer.getInteger("suite.seeds", 3));
    }

    Setup with(String property, Object value) {
        Map<String, Object> more = new HashMap<>(properties);
        more.put(property, value);
        return new Setup(wire, kind, more);
    }

    void run(int ranks, Mpj.Body body) {
        run(Collections.nCopies(ranks, "here"), body);
    }

    void run(List<String> hosts, Mpj.Body body) {
        run(hosts, List.of(wire.newProvider()), body);
    }

    void run(List<String> hosts, List<TransportProvider> transports, Mpj.Body body) {
        TestJob job =
                TestJob.of(hosts.size()).hosts(hosts).transport(transports).timeout(DEADLINE);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            job = job.property(property.getKey(), property.getValue());
        }
        job.run(world -> body.run(derive(world)));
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
        return wire + " " + kind + (properties.isEmpty() ? "" : " " + properties);
    }
}
