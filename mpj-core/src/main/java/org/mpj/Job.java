package org.mpj;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.coll.ScratchPool;
import org.mpj.internal.engine.Context;
import org.mpj.internal.engine.Engine;
import org.mpj.internal.engine.Fault;
import org.mpj.internal.engine.Peer;
import org.mpj.internal.engine.Progress;
import org.mpj.internal.engine.Survey;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.trace.TraceRecorder;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.slf4j.LoggerFactory;

/** One rank's membership of a job, from {@link Mpj#init()} to {@link #close()}. */
public final class Job implements AutoCloseable {
    final Engine engine;

    final ScratchPool scratchPool = new ScratchPool();
    final Callbacks callbacks;

    final Membership membership;
    final Settings settings;
    final Duration spawnLimit;

    /** Null, except in strict mode. */
    final @Nullable Ledger ledger;

    /** Those of the communicators that are not closed. Guarded by the progress lock. */
    final Set<Scope> openScopes = new LinkedHashSet<>();

    private final Set<Port> openPorts = ConcurrentHashMap.newKeySet();
    private final boolean detectsDeadlocks;
    private final Communicator world;
    private final Communicator self;

    private volatile @Nullable InterCommunicator parent;

    /** Whether this rank listens for other machines. Once true, it stays so. */
    volatile boolean wide;

    /** Written under the progress lock. */
    volatile boolean closed;

    private volatile boolean leavesUrgently;

    /** Those of the closed communicators, and when the last of their calls was made. Guarded by the progress lock. */
    private CollectiveTotals totals = CollectiveTotals.NONE;

    private long lastCallAt;

    /** The first disagreement over a collective that only leaving can throw for. Guarded by the progress lock. */
    private @Nullable MpjException disagreement;

    /** The first collective of another rank that this one never came to. Guarded by the progress lock. */
    private @Nullable MpjException missedCall;

    private Job(Membership membership, Engine engine, Settings settings, Terms own, Context worldContext) {
        this.settings = settings;
        this.spawnLimit = Duration.ofSeconds(settings.number("mpj.spawn.timeout", 120, Integer.MAX_VALUE));
        this.wide = membership.wide();
        this.membership = membership;
        this.engine = engine;
        engine.progress()
                .onFatalError(error -> new MpjException(
                        "rank " + membership.rank() + " can communicate no more, since a call was cut short by "
                                + error,
                        error));
        this.callbacks = new Callbacks(engine::enlist);
        this.ledger = own.strict() ? new Ledger() : null;
        if (ledger != null) {
            engine.observe(ledger);
        }
        this.detectsDeadlocks = membership.detectsDeadlocks(settings);
        if (detectsDeadlocks) {
            engine.observeCallers();
        }

        Context selfContext = engine.newContext();
        selfContext.bind(new Peer[] {engine.self()}, new long[] {selfContext.id()}, 0);
        world = new Communicator(
                this, worldContext, Terms.of(worldContext.peer(0).settings()), "world");
        self = new Communicator(this, selfContext, own, "self");
    }

    static Job join(Membership membership) {
        Settings settings = membership.settings();
        Terms own = Terms.of(settings);
        Engine engine = new Engine(membership.host(), settings, membership.crowded());
        engine.ranksOnHost = membership.ranksOnHost();
        Job job = null;
        engine.progress().lock();
        try {
            engine.open(membership.transports());
            List<Contact> contacts = membership.meet(engine.contact(membership.wide()));
            job = new Job(membership, engine, settings, own, engine.join(contacts, membership.rank()));
        } catch (IOException e) {
            throw new MpjException("rank " + membership.rank() + " cannot join the job: " + e.getMessage(), e);
        } finally {
            if (job == null) {
                engine.stop(Fault.of(Fault.Kind.OTHER, "this rank did not join the job"));
            }
            engine.progress().unlock();
        }
        membership.joined(job.new Remote());
        job.getReady();
        Memberships.excuse(settings);
        if (membership.rank() == 0 && !settings.unread().isEmpty()) {
            LoggerFactory.getLogger(Job.class).warn("nothing in this job reads the properties {}", settings.unread());
        }
        return job;
    }

