package org.mpj.internal.job;

import java.io.IOException;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Killed;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** One rank of an {@link InProcessJob}. Its thread has a group of its own, which tells the rank's other threads apart. */
final class InProcessRank implements Membership {
    private static final ThreadLocal<InProcessRank> CURRENT = new ThreadLocal<>();

    final Thread thread;
    final RankGroup group;
    private final InProcessWorld world;
    private final int rank;
    private final String host;
    private final InProcessJob.Program program;

    /** Null unless a test has planned deaths. */
    private final @Nullable StepCounter steps;

    private final AtomicBoolean killed = new AtomicBoolean();

    /** Completes when the job has acted on this rank's death. */
    private final CompletableFuture<Void> deathHandled = new CompletableFuture<>();

    private volatile boolean toBeReplaced;
    private volatile @Nullable SupervisorLink supervisor;
    private boolean taken;
    private volatile @Nullable Member member;
    private volatile boolean joined;
    private volatile @Nullable String stopReason;

    InProcessRank(InProcessWorld world, int rank, String host, InProcessJob.Program program) {
        this.world = world;
        this.rank = rank;
        this.host = host;
        this.program = program;
        this.steps = world.number == 0 && world.job.kills.countsSteps() ? new StepCounter(this, world.job.kills) : null;
        group = RankGroup.take(world.job.threads, this);
        thread = new Thread(group, this::runProgram, "mpj-rank-" + who().label());
        thread.setDaemon(true);
    }

    /** The calling thread's place, if it is a rank of such a job. */
    static Optional<Membership> take() {
        InProcessRank current = CURRENT.get();
        if (current != null && current.taken) {
            throw new IllegalStateException(
                    current + " has joined its job already; use the communicator that it was given");
        }
        if (current != null) {
            current.taken = true;
        }
        return Optional.ofNullable(current);
    }

    private void runProgram() {
        CURRENT.set(this);
        try {
            program.run();
            Member open = member;
            if (open != null) {
                open.leave(LEAVE_LIMIT);
            }
        } catch (Throwable e) {
            failed(e);
        } finally {
            group.disown();
            stop("its thread has ended");
            if (killed.get()) {
                deathHandled.join();
            }
            if (toBeReplaced) {
                world.replace(new InProcessRank(world, rank, host, program));
            }
            world.job.supervision.left(this);
            world.ended(this);
        }
    }

    /** Makes it act as a process that is killed, as far as a thread can. Returns what its calls throw. Safe from any thread. */
    Killed kill(String predicate) {
        Killed error = new Killed();
        if (!killed.getAndSet(true)) {
            try {
                Member present = member;
                if (present != null) {
                    present.kill(error);
                }
                if (Thread.currentThread() != thread) {
                    thread.interrupt();
                }
                world.job.supervision.lose(this, predicate);
            } finally {
                deathHandled.complete(null);
            }
        }
        return error;
    }

    boolean isKilled() {
        return killed.get();
    }

    /** The replacement starts when this rank's thread has ended, so that the two never run at once. */
    void replaceOnceEnded() {
        toBeReplaced = true;
    }

    void newSupervisorLink() {
        supervisor = new SupervisorLink(this::tellSupervisor);
    }

    private void tellSupervisor(ToSupervisor message) {
        world.job.supervision.take(this, message);
        if (steps != null) {
            steps.told(message);
        }
    }

    @Override
    public @Nullable SupervisorLink supervisor() {
        return supervisor;
    }

    @Override
    public Optional<String> enableRestarts() {
        tellSupervisor(new ToSupervisor.EnableRestarts());
        return Optional.empty();
    }

    @Override
    public void abandoned() {
        joined = false;
        member = null;
    }

    /** The JVM's own command is that of the test runner, which may differ from run to run. */
    @Override
    public List<String> command() {
        return List.of("(in-process job)");
    }

    @Override
    public @Nullable Observer observer() {
        return steps;
    }

    void stop(String reason) {
        stopReason = reason;
        thread.interrupt();
        Member present = member;
        if (present != null) {
            present.stop(reason);
        }
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public String host() {
        return host;
    }

    @Override
    public int ranksOnHost() {
        return Math.max(world.ranks.size(), world.job.runningRanks().size());
    }

    @Override
    public Settings settings() {
        return world.job.settings;
    }

    @Override
    public List<TransportProvider> transports() {
        return world.job.transports;
    }

    @Override
    public List<Contact> meet(Contact mine) throws IOException {
        world.job.detector.introduce(mine.id());
        return world.meet(rank, mine);
    }

    @Override
    public void joined(Member newcomer) {
        member = newcomer;
        joined = true;
        String reason = stopReason;
        if (reason != null) {
            newcomer.stop(reason);
        }
    }

    @Override
    public boolean detectsDeadlocks(Settings settings) {
        return world.job.detectsDeadlocks;
    }

    RankSnapshot snapshot(boolean thorough) {
        boolean hasJoined = joined;
        Member present = member;
        return present != null ? present.snapshot(thorough) : hasJoined ? RankSnapshot.LEFT : RankSnapshot.NOT_JOINED;
    }

    boolean isClosing() {
        Member present = member;
        return present != null && present.isClosing();
    }

    RankId who() {
        return new RankId(world.number, rank);
    }

    /** Its own thread, and the library's that it has started. They all end when it has left. */
    Stream<Thread> threads() {
        Thread[] all = new Thread[2 * group.activeCount()];
        return Stream.concat(
                Stream.of(thread),
                Stream.of(all)
                        .limit(group.enumerate(all))
                        .filter(other -> other.getName().startsWith("mpj-")));
    }

    @Override
    public String parentPort() {
        return world.parentPort;
    }

    @Override
    public void metParents() {
        world.metParents();
    }

    @Override
    public boolean mayLeaveHost(List<SpawnCommand> commands) {
        return false;
    }

    @Override
    public PendingSpawn spawn(List<SpawnCommand> commands, String parentPort, Member parent) {
        List<String> hosts = new ArrayList<>();
        List<InProcessJob.Program> programs = new ArrayList<>();
        for (SpawnCommand command : commands) {
            MainMethod main =
                    MainMethod.find(command.mainClass(), Thread.currentThread().getContextClassLoader());
            List<String> names = command.hosts().isEmpty() ? List.of(host) : command.hosts();
            for (int i = 0; i < command.ranks(); i++) {
                hosts.add(names.get((int) ((long) i * names.size() / command.ranks()))
                        .replaceFirst("(:\\d+)?(\\s.*)?$", ""));
                programs.add(() -> main.invoke(command.arguments().toArray(String[]::new)));
            }
        }
        return world.job.start(hosts, programs, parentPort).asPendingSpawn();
    }

    @Override
    public String directory(String service, @Nullable String port) {
        return world.job.directory.consult(service, port);
    }

    @Override
    public Optional<String> leftWith(CollectiveTotals totals, boolean mayBeFailing) {
        if (steps != null) {
            steps.leaving();
        }
        return mayBeFailing ? Optional.empty() : world.leftWith(rank, totals);
    }

    @Override
    public void left() {
        member = null;
        world.job.supervision.left(this);
    }

    @Override
    public void failed(Throwable cause) {
        if (!killed.get()) {
            world.failed(this, cause);
        }
    }

    @Override
    public void abort(int exitCode) {
        failed(new InProcessJob.Aborted(this + " aborted the job with exit code " + exitCode));
    }

    @Override
    public String toString() {
        return who().toString();
    }
}
