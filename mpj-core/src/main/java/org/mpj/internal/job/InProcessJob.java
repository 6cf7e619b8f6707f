package org.mpj.internal.job;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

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
            return who.isEmpty()
                    ? "the job has ended: " + cause
                    : "the job has ended, because " + who + " failed: " + cause;
        }
    }

    /** What a rank's thread runs. It joins the job itself. */
    public interface Program {
        void run() throws Throwable;
    }

    final Settings settings;
    final List<TransportProvider> transports;
    final ThreadGroup threads = Thread.currentThread().getThreadGroup();
    private final List<String> hosts;

    // Guarded by this.
    private final Set<Seat> running = new LinkedHashSet<>();
    private final List<Thread> unjoined = new ArrayList<>();
    private int worlds;
    private @Nullable Failure failure;

    /** @param hosts the name of each rank's host, which may be made up */
    public InProcessJob(List<String> hosts, Settings settings, List<TransportProvider> transports) {
        this.hosts = List.copyOf(hosts);
        this.settings = settings;
        this.transports = List.copyOf(transports);
    }

    /** Runs a program once on each rank, and waits for those and for all that they spawn. Returns the first failure. */
    public Optional<Failure> run(Program program) {
        start(hosts, Collections.nCopies(hosts.size(), program), "");
        boolean interrupted = false;
        try {
            awaitFailureOrEnd();
        } catch (InterruptedException e) {
            interrupted = true;
            fail(new Failure("", e));
        }
        Failure first = failure();
        try {
            if (first != null) {
                seats().forEach(seat -> seat.stop(first.reason()));
            }
            joinBriefly(unjoined());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return Optional.ofNullable(first);
    }

    static void joinBriefly(List<Thread> threads) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Thread thread : threads) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
    }

    /** @param parentPort empty for the first world */
    synchronized ThreadWorld start(List<String> hostOfRank, List<Program> programs, String parentPort) {
        ThreadWorld world = new ThreadWorld(this, worlds++, hostOfRank, programs, parentPort);
        running.addAll(world.seats);
        unjoined.removeIf(thread -> !thread.isAlive());
        for (Seat seat : world.seats) {
            unjoined.add(seat.thread);
            seat.thread.start();
            if (failure != null) {
                seat.stop(failure.reason());
            }
        }
        return world;
    }

    private synchronized void awaitFailureOrEnd() throws InterruptedException {
        while (!running.isEmpty() && failure == null) {
            wait();
        }
    }

    synchronized List<Seat> seats() {
        return List.copyOf(running);
    }

    private synchronized List<Thread> unjoined() {
        return List.copyOf(unjoined);
    }

    private synchronized @Nullable Failure failure() {
        return failure;
    }

    synchronized void fail(Failure candidate) {
        if (failure == null) {
            failure = candidate;
            notifyAll();
        }
    }

    synchronized void ended(Seat seat) {
        running.remove(seat);
        if (running.isEmpty()) {
            notifyAll();
        }
    }

    /** What a rank fails with when it aborts the job. */
    public static final class Aborted extends Exception {
        private static final long serialVersionUID = 1;

        Aborted(String who, int exitCode) {
            super(who + " aborted the job with exit code " + exitCode);
        }
    }
}
