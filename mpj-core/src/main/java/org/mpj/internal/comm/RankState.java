package org.mpj.internal.comm;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.inspect.RankInspector;
import org.mpj.internal.inspect.RankThreads;
import org.mpj.internal.inspect.RequestTracker;
import org.mpj.internal.job.ListeningPort;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.Contexts;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.profile.Site;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.progress.Killed;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.progress.Progress;
import org.mpj.internal.progress.Task;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.ReportLine;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.internal.trace.TraceRecorder;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.slf4j.LoggerFactory;

/** One rank's part in a job: its engine, its first communicators, and what all its communicators share. */
public final class RankState {
    /** Users know a rank by its public type. */
    static final String LOGGER = "org.mpj.Job";

    public final Membership membership;
    public final Messenger messenger;
    public final RankExit exit = new RankExit(this);
    public final CommState world;
    public final CommState self;

    final Progress progress;
    final Contexts contexts;
    final Settings settings;
    final Duration spawnLimit;
    final RequestSet requests;
    final RankThreads threads = new RankThreads();
    final Callbacks callbacks = new Callbacks(threads::add);
    final Set<ListeningPort> openPorts = ConcurrentHashMap.newKeySet();

    /** Null, except in strict mode. */
    final @Nullable RequestTracker tracker;

    /** The communicators that are not closed. Guarded by the progress lock. */
    final Set<CommState> openComms = new LinkedHashSet<>();

    /** The pending requests that a future stands for. The program may wait for those unseen. Guarded by the progress lock. */
    final Set<RequestState> withFutures = new LinkedHashSet<>();

    /** Whether this rank listens for other machines. Once true, it stays so. */
    volatile boolean multiHost;

    /** Null if the launcher has no supervisor. */
    final @Nullable SupervisorLink supervisor;

    /** The world rank that the last exception about a missing peer has named. */
    volatile int lastMissingPeer = Fault.NOBODY;

    /** Null until {@link #recovery()} makes it. Guarded by the progress lock. */
    @Nullable
    Recovery recovery;

    private final Function<Fault, RuntimeException> exceptions;
    private final boolean detectsDeadlocks;
    private final Map<Class<?>, Feature> features = new ConcurrentHashMap<>();
    private volatile @Nullable CommState parent;

    private RankState(
            Membership membership, Messenger messenger, Settings settings, Function<Fault, RuntimeException> exceptions)
            throws IOException {
        CommConfig own = CommConfig.of(settings);
        this.membership = membership;
        this.messenger = messenger;
        this.settings = settings;
        this.exceptions = exceptions;
        this.progress = messenger.progress;
        this.contexts = new Contexts(messenger);
        this.requests = new RequestSet(progress);
        this.spawnLimit = Duration.ofSeconds(settings.number("mpj.spawn.timeout", 120, Integer.MAX_VALUE));
        this.multiHost = membership.multiHost();
        this.tracker = own.strict() ? new RequestTracker() : null;
        this.detectsDeadlocks = membership.detectsDeadlocks(settings);
        if (tracker != null) {
            progress.observe(tracker);
        }
        if (detectsDeadlocks) {
            progress.observe(threads);
        }

        Context worldContext = contexts.create();
        Context selfContext = contexts.create();
        messenger.open(membership.transports());
        Peer[] members = messenger.join(membership.meet(messenger.contact(multiHost)), membership.rank());
        supervisor = membership.supervisor();
        worldContext.bind(members, new long[members.length], membership.rank());
        selfContext.bind(new Peer[] {messenger.self()}, new long[] {selfContext.id()}, 0);
        world = new CommState(
                this, null, worldContext, CommConfig.of(members[0].contact().settings()), "world");
        self = new CommState(this, null, selfContext, own, "self");
        progress.setReviewer(new WaitReviewer(this));
        Observer launchers = membership.observer();
        if (launchers != null) {
            progress.observe(launchers);
        }
    }

    /** {@code exceptions} makes what a call throws for a fault, whose text is the whole message. */
    public static RankState join(Membership membership, Function<Fault, RuntimeException> exceptions) {
        return Profiler.asOneCall(Site.Kind.CONNECT, "init", () -> start(membership, exceptions));
    }

    private static RankState start(Membership membership, Function<Fault, RuntimeException> exceptions) {
        Settings settings = membership.settings();
        Messenger messenger =
                new Messenger(membership.host(), settings, membership.ranksOnHost(), membership.crowded(), error -> {
                    if (error instanceof Killed) {
                        throw error;
                    }
                    return exceptions.apply(new Fault(
                            Fault.Kind.OTHER,
                            "rank " + membership.rank() + " can communicate no more, since a call was cut short by "
                                    + error,
                            Fault.NOBODY,
                            error));
                });
        RankState rank = null;
        messenger.progress.lock();
        try {
            rank = new RankState(membership, messenger, settings, exceptions);
        } catch (IOException e) {
            throw exceptions.apply(new Fault(
                    Fault.Kind.OTHER,
                    "rank " + membership.rank() + " cannot join the job: " + e.getMessage(),
                    Fault.NOBODY,
                    e));
        } finally {
            if (rank == null) {
                messenger.stop(Fault.of(Fault.Kind.OTHER, "this rank did not join the job"));
            }
            messenger.progress.unlock();
        }
        Member member = rank.new Member();
        membership.joined(member);
        if (rank.supervisor != null) {
            rank.supervisor.listen(member);
        }
        rank.getReady();
        return rank;
    }

