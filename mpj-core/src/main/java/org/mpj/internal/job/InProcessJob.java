package org.mpj.internal.job;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.DeadlockDetector;
import org.mpj.internal.report.Durations;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.internal.report.Report;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;
import org.slf4j.LoggerFactory;

/** A job whose ranks are threads of this JVM. The first failure stops them all. */
public final class InProcessJob {
    /** How long a failed job waits for ranks that compute on and heed no interrupt. They are daemon threads. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /**
     * A rank's failure.
     *
     * @param who as in {@code rank 2}; empty if the failure is the whole job's
     */
    public record Failure(String who, Throwable cause) {
        String reason() {
            return "the job has ended" + (who.isEmpty() ? "" : ", because " + who + " failed") + ": "
                    + (who.isEmpty() ? cause.toString().lines().findFirst().orElse("") : cause);
        }
    }

    /** What a rank's thread runs. It joins the job itself. */
    public interface Program {
        void run() throws Throwable;
    }

    final Settings settings;
    final List<TransportProvider> transports;
    final ThreadGroup threads = Thread.currentThread().getThreadGroup();
    final boolean detectsDeadlocks;
    final DeadlockDetector detector = new DeadlockDetector();
    final NameService directory = new NameService();
    final InProcessSupervision supervision = new InProcessSupervision(this);
    final KillPlan kills;

    private final List<String> hosts;

    // Guarded by this.
    private final Set<InProcessRank> running = new LinkedHashSet<>();
    private final List<InProcessRank> unjoined = new ArrayList<>();

    /** The ranks that a deadlock has found in a close, as a {@link Failure} names them. */
    private final Set<String> closingAtDeadlock = new HashSet<>();

    private int worlds;
    private @Nullable Failure failure;

    /** @param hosts the name of each rank's host, which may be made up */
    public InProcessJob(List<String> hosts, Settings settings, List<TransportProvider> transports) {
        this(hosts, settings, transports, KillPlan.NONE);
    }

    /** A job in which some ranks are killed. */
    public InProcessJob(List<String> hosts, Settings settings, List<TransportProvider> transports, KillPlan kills) {
        this.kills = kills;
        this.hosts = List.copyOf(hosts);
        this.settings = settings;
        this.detectsDeadlocks = settings.flag(Membership.DETECT_DEADLOCKS, true);
        this.transports = List.copyOf(transports);
    }

    /** As {@link #run(Program, Duration)}, with no limit. */
    public Optional<Failure> run(Program program) {
        return run(program, ChronoUnit.FOREVER.getDuration());
    }

