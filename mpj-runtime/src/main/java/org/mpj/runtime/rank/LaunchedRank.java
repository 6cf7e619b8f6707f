package org.mpj.runtime.rank;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.profile.JvmProfile;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankId;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.runtime.control.ControlConnection;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.RankEnvironment;
import org.mpj.spi.Contact;
import org.mpj.spi.TransportProvider;

/** This JVM as a rank of {@code mpjrun}. It lives no longer than its control connection. */
final class LaunchedRank extends JvmRank {
    private static final String SHUTTING_DOWN = "this JVM is shutting down";

    private static final int SIGHUP = 1;
    private static final int SIGTERM = 15;
    private static final int FULL_HEAP_PAUSE_MILLIS = 100;

    private final RankEnvironment environment;
    private final ControlConnection connection;
    private final ControlMessage.RankInfo info;
    private final BlockingQueue<Optional<ControlMessage.AllJoined>> meetings = new LinkedBlockingQueue<>();
    private final AtomicInteger requestIds = new AtomicInteger();
    private final Map<Integer, CompletableFuture<String>> replies = new ConcurrentHashMap<>();
    private volatile @Nullable SupervisorLink supervisor;
    private volatile boolean metParents;
    /** Set once nothing more will come from the launcher. */
    private volatile boolean disconnected;

    private LaunchedRank(RankEnvironment environment, ControlConnection connection, ControlMessage.RankInfo info) {
        super(info.worldInfo().label(environment.rank()));
        this.environment = environment;
        this.connection = connection;
        this.info = info;
    }

