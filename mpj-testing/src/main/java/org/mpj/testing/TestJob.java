package org.mpj.testing;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mpj.DeadlockException;
import org.mpj.Mpj;
import org.mpj.internal.inmemory.InMemoryNetwork;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.InProcessJob;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/**
 * A job whose ranks are threads of this JVM, for a test in any framework. Immutable. It starts from the system
 * properties, so {@code -Dmpj.strict} or {@code -Dmpj.shake=7} applies to a whole suite.
 *
 * <pre>{@code
 * TestJob.of(4).strict().run(world -> assertEquals(6, world.allreduce(world.rank(), Op.SUM)));
 * }</pre>
 */
public final class TestJob {
    static final String MEMORY = "memory";
    static final long DEFAULT_TIMEOUT_SECONDS = 60;

    private static final boolean DEBUGGING = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(option -> option.startsWith("-agentlib:jdwp") || option.startsWith("-Xrunjdwp"));

    static {
        try {
            MethodHandles.lookup().ensureInitialized(Mpj.class); // which lets this class in, if it is on the class path
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot reach mpj-core", e);
        }
    }

    /** Each run gets providers of its own, since that of the in-memory transport is the network. */
    private record Wire(String name, Supplier<List<TransportProvider>> providers) {}

    private final List<String> hosts;
    private final Wire wire;
    private final Duration timeout;
    private final Settings settings;

    private TestJob(List<String> hosts, Wire wire, Duration timeout, Settings settings) {
        this.hosts = hosts;
        this.wire = wire;
        this.timeout = timeout;
        this.settings = settings;
    }

    /** So many ranks on one host, in memory, with a minute's time. */
    public static TestJob of(int ranks) {
        if (ranks < 1) {
            throw new IllegalArgumentException("a job needs at least 1 rank, not " + ranks);
        }
        return new TestJob(
                Collections.nCopies(ranks, "host0"),
                wire(MEMORY),
                Duration.ofSeconds(DEFAULT_TIMEOUT_SECONDS),
                Settings.fromSystemProperties());
    }

    /** Over {@code memory}, or over what {@code mpjrun --transport} takes: {@code tcp}, {@code shm}, {@code auto} or your own. */
    public TestJob transport(String name) {
        return new TestJob(hosts, wire(name), timeout, settings);
    }

    /** Over these transports, the preferred one first. For testing a transport, and so as provisional as {@code org.mpj.spi}. */
    public TestJob transport(List<TransportProvider> providers) {
        List<TransportProvider> copy = List.copyOf(providers);
        String name = copy.stream().map(TransportProvider::name).collect(Collectors.joining(" and "));
        return new TestJob(hosts, new Wire(name, () -> copy), timeout, settings);
    }

    private static Wire wire(String name) {
        if (name.equals(MEMORY)) {
            return new Wire(name, () -> List.of(new InMemoryNetwork()));
        }
        try {
            List<TransportProvider> providers = Memberships.starter().transports(name);
            return new Wire(name, () -> providers);
        } catch (CannotStartException e) {
            throw new IllegalArgumentException(e.getMessage() + ", " + MEMORY, e);
        }
    }

    /**
     * Spreads the ranks, in blocks, over so many simulated hosts: {@code host0}, {@code host1} and so on. Whatever
     * depends on placement sees them, but the transport does not.
     */
    public TestJob hosts(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a job needs at least 1 host, not " + count);
        }
        int ranks = hosts.size();
        return hosts(IntStream.range(0, ranks)
                .mapToObj(rank -> "host" + (long) rank * Math.min(count, ranks) / ranks)
                .toList());
    }

    /** Puts each rank on the simulated host of this name. */
    public TestJob hosts(List<String> hostOfRank) {
        if (hostOfRank.size() != hosts.size()) {
            throw new IllegalArgumentException(
                    "there are " + hostOfRank.size() + " hosts for " + hosts.size() + " ranks");
        }
        return new TestJob(List.copyOf(hostOfRank), wire, timeout, settings);
    }

    /** Fails after this long, and says what each rank was doing. There is no limit while the JVM has a debugger's agent. */
    public TestJob timeout(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("the timeout must be more than 0, but it is " + limit);
        }
        return new TestJob(hosts, wire, limit, settings);
    }

    /** In strict mode, as {@code mpjrun --strict}: no send is buffered, and collectives, buffers and requests are checked. */
    public TestJob strict() {
        return property(Membership.STRICT, true);
    }

    /** Delays and interleaves the deliveries of the in-memory transport, as this seed says. */
    public TestJob seed(long seed) {
        return property(InMemoryNetwork.SHAKE, seed);
    }

    /** Whether to fail as soon as no rank can go on. Switch it off where a thread pool from outside works for a rank. */
    public TestJob detectDeadlocks(boolean detect) {
        return property(Membership.DETECT_DEADLOCKS, detect);
    }

    /** With an {@code mpj.*} property for this job alone. */
    public TestJob property(String name, Object value) {
        if (!name.startsWith("mpj.")) {
            throw new IllegalArgumentException("a job's properties start with mpj., but this is " + name);
        }
        return new TestJob(hosts, wire, timeout, settings.with(name, value));
    }

    /**
     * Runs the body on every rank. The first rank to throw ends the job at once, and this throws that exception, even a
     * checked one. Its message, or else a suppressed exception, names the rank and any seed. At the time limit it throws
     * a {@link TimeoutException}.
     *
     * @throws DeadlockException if no rank can go on
     */
    public void run(Mpj.Body body) {
        requireNonNull(body, "body");
        if (!isInMemory() && seed().isPresent() && System.getProperty(InMemoryNetwork.SHAKE) == null) {
            throw new IllegalArgumentException(
                    "a seed shakes the transport \"memory\" only, not \"" + wire.name + "\"");
        }
        new InProcessJob(hosts, settings, wire.providers.get())
                .run(() -> Mpj.run(body), DEBUGGING ? ChronoUnit.FOREVER.getDuration() : timeout)
                .ifPresent(failure -> TestJob.<RuntimeException>rethrow(Blame.assign(failure, toString())));
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable failure) throws T {
        throw (T) failure;
    }

    boolean isInMemory() {
        return wire.name.equals(MEMORY);
    }

    private Optional<String> seed() {
        return settings.text(InMemoryNetwork.SHAKE);
    }

    /** As in {@code 4 ranks, tcp, strict}. */
    @Override
    public String toString() {
        long hostCount = hosts.stream().distinct().count();
        return hosts.size()
                + (hosts.size() == 1 ? " rank" : " ranks")
                + (hostCount == 1 ? "" : " on " + hostCount + " hosts")
                + (isInMemory() ? seed().map(seed -> ", seed " + seed).orElse("") : ", " + wire.name)
                + (settings.flag(Membership.STRICT, false) ? ", strict" : "");
    }
}
