package org.mpj.internal.job;

import java.io.IOException;
import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** One rank of an {@link InProcessJob}. Its thread has a group of its own, which tells the rank's other threads apart. */
final class InProcessRank implements Membership {
    private static final ThreadLocal<InProcessRank> CURRENT = new ThreadLocal<>();

    final Thread thread;
    final RankGroup group;
    private final ThreadWorld world;
    private final int rank;
    private final String host;
    private boolean taken;
    private volatile @Nullable Member member;
    private volatile boolean joined;
    private volatile @Nullable String stopReason;

    InProcessRank(ThreadWorld world, int rank, String host, InProcessJob.Program program) {
        this.world = world;
        this.rank = rank;
        this.host = host;
        group = RankGroup.take(world.job.threads, cause -> world.failed(this, cause));
        thread = new Thread(group, () -> runProgram(program), "mpj-rank-" + who().label());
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

    private void runProgram(InProcessJob.Program program) {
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
            world.ended(this);
        }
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
        return mayBeFailing ? Optional.empty() : world.leftWith(rank, totals);
    }

    @Override
    public void left() {
        member = null;
    }

    @Override
    public void failed(Throwable cause) {
        world.failed(this, cause);
    }

    @Override
    public void abort(int exitCode) {
        failed(new InProcessJob.Aborted(toString(), exitCode));
    }

    @Override
    public String toString() {
        return who().toString();
    }
}