    static LaunchedRank connect(RankEnvironment environment) throws IOException {
        ControlConnection connection = ControlConnection.toAgent(environment);
        LaunchedRank rank = new LaunchedRank(
                environment, connection, (ControlMessage.RankInfo) connection.receive(ControlMessage.class));
        Logging.setPrefix("rank " + rank.info.worldInfo().label(environment.rank()));
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(rank::shutDown, "mpj-shutdown"));
        } catch (IllegalStateException e) {
            // The job was ended while this rank started. The JVM is exiting already, with nothing to report.
            System.exit(1);
        }
        Daemons.start("mpj-control", rank::listen);
        return rank;
    }

    /** Begins the trace, if there is to be one. */
    void startTrace() {
        if (Profiler.JVM != null && Profiler.JVM.trace != null) {
            Profiler.JVM.trace.start(
                    settings(), info.worldInfo().size(), chunk -> tell(new ControlMessage.Traced(id(), host(), chunk)));
        }
    }

    private RankId id() {
        return new RankId(info.worldInfo().world(), rank());
    }

    /** Fails before the program runs, if the job asks for a transport that does not exist. */
    void checkTransport() {
        TransportNames.named(info.transport());
    }

    /** Sends a message that ends the job. Only the first counts; no caller returns before that one is sent. */
    synchronized void reportFailure(ControlMessage failure) {
        if (!ending.getAndSet(true)) {
            tell(failure);
        }
    }

    @Override
    public int rank() {
        return environment.rank();
    }

    @Override
    public String host() {
        return info.host();
    }

    @Override
    public int ranksOnHost() {
        return info.ranksOnHost();
    }

    @Override
    public boolean crowded() {
        return info.crowded();
    }

    @Override
    public boolean multiHost() {
        return info.worldInfo().multiHost();
    }

    @Override
    public @Nullable SupervisorLink supervisor() {
        return supervisor;
    }

    @Override
    public Optional<String> enableRestarts() {
        if (earlierJobs() > 0 || !parentPort().isEmpty()) {
            return Optional.of(
                    "a replacement would begin with what this JVM did first: an earlier job, or meeting its parents");
        }
        tellSupervisor(new ToSupervisor.EnableRestarts());
        return Optional.empty();
    }

    private void tellSupervisor(ToSupervisor message) {
        tell(new ControlMessage.ForSupervisor(message));
    }

    @Override
    public boolean errorIsTerminal() {
        return info.worldInfo().errorIsTerminal();
    }

    @Override
    public String parentPort() {
        return metParents ? "" : info.worldInfo().parentPort();
    }

    @Override
    public void metParents() {
        metParents = true;
        tell(new ControlMessage.ParentsConnected());
    }

    @Override
    public boolean mayLeaveHost(List<SpawnCommand> commands) {
        return info.worldInfo().jobHasOtherHosts() || super.mayLeaveHost(commands);
    }

    @Override
    public PendingSpawn spawn(List<SpawnCommand> commands, String parentPort, Member parent) throws IOException {
        int id = requestIds.getAndIncrement();
        // With no launcher to give a cause, the spawn's own failure stands.
        CompletableFuture<String> outcome =
                request(id, new ControlMessage.Spawn(id, commands, parentPort)).exceptionally(unheard -> "");
        return new PendingSpawn(outcome, () -> tell(new ControlMessage.CancelSpawn(id)));
    }

    @Override
    public String directory(String service, @Nullable String port) {
        int id = requestIds.getAndIncrement();
        try {
            return request(
                            id,
                            new ControlMessage.DirectoryRequest(
                                    id, service, port != null, Objects.requireNonNullElse(port, "")))
                    .join();
        } catch (IOException | CancellationException e) {
            throw new IllegalStateException("the directory of services is out of reach while the JVM shuts down", e);
        }
    }

    /** The reply is cancelled if it can no longer come. */
    private CompletableFuture<String> request(int id, ControlMessage message) throws IOException {
        CompletableFuture<String> reply = new CompletableFuture<>();
        replies.put(id, reply);
        if (disconnected) {
            throw new IOException(SHUTTING_DOWN);
        }
        connection.send(ControlMessage.class, message);
        return reply;
    }

    @Override
    public List<TransportProvider> transports() {
        return TransportNames.named(info.transport());
    }

    @Override
    protected List<Contact> exchange(Contact mine) throws IOException {
        if (disconnected) {
            throw new IOException(SHUTTING_DOWN);
        }
        connection.send(ControlMessage.class, new ControlMessage.Join(mine));
        try {
            return meetings.take()
                    .orElseThrow(() -> new IOException(SHUTTING_DOWN))
                    .contacts();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            IOException failure = new InterruptedIOException("interrupted while waiting for the other ranks to join");
            failed(failure); // the others count on this rank already
            throw failure;
        }
    }

    @Override
    public Optional<String> leftWith(CollectiveTotals totals, boolean mayBeFailing) {
        tell(new ControlMessage.LeftWith(totals));
        return Optional.empty();
    }

    @Override
    public boolean failIfAllSucceed(Throwable fault) {
        tell(new ControlMessage.FailIfAllSucceed(fault.toString()));
        return true;
    }

    @Override
    public void left() {
        tell(new ControlMessage.Left());
        super.left();
    }

    @Override
    protected void report(Throwable failure) {
        reportFailure(Failures.describe(failure));
    }

    @Override
    public void abort(int exitCode) {
        reportFailure(new ControlMessage.Abort(exitCode));
        System.exit(exitCode);
    }

    private void tell(ControlMessage message) {
        try {
            connection.send(ControlMessage.class, message);
        } catch (IOException e) {
            // The launcher is gone. The listening thread sees that too, and ends this JVM.
        }
    }

    /** Puts before a program's arguments what an older API's launcher would have. */
    String[] arguments(String mainClass, String[] own) {
        List<String> leading = switch (System.getProperty(RankMain.LEADING_COUNT, "0")) {
            case "1" -> List.of(mainClass);
            case "3" -> List.of("" + rank(), "" + info.worldInfo().size(), "mpj");
            default -> List.of();
        };
        if (!leading.isEmpty()) {
            System.setProperty(RankMain.LEADING, String.join(" ", leading));
        }
        return Stream.concat(leading.stream(), Stream.of(own)).toArray(String[]::new);
    }

    private void listen() throws InterruptedException {
        ProcessHandle agent =
                ProcessHandle.of(info.agentPid()).filter(ProcessHandle::isAlive).orElse(null);
        while (takeMessage(agent)) {
            // until the connection ends
        }
        disconnected = true;
        releaseReserve();
        try {
            replies.values().forEach(reply -> reply.cancel(false));
            if (shuttingDown) {
                meetings.add(Optional.empty());
                awaitEndOfParent(info.agentPid());
            }
        } finally {
            endAsOrphan();
        }
    }

    /** Returns false once the connection has ended. A full heap, which the program may survive, only delays a message. */
    private boolean takeMessage(@Nullable ProcessHandle agent) throws InterruptedException {
        try {
            if (!connection.markNext()) {
                return false;
            }
            try {
                take(connection.receive(ControlMessage.class));
            } catch (OutOfMemoryError e) {
                connection.reset();
                throw e;
            }
        } catch (IOException e) {
            return false;
        } catch (OutOfMemoryError e) {
            releaseReserve();
            Thread.sleep(FULL_HEAP_PAUSE_MILLIS);
            return agent == null || agent.isAlive(); // the connection's end lies behind that message
        }
        return true;
    }

    private void take(ControlMessage message) {
        if (message instanceof ControlMessage.Reply reply) {
            requireNonNull(replies.get(reply.id())).complete(reply.text());
            replies.remove(reply.id());
        } else if (message instanceof ControlMessage.Deadlocked) {
            stopIfClosing("no rank can go on, so this one has left without delivering its messages");
        } else if (message instanceof ControlMessage.SnapshotRequest ask) {
            tell(new ControlMessage.SnapshotReply(ask.round(), snapshot(ask.thorough())));
        } else if (message instanceof ControlMessage.OfSupervisor news) {
            requireNonNull(supervisor).deliver(news.message());
        } else {
            supervisor = new SupervisorLink(this::tellSupervisor);
            meetings.add(Optional.of((ControlMessage.AllJoined) message));
        }
    }

    private void shutDown() {
        shuttingDown = true;
        try {
            tell(new ControlMessage.Exiting(
                    ProcessHandle.current()
                            .descendants()
                            .map(ProcessHandle::pid)
                            .toList(),
                    terminatingSignal()));
            if (Profiler.JVM != null) {
                endProfile(Profiler.JVM);
            }
            leaveAtShutdown();
        } finally {
            stopListening();
        }
    }

    /** It comes before leaving, which may last until the launcher kills this JVM. */
    private void endProfile(JvmProfile profile) {
        tell(new ControlMessage.Profiled(id(), info.worldInfo().size(), profile.snapshot()));
        if (profile.trace != null) {
            profile.trace.stopBuffering();
        }
    }

    /** Java has no call that tells why it shuts down. But {@code jdk.internal.misc.Signal.dispatch} names a thread for the signal. */
    private static int terminatingSignal() {
        ThreadGroup system = Thread.currentThread().getThreadGroup();
        while (system.getParent() != null) {
            system = system.getParent();
        }
        Thread[] own = new Thread[system.activeCount()];
        List<String> threads = Stream.of(own)
                .limit(system.enumerate(own, false))
                .map(Thread::getName)
                .toList();
        return threads.contains("SIGTERM handler") ? SIGTERM : threads.contains("SIGHUP handler") ? SIGHUP : 0;
    }

    /** HotSpot delays its exit by 300 ms for a thread that is blocked in a read. So the listening thread watches the launcher's process instead. */
    private void stopListening() {
        try {
            connection.stopReceiving();
        } catch (IOException e) {
            // The connection has ended already, and the read with it.
        }
    }
}