    private void getReady() {
        String port = membership.parentPort();
        try {
            if (Profiler.JVM != null) {
                startProfile(Profiler.JVM.trace);
            }
            parent = port.isEmpty() ? null : DynamicProcesses.connect(world, port, 0, spawnLimit, "parent");
        } catch (RuntimeException e) {
            exit.fail(e);
            throw e;
        }
        if (parent != null) {
            membership.metParents();
        }
        Memberships.markRuntimePropertiesRead(settings);
        if (membership.rank() == 0 && !settings.unread().isEmpty()) {
            LoggerFactory.getLogger(LOGGER).warn("nothing in this job reads the properties {}", settings.unread());
        }
    }

    private void startProfile(@Nullable TraceRecorder trace) {
        if (trace != null) {
            trace.setClock(Clocks.offset(world));
        }
        world.runLocked(
                () -> progress.observe(Profiler.observer(messenger.self().id(), messenger::hasTransferUnderWay)));
    }

    /** The way to the ranks that spawned this world, or null. */
    public @Nullable CommState parent() {
        return parent;
    }

    /** This rank's one feature of a class, which the first call makes. Called under the lock. */
    public <T extends Feature> T feature(Class<T> type, Function<RankState, T> maker) {
        return type.cast(features.computeIfAbsent(type, absent -> maker.apply(this)));
    }

    /** Called under the lock. */
    Recovery recovery() {
        if (recovery == null) {
            recovery = new Recovery(this);
        }
        return recovery;
    }

    /** Takes a new communicator. Called under the lock. */
    void added(CommState comm, @Nullable CommState derivedFrom) {
        openComms.add(comm);
        if (recovery != null) {
            recovery.added(comm, derivedFrom);
        }
    }

    Collection<Feature> features() {
        return features.values();
    }

    private List<ReportLine> describeHeld() {
        return features().stream()
                .flatMap(feature -> feature.describeHeld().stream())
                .toList();
    }

    /** Whether the program has yet to learn that some request is complete. Only strict mode knows. */
    public boolean mayHaveOpenRequests() {
        return tracker == null || tracker.hasOpenRequests();
    }

    RuntimeException exception(Fault fault) {
        if (fault.kind() == Fault.Kind.PEER_FAILED && fault.worldRank() < world.size()) {
            lastMissingPeer = fault.worldRank();
        }
        return exceptions.apply(fault);
    }

    /** What the ranks of another world need to know of this one. A world of one has had no use for transports so far. */
    Contact contact(boolean forOtherHosts) throws IOException {
        progress.lock();
        try {
            if (!messenger.hasTransports() && !exit.hasBegun()) {
                messenger.open(Memberships.starter().transports());
            }
            Contact contact = messenger.contact(multiHost || forOtherHosts);
            multiHost |= forOtherHosts;
            return contact;
        } finally {
            progress.unlock();
        }
    }

    /** Starts to listen for other jobs, until {@link #closePort} or the end of this rank. */
    public ListeningPort openPort() {
        return self.locked(() -> {
            try {
                ListeningPort port = Memberships.starter().openPort(settings, true);
                openPorts.add(port);
                return port;
            } catch (IOException e) {
                throw world.failure(
                        "openPort", new Fault(Fault.Kind.OTHER, String.valueOf(e.getMessage()), Fault.NOBODY, e));
            }
        });
    }

    public void closePort(ListeningPort port) {
        port.close();
        openPorts.remove(port);
    }

    /** How whoever started the job looks at this rank, and ends it. */
    final class Member implements Membership.Member, Consumer<FromSupervisor> {
        private volatile long eventsSeen;

        @Override
        public void leave(Duration limit) {
            exit.leaveForProgram(limit);
        }

        @Override
        public void stop(String reason) {
            exit.stop(reason);
        }

        @Override
        public void accept(FromSupervisor message) {
            progress.post(Task.of(() -> recovery().take(message)));
        }

        @Override
        public void kill(Killed killed) {
            progress.fatalError = killed;
            progress.sleeper.wakeUp();
            progress.wakeProgressThread();
        }

        @Override
        public boolean isClosing() {
            return exit.isClosing();
        }

        @Override
        public RankSnapshot snapshot(boolean thorough) {
            // A rank that has communicated since it was last asked is not stuck, and need not be held up.
            long events = progress.events;
            boolean active = events != eventsSeen && !exit.hasBegun();
            eventsSeen = events;
            return active && !thorough && !detectsDeadlocks
                    ? RankSnapshot.of(RankSnapshot.State.BUSY, List.of())
                    : RankInspector.of(contexts, threads, withFutures, RankState.this::describeHeld, thorough);
        }
    }
}