    private void getReady() {
        String port = membership.parentPort();
        try {
            if (settings.flag(TraceRecorder.PROPERTY, false)) {
                startTrace();
            }
            parent = port.isEmpty() ? null : Approaches.connect(world, port, 0, spawnLimit, "parent");
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
        if (parent != null) {
            membership.metParents();
        }
    }

    private void startTrace() {
        TraceRecorder recorder =
                new TraceRecorder(engine.self(), settings, world.size(), Clocks.offset(world), membership::traced);
        engine.progress().lock();
        try {
            engine.observe(recorder);
        } finally {
            engine.progress().unlock();
        }
    }

    /** What the ranks of another world need to know of this one. A world of one has had no use for transports so far. */
    Contact contact(boolean widen) throws IOException {
        self.scope.lockOpen();
        try {
            if (!engine.hasTransports()) {
                engine.open(Memberships.starter().transports());
            }
            Contact contact = engine.contact(wide || widen);
            wide |= widen;
            return contact;
        } finally {
            self.scope.progress.unlock();
        }
    }

    /** The ranks that spawned this world, if any did ({@code MPI_Comm_get_parent}). */
    public Optional<InterCommunicator> parent() {
        return Optional.ofNullable(parent);
    }

    /** Starts to listen for other jobs, on this machine or any other ({@code MPI_Open_port}). See {@link Communicator#accept}. */
    public Port openPort() {
        self.scope.lockOpen();
        try {
            Port port = new Port(Memberships.starter().openPort(settings, true), openPorts);
            openPorts.add(port);
            return port;
        } catch (IOException e) {
            throw new MpjException(world.scope.message("openPort", String.valueOf(e.getMessage())), e);
        } finally {
            self.scope.progress.unlock();
        }
    }

    /**
     * Lets every rank of this job, spawned ones too, find a port by the name of a service ({@code MPI_Publish_name}). It
     * replaces any port of that name.
     *
     * @throws UnsupportedOperationException unless {@code mpjrun} has started the job, or it is in process
     */
    public void publish(String service, String portName) {
        if (portName.isEmpty()) {
            throw new IllegalArgumentException("a port's name cannot be empty");
        }
        membership.directory(requireNonNull(service, "service"), portName);
    }

    /** Withdraws what {@link #publish} has made known ({@code MPI_Unpublish_name}). */
    public void unpublish(String service) {
        membership.directory(requireNonNull(service, "service"), "");
    }

    /** The name of the port that has been {@linkplain #publish published} for a service ({@code MPI_Lookup_name}). It does not wait. */
    public Optional<String> lookup(String service) {
        return Optional.of(membership.directory(requireNonNull(service, "service"), null))
                .filter(port -> !port.isEmpty());
    }

    /** The communicator of all ranks ({@code MPI_COMM_WORLD}). */
    public Communicator world() {
        return world;
    }

    /** The communicator of this rank alone ({@code MPI_COMM_SELF}). */
    public Communicator self() {
        return self;
    }

    /** The name of this rank's host ({@code MPI_Get_processor_name}). */
    public String hostName() {
        return engine.self().host();
    }

    /**
     * Ends every rank, and makes {@code mpjrun} return this code ({@code MPI_Abort}). It never returns; in an in-process
     * job it throws an {@link MpjException}.
     */
    public void abort(int exitCode) {
        membership.abort(exitCode);
        throw new MpjException("rank " + world.rank() + " aborted the job with exit code " + exitCode);
    }

    /** Ends the job as it would if this exception went uncaught. Like {@link #abort(int)}, it never returns. */
    public void abort(Throwable cause) {
        membership.abort(cause);
        throw new MpjException("rank " + world.rank() + " aborted the job: " + cause, cause);
    }

    /**
     * Leaves the job ({@code MPI_Finalize}). Every message that this rank has sent is delivered first. A receiver keeps
     * those that it has not asked for yet in up to an eighth of its heap; for any beyond that, this call waits for the receive. If the link breaks first, this call still succeeds, and the receive fails.
     * This rank's unmatched receives fail. It is not a barrier, and a second call does nothing.
     *
     * @throws TypeMismatchException if the ranks disagreed on a collective, and no call has thrown for that
     * @throws MpjException in strict mode, if a request was never completed or a message never received
     */
    @Override
    public void close() {
        close(true);
    }

    /** @param urgent whether an exception may be on its way, which must not wait for receives that it has prevented */
    void close(boolean urgent) {
        MpjException problem = leave(urgent, Progress.FOREVER);
        if (problem != null) {
            throw problem;
        }
    }

    /** On the first call, returns why messages may have been lost, what the ranks disagreed on, or what strict mode finds undone. */
    private @Nullable MpjException leave(boolean urgent, long limitNanos) {
        Progress progress = engine.progress();
        boolean left;
        MpjException problem = null;
        MpjException missed = null;
        progress.enter("close", world.scope.context);
        try {
            boolean first = !closed;
            closed = true;
            leavesUrgently = urgent;
            if (engine.ended() == null) {
                progress.poll(); // for the messages that no call will take
            }
            for (Scope scope : openScopes) {
                Fault fault = scope.closeCollectives();
                if (fault != null) {
                    noteDisagreement(scope.failure("close", fault));
                }
            }
            openScopes.clear();
            left = engine.leave(urgent, limitNanos);
            Fault fault = left && ledger != null ? ledger.balance() : engine.breakdown();
            if (first) {
                problem = fault != null ? world.scope.failure("close", fault) : disagreement;
                missed = missedCall;
            }
        } catch (Error e) {
            progress.fatalError = e;
            throw e;
        } finally {
            progress.exit();
        }
        release();
        if (left) {
            Optional<String> unreceived = membership.leftWith(totals, urgent);
            if (missed == null && unreceived.isPresent()) {
                missed = world.scope.failure("close", Fault.of(Fault.Kind.TYPE_MISMATCH, unreceived.get()));
            }
            membership.left();
        }
        if (problem != null || missed == null) {
            return problem;
        }
        return urgent && membership.failIfAllSucceed(missed) ? null : missed;
    }

    void addTotals(CollectiveTotals added, long madeAt) {
        totals = madeAt >= lastCallAt ? totals.plus(added) : added.plus(totals);
        lastCallAt = Math.max(lastCallAt, madeAt);
    }

    void noteDisagreement(MpjException found) {
        disagreement = disagreement != null ? disagreement : found;
    }

    void noteMissedCall(MpjException found) {
        missedCall = missedCall != null ? missedCall : found;
    }

    void fail(Throwable failure) {
        membership.failed(failure);
        stop("this rank has failed: " + failure);
    }

    private void release() {
        callbacks.close();
        openPorts.forEach(Port::close);
    }

    /** A rank whose reduction operation never returns holds the lock for ever, and must not hold up the caller. */
    void stop(String reason) {
        if (engine.progress().tryLock(Membership.LEAVE_LIMIT)) {
            try {
                engine.stop(Fault.of(Fault.Kind.OTHER, reason));
            } finally {
                engine.progress().unlock();
            }
        }
        release();
    }

    /** How whoever started the job ends this rank's part in it. */
    final class Remote implements Membership.Member {
        private volatile long changesSeen;

        @Override
        public void leave(Duration limit) {
            MpjException problem = Job.this.leave(true, limit.toNanos());
            if (problem instanceof TypeMismatchException) {
                throw problem;
            } else if (problem != null && engine.breakdown() == null) {
                LoggerFactory.getLogger(Job.class).warn("{}", problem.getMessage());
            }
        }

        @Override
        public void stop(String reason) {
            Job.this.stop(reason);
        }

        @Override
        public void stopIfLeaving(String reason) {
            if (leavesUrgently) {
                Job.this.stop(reason);
            }
        }

        @Override
        public RankSnapshot standing(boolean thorough) {
            // A rank that has communicated since it was last asked is not stuck, and need not be held up.
            long changes = engine.progress().changes();
            boolean active = changes != changesSeen && !closed;
            changesSeen = changes;
            return active && !thorough && !detectsDeadlocks
                    ? RankSnapshot.of(RankSnapshot.State.BUSY, List.of())
                    : Survey.of(engine, thorough);
        }

        @Override
        public void flushTrace() {
            engine.flushObserver(Membership.LEAVE_LIMIT);
        }
    }
}
