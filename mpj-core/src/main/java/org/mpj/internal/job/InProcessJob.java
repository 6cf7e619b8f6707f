package org.mpj.internal.job;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;
import org.mpj.spi.Settings;
import org.mpj.spi.TransportProvider;

/** A job whose ranks are threads of this JVM. The first failure stops them all. */
public final class InProcessJob {
    /** How long a failed job waits for ranks that compute on and heed no interrupt. They are daemon threads. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final ThreadLocal<Seat> SEAT = new ThreadLocal<>();

    /** A rank's failure. */
    public record Failure(int rank, Throwable cause) {}

    private final List<String> hosts;
    private final Settings settings;
    private final List<TransportProvider> transports;

    private final List<Seat> seats = new ArrayList<>();
    private final @Nullable Contact[] contacts;

    // Guarded by this.
    private int met;
    private int running;
    private @Nullable Failure failure;

    /** @param hosts the name of each rank's host, which may be made up */
    public InProcessJob(List<String> hosts, Settings settings, List<TransportProvider> transports) {
        this.hosts = List.copyOf(hosts);
        this.settings = settings;
        this.transports = List.copyOf(transports);
        this.contacts = new Contact[hosts.size()];
    }

    /** The calling thread's place, if it is a rank of such a job. */
    static Optional<Membership> membership() {
        Seat seat = SEAT.get();
        if (seat != null && seat.taken) {
            throw new IllegalStateException("rank " + seat.rank + " has joined its job already");
        }
        if (seat != null) {
            seat.taken = true;
        }
        return Optional.ofNullable(seat);
    }

    /** Runs a program, which joins the job, once on each rank. Returns the first failure. */
    public Optional<Failure> run(Runnable program) {
        ThreadGroup parent = Thread.currentThread().getThreadGroup();
        for (int rank = 0; rank < hosts.size(); rank++) {
            seats.add(new Seat(rank, parent, program));
        }
        synchronized (this) {
            running = seats.size();
        }
        seats.forEach(seat -> seat.thread.start());
        return awaitEnd();
    }

    private Optional<Failure> awaitEnd() {
        boolean interrupted = false;
        try {
            awaitFailureOrEnd();
        } catch (InterruptedException e) {
            interrupted = true;
            fail(new Failure(-1, e));
        }
        Failure first = failure();
        try {
            if (first != null) {
                seats.forEach(seat -> seat.stop(first));
            }
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            for (Seat seat : seats) {
                TimeUnit.NANOSECONDS.timedJoin(seat.thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return Optional.ofNullable(first);
    }

    private synchronized void awaitFailureOrEnd() throws InterruptedException {
        while (running > 0 && failure == null) {
            wait();
        }
    }

    private synchronized @Nullable Failure failure() {
        return failure;
    }

    private synchronized void fail(Failure candidate) {
        if (failure == null) {
            failure = candidate;
            notifyAll();
        }
    }

    private synchronized void rankEnded() {
        if (--running == 0) {
            notifyAll();
        }
    }

    private synchronized List<Contact> meet(int rank, Contact contact) throws IOException {
        contacts[rank] = contact;
        if (++met == contacts.length) {
            notifyAll();
        }
        try {
            while (met < contacts.length && failure == null) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (met < contacts.length) {
            throw new IOException("the job ended before all ranks had joined");
        }
        return Arrays.stream(contacts).map(Objects::requireNonNull).toList();
    }

    private static String reason(Failure first) {
        return first.rank < 0
                ? "the job was interrupted"
                : "the job has ended, because rank " + first.rank + " failed: " + first.cause;
    }

    private final class Seat implements Membership {
        final int rank;
        final Thread thread;
        boolean taken;
        private volatile @Nullable Member member;

        @SuppressWarnings("removal") // Java 17 keeps an empty thread group for ever, unless it is a daemon
        Seat(int rank, ThreadGroup parent, Runnable program) {
            this.rank = rank;
            ThreadGroup group = new ThreadGroup(parent, "mpj-rank-" + rank);
            group.setDaemon(true);
            thread = new Thread(group, () -> play(program), group.getName());
            thread.setDaemon(true);
        }

        private void play(Runnable program) {
            SEAT.set(this);
            try {
                program.run();
            } catch (RuntimeException | Error e) {
                failed(e);
            } finally {
                rankEnded();
            }
        }

        void stop(Failure first) {
            thread.interrupt();
            Member joined = member;
            if (joined != null) {
                joined.stop(reason(first));
            }
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public String host() {
            return hosts.get(rank);
        }

        @Override
        public boolean crowded() {
            return hosts.size() > Runtime.getRuntime().availableProcessors();
        }

        @Override
        public boolean wide() {
            return false;
        }

        @Override
        public Settings settings() {
            return settings;
        }

        @Override
        public List<TransportProvider> transports() {
            return transports;
        }

        @Override
        public List<Contact> meet(Contact mine) throws IOException {
            return InProcessJob.this.meet(rank, mine);
        }

        @Override
        public void joined(Member joined) {
            member = joined;
            Failure first = failure();
            if (first != null) {
                joined.stop(reason(first));
            }
        }

        @Override
        public void left() {
            // Its thread's end is what counts.
        }

        @Override
        public void failed(Throwable cause) {
            fail(new Failure(rank, cause));
        }

        @Override
        public void abort(int exitCode) {
            failed(new Aborted(rank, exitCode));
        }
    }

    /** What a rank fails with when it aborts the job. */
    public static final class Aborted extends Exception {
        private static final long serialVersionUID = 1;

        Aborted(int rank, int exitCode) {
            super("rank " + rank + " aborted the job with exit code " + exitCode);
        }
    }
}