    /**
     * Runs a program once on each rank, and waits for those and for all that they spawn. Returns the first failure. That
     * of the whole job is {@link Deadlocked}, a {@link TimeoutException} or an {@link InterruptedException}.
     */
    public Optional<Failure> run(Program program, Duration limit) {
        InProcessWorld world = start(hosts, Collections.nCopies(hosts.size(), program), "");
        boolean interrupted = false;
        try {
            supervise(world, limit);
        } catch (InterruptedException e) {
            interrupted = true;
            fail(new Failure("", e));
        }
        Failure first = failure();
        try {
            if (first != null) {
                runningRanks().forEach(rank -> rank.stop(first.reason()));
            }
            joinBriefly(unjoined());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        List<InProcessRank> ranks = unjoined();
        List<RankId> stillRunning = ranks.stream()
                .filter(rank -> rank.thread.isAlive())
                .map(InProcessRank::who)
                .toList();
        if (first != null && !stillRunning.isEmpty() && !interrupted) {
            LoggerFactory.getLogger(InProcessJob.class)
                    .warn("these heed no interrupt, and are left running: {}", stillRunning);
        }
        ranks.forEach(rank -> RankGroup.giveBack(rank.group));
        return Optional.ofNullable(first == null ? null : failure());
    }

    private void supervise(InProcessWorld first, Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        while (!awaitFailureOrEnd(DeadlockDetector.INTERVAL)) {
            if (limit.compareTo(Duration.ofNanos(System.nanoTime() - start)) <= 0) {
                fail(new Failure(
                        "",
                        new TimeoutException("the job did not finish within " + Durations.show(limit) + "\n"
                                + Report.of(survey(first, true)))));
            } else if (detectsDeadlocks) {
                detector.judge(survey(first, false)).ifPresent(this::failForDeadlock);
            }
        }
    }

    private Map<RankId, RankSnapshot> survey(InProcessWorld first, boolean thorough) {
        Map<RankId, RankSnapshot> survey = new HashMap<>();
        first.ranks.forEach(rank -> survey.put(rank.who(), RankSnapshot.LEFT));
        for (InProcessRank rank : runningRanks()) {
            RankSnapshot snapshot = rank.snapshot(thorough);
            survey.put(rank.who(), snapshot);
            if (!thorough && snapshot.state() == RankSnapshot.State.BUSY) {
                break;
            }
        }
        return survey;
    }

    static void joinBriefly(List<InProcessRank> ranks) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Thread thread : ranks.stream().flatMap(InProcessRank::threads).toList()) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
    }

    /** @param parentPort empty for the first world */
    synchronized InProcessWorld start(List<String> hostOfRank, List<Program> programs, String parentPort) {
        InProcessWorld world = new InProcessWorld(this, worlds++, hostOfRank, programs, parentPort);
        List<InProcessRank> over = unjoined.stream()
                .filter(rank -> rank.threads().noneMatch(Thread::isAlive))
                .toList();
        unjoined.removeAll(over);
        over.forEach(rank -> RankGroup.giveBack(rank.group));
        for (InProcessRank rank : world.ranks) {
            start(rank);
        }
        return world;
    }

    synchronized void start(InProcessRank rank) {
        running.add(rank);
        unjoined.add(rank);
        rank.thread.start();
        if (failure != null) {
            rank.stop(failure.reason());
        }
    }

    /** Kills the rank that the calling thread belongs to, and returns what that thread is to throw. */
    public static Error killCallingRank() {
        return RankGroup.rankOfCallingThread()
                .orElseThrow(() -> new IllegalStateException("this thread belongs to no rank of an in-process job"))
                .kill("was killed by the test");
    }

    private synchronized boolean awaitFailureOrEnd(Duration limit) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!running.isEmpty() && failure == null) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    synchronized List<InProcessRank> runningRanks() {
        return List.copyOf(running);
    }

    private synchronized List<InProcessRank> unjoined() {
        return List.copyOf(unjoined);
    }

    private synchronized @Nullable Failure failure() {
        return failure;
    }

    private synchronized void failForDeadlock(String report) {
        if (failure == null) {
            running.stream().filter(InProcessRank::isClosing).forEach(rank -> closingAtDeadlock.add(rank.toString()));
            fail(new Failure("", new Deadlocked(report)));
        }
    }

    synchronized void fail(Failure candidate) {
        if (failure == null) {
            failure = candidate;
            notifyAll();
        } else if (wasHeldBack(candidate, failure)) {
            closingAtDeadlock.clear();
            candidate.cause.addSuppressed(failure.cause);
            failure = candidate;
        }
    }

    /**
     * Whether the rank had thrown before the deadlock, and was waiting in a {@code close} with that exception. The exception is
     * then the deadlock's cause, and becomes the job's failure.
     */
    private boolean wasHeldBack(Failure candidate, Failure deadlock) {
        return closingAtDeadlock.contains(candidate.who)
                && candidate.cause.getSuppressed().length > 0
                && !String.valueOf(candidate.cause.getMessage()).contains(deadlock.reason());
    }

    synchronized void ended(InProcessRank rank) {
        running.remove(rank);
        if (running.isEmpty()) {
            notifyAll();
        }
    }

    /** What a job fails with when no rank can go on. The message is the report. */
    public static final class Deadlocked extends Exception {
        private static final long serialVersionUID = 1;

        Deadlocked(String report) {
            super(report);
        }
    }

    /** What a job fails with when a rank aborts it, or has died and cannot be done without. */
    public static final class Aborted extends Exception {
        private static final long serialVersionUID = 1;

        Aborted(String what) {
            super(what);
        }
    }
}
