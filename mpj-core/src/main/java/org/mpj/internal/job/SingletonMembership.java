package org.mpj.internal.job;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.mpj.internal.report.RankId;
import org.mpj.internal.supervision.FromSupervisor;
import org.mpj.internal.supervision.Supervisor;
import org.mpj.internal.supervision.SupervisorLink;
import org.mpj.internal.supervision.ToSupervisor;
import org.mpj.spi.Contact;
import org.mpj.spi.Machine;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** The place of a program that nobody started as a rank: a world of one. */
final class SingletonMembership implements Membership, Supervisor.Launcher {
    private static final AtomicInteger JOBS = new AtomicInteger();

    private final int earlierJobs = JOBS.getAndIncrement();
    private final Supervisor supervisor = new Supervisor(this);
    private final SupervisorLink link = new SupervisorLink(this::take);
    private final Settings settings = Settings.fromSystemProperties();

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public String host() {
        return Machine.name();
    }

    @Override
    public int ranksOnHost() {
        return 1;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public List<TransportProvider> transports() {
        return List.of();
    }

    @Override
    public List<Contact> meet(Contact mine) {
        supervisor.met(0, List.of(mine));
        return List.of(mine);
    }

    @Override
    public SupervisorLink supervisor() {
        return link;
    }

    private synchronized void take(ToSupervisor message) {
        supervisor.take(new RankId(0, 0), message);
    }

    @Override
    public void tell(List<RankId> ranks, FromSupervisor message) {
        if (!ranks.isEmpty()) {
            link.deliver(message);
        }
    }

    @Override
    public void exclude(RankId rank, String why) {
        throw new IllegalStateException("a world of one has no other rank to lose");
    }

    /** With its only rank, the whole job dies. So there is nothing to ask for, and nothing to warn of. */
    @Override
    public Optional<String> enableRestarts() {
        return Optional.empty();
    }

    @Override
    public int earlierJobs() {
        return earlierJobs;
    }

    @Override
    public void failed(Throwable failure) {
        Memberships.endSpawned();
    }

    @Override
    public void abort(Throwable cause) {
        Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), cause);
        abort(1);
    }

    @Override
    public void abort(int exitCode) {
        System.exit(exitCode);
    }
}
