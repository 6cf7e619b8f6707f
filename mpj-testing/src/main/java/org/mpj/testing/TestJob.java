package org.mpj.testing;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.mpj.DeadlockException;
import org.mpj.Mpj;
import org.mpj.internal.inmemory.InMemoryNetwork;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.InProcessJob;
import org.mpj.internal.job.KillPlan;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.resilience.Resilient;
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
    /** For {@link #kill}: a rank that the seed chooses. It is none that is named too, and not rank 0 of a task pool. */
    public static final int ANY_RANK = KillPlan.ANY_RANK;

    /** In place of a number of steps: as many as an undisturbed run takes. */
    static final int WHOLE_RUN = 0;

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

    private record Kills(List<Integer> victims, int within) {}

    private final List<String> hosts;
    private final Wire wire;
    private final Duration timeout;
    private final Settings settings;
    private final Kills kills;

    private TestJob(List<String> hosts, Wire wire, Duration timeout, Settings settings, Kills kills) {
        this.kills = kills;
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
                Settings.fromSystemProperties(),
                new Kills(List.of(), WHOLE_RUN));
    }

    /** Over {@code memory}, or over what {@code mpjrun --transport} takes: {@code tcp}, {@code shm}, {@code auto} or your own. */
    public TestJob transport(String name) {
        return new TestJob(hosts, wire(name), timeout, settings, kills);
    }

    /** Over these transports, the preferred one first. For testing a transport, and so as provisional as {@code org.mpj.spi}. */
    public TestJob transport(List<TransportProvider> providers) {
        List<TransportProvider> copy = List.copyOf(providers);
        String name = copy.stream().map(TransportProvider::name).collect(Collectors.joining(" and "));
        return new TestJob(hosts, new Wire(name, () -> copy), timeout, settings, kills);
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
        return new TestJob(List.copyOf(hostOfRank), wire, timeout, settings, kills);
    }

    /** Fails after this long, and says what each rank was doing. There is no limit while the JVM has a debugger's agent. */
    public TestJob timeout(Duration limit) {
        if (limit.isNegative() || limit.isZero()) {
            throw new IllegalArgumentException("the timeout must be more than 0, but it is " + limit);
        }
        return new TestJob(hosts, wire, limit, settings, kills);
    }

    /** In strict mode, as {@code mpjrun --strict}: no send is buffered, and collectives, buffers and requests are checked. */
    public TestJob strict() {
        return property(Membership.STRICT, true);
    }

    /** Delays and interleaves the deliveries of the in-memory transport, as this seed says. It also chooses when ranks are {@linkplain #kill killed}. */
    public TestJob seed(long seed) {
        return property(InMemoryNetwork.SHAKE, seed);
    }

    /**
     * Kills these ranks, each at a point that the {@linkplain #seed seed} chooses; with no seed, as for the seed 0. A rank that is named
     * twice dies again once it has been replaced. {@link #killThisRank()} says what a death is.
     *
     * <p>So that the points are spread over the whole run, <b>the body first runs once with no deaths</b>, and its steps are counted. A step
     * is the beginning of a call or a wait, or the sending or receiving of a message, the library's own included. A rank counts from when it
     * tolerates failures. If it ends before its step, it dies as it leaves the job.
     *
     * @param ranks each a rank, or {@link #ANY_RANK}
     */
    public TestJob kill(int... ranks) {
        List<Integer> victims = IntStream.of(ranks).boxed().toList();
        for (int rank : ranks) {
            if (rank != ANY_RANK && (rank < 0 || rank >= hosts.size())) {
                throw new IllegalArgumentException("cannot kill rank " + rank + " of " + hosts.size());
            }
        }
        long different = Collections.frequency(victims, ANY_RANK)
                + victims.stream().filter(rank -> rank != ANY_RANK).distinct().count();
        if (different > hosts.size()) {
            throw new IllegalArgumentException("cannot kill " + different + " different ranks of " + hosts.size());
        }
        return new TestJob(hosts, wire, timeout, settings, new Kills(victims, kills.within));
    }

    /** Makes each rank that is {@linkplain #kill killed} die within its first so many steps. The body then does not run undisturbed first. */
    public TestJob killWithin(int steps) {
        if (steps < 1) {
            throw new IllegalArgumentException("a rank needs at least 1 step to be killed in, not " + steps);
        }
        return new TestJob(hosts, wire, timeout, settings, new Kills(kills.victims, steps));
    }

    /**
     * Kills the rank that calls it, from its own thread or one that it has started. To the other ranks it is as if its JVM had been killed.
     * Its threads cannot be stopped, so this call and their later calls of the library throw an {@link Error}, and its main thread is
     * interrupted. Nothing that they throw fails the test. The death itself does, unless the job survives it.
     *
     * @throws IllegalStateException if the thread belongs to no rank of an in-process job
     */
    @SuppressWarnings("DoNotCallSuggester") // to throw is its purpose
    public static void killThisRank() {
        throw InProcessJob.killCallingRank();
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
        return new TestJob(hosts, wire, timeout, settings.with(name, value), kills);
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
        runOnEachRank(() -> Mpj.run(body));
    }

    /** As {@link #run(Mpj.Body)}, with {@link Resilient#run} on every rank. A rank that is killed is replaced by a new thread. */
    public void run(Path directory, Resilient.Body body) {
        requireNonNull(directory, "directory");
        requireNonNull(body, "body");
        runOnEachRank(() -> Resilient.run(directory, body));
    }

    private void runOnEachRank(InProcessJob.Program program) {
        if (!isInMemory()
                && kills.victims.isEmpty()
                && seed().isPresent()
                && System.getProperty(InMemoryNetwork.SHAKE) == null) {
            throw new IllegalArgumentException(
                    "a seed shakes the transport \"memory\" only, not \"" + wire.name + "\"");
        }
        IntToLongFunction within = rank -> kills.within;
        if (!kills.victims.isEmpty() && kills.within == WHOLE_RUN) {
            KillPlan counting = new KillPlan(hosts.size(), List.of(), within, 0);
            runWith(counting, program, this + ", in the undisturbed first run");
            within = counting::stepsTaken;
        }
        long seed = settings.number(InMemoryNetwork.SHAKE, 0, Long.MIN_VALUE, Long.MAX_VALUE);
        runWith(
                kills.victims.isEmpty() ? KillPlan.NONE : new KillPlan(hosts.size(), kills.victims, within, seed),
                program,
                toString());
    }

    private void runWith(KillPlan plan, InProcessJob.Program program, String description) {
        new InProcessJob(hosts, settings, wire.providers.get(), plan)
                .run(program, DEBUGGING ? ChronoUnit.FOREVER.getDuration() : timeout)
                .ifPresent(failure ->
                        TestJob.<RuntimeException>rethrow(FailureTranslator.translate(failure, description)));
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
                + (isInMemory() ? "" : ", " + wire.name)
                + (kills.victims.isEmpty()
                        ? ""
                        : ", " + kills.victims.size() + (kills.victims.size() == 1 ? " death" : " deaths"))
                + (isInMemory() || !kills.victims.isEmpty()
                        ? seed().map(seed -> ", seed " + seed).orElse("")
                        : "")
                + (settings.flag(Membership.STRICT, false) ? ", strict" : "");
    }
}
