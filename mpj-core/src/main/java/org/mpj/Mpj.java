package org.mpj;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import org.mpj.internal.comm.RankState;
import org.mpj.internal.inmemory.InMemoryNetwork;
import org.mpj.internal.job.InProcessJob;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.Memberships;
import org.mpj.internal.profile.Profiler;
import org.mpj.spi.Machine;
import org.mpj.spi.Settings;

/** Where a program joins its job. */
public final class Mpj {
    private static final double SECONDS_PER_NANO = 1e-9;
    private static final long START_NANOS = System.nanoTime();

    // For the tests of a module, Maven puts MPJ on the module path but mpj-testing on the class path, which no export
    // can name.
    static {
        Module core = Mpj.class.getModule();
        if (core.isNamed()) {
            Module classPath = ClassLoader.getSystemClassLoader().getUnnamedModule();
            core.addExports(InProcessJob.class.getPackageName(), classPath);
            core.addExports(InMemoryNetwork.class.getPackageName(), classPath);
        }
    }

    /** What one rank does. */
    @FunctionalInterface
    public interface Body {
        /** Does this rank's part, with the communicator of all ranks. */
        void run(Communicator world) throws Exception;
    }

    /** A phase of the program that {@link Mpj#region} has opened. */
    public interface Region extends AutoCloseable {
        /** Ends the region, and any that its thread has opened within it. A second call does nothing. */
        @Override
        void close();
    }

    private Mpj() {}

    /**
     * Joins the job, runs the body, and leaves. If the body throws, the whole job ends and this rethrows; a checked
     * exception becomes the cause of an {@link MpjException}.
     *
     * <p>Leaving is not a barrier. It first delivers the messages that this rank has sent, and for a large message it waits for the
     * receive. It also closes the windows that the body has left open.
     */
    public static void run(Body body) {
        requireNonNull(body, "body");
        run(Memberships.find(), body);
    }

    static void run(Membership membership, Body body) {
        Job job = join(membership);
        try {
            body.run(job.world());
        } catch (Throwable failure) {
            job.state.exit.fail(failure);
            throw unchecked(failure, "rank " + job.world().rank());
        }
        job.state.exit.close(false);
    }

    /**
     * Runs a job of its own inside this JVM, with a thread for each rank, and returns when all have left. The first rank
     * to throw ends the job: the others' operations fail, their threads are interrupted, and this rethrows as
     * {@link #run} does.
     *
     * @throws DeadlockException if no rank can go on, unless the property {@code mpj.detect.deadlocks} is false
     */
    public static void runInProcess(int ranks, Body body) {
        requireNonNull(body, "body");
        if (ranks < 1) {
            throw new IllegalArgumentException("a job needs at least 1 rank, not " + ranks);
        }
        InProcessJob job = new InProcessJob(
                Collections.nCopies(ranks, Machine.name()),
                Settings.fromSystemProperties(),
                List.of(new InMemoryNetwork()));
        job.run(() -> run(body)).ifPresent(failure -> {
            throw unchecked(failure.cause(), failure.who());
        });
    }

    /**
     * Runs a new job with a JVM for each rank, as {@code mpjrun} does ({@code mpiexec}), and returns when it has ended.
     * The ranks have no {@link Job#parent() parent}, and run on this host unless the launch names others.
     *
     * <pre>{@code
     * System.exit(Mpj.launch(Launch.of(Solver.class).ranks(4).args("input.txt")));
     * }</pre>
     *
     * <p>The ranks inherit this JVM's class path, module path, variables, working directory, {@code mpj.*} properties and
     * options, but no agent or debugger. Their output goes to {@link System#out} and {@link System#err}, as does the one
     * message that explains a failure. Rank 0 gets standard input if it is on this host.
     *
     * <p>Several threads may each run a job at once. If this JVM exits, the ranks are ended. An interrupt ends them too;
     * this then returns 130, with the thread's interrupt flag set.
     *
     * @return the exit code that {@code mpjrun} would have: 0 if every rank exited with 0
     * @throws IllegalStateException if this JVM is itself a rank of {@code mpjrun} or of a launch, so that a {@code main}
     *     that launches itself fails at once. A rank starts others with {@link Communicator#spawn}.
     */
    public static int launch(Launch launch) {
        return Memberships.starter().launch(requireNonNull(launch, "launch").commands);
    }

    /**
     * Joins the job ({@code MPI_Init}), for programs that cannot wrap their work in {@link #run}. Every rank calls it,
     * and later {@link Job#close()}. A JVM that was not started as a rank gets a world of one.
     */
    public static Job init() {
        return join(Memberships.find());
    }

    private static Job join(Membership membership) {
        return new Job(RankState.join(membership, MpjException::of));
    }

    /**
     * Opens a named phase of the program on the calling thread. {@code mpjrun --profile} gives it a row, and {@code --trace} a slice.
     * Without those options it does nothing, and allocates nothing.
     *
     * <pre>{@code
     * try (var region = Mpj.region("solve")) {
     *     solve(world);
     * }
     * }</pre>
     *
     * <p>With {@code -Xlint:try}, javac warns that the variable is not used; {@code @SuppressWarnings("try")} silences that.
     *
     * <p>It is local: ranks need not open the same regions, nor be in a job. Regions may nest, and a region's time includes that of those
     * within it. In a recursion, the time counts once. A region that is never closed lasts until the JVM ends.
     * A profile keeps the first 200 characters of a name, a rank's first 1,000 names, and regions up to 1,000 deep.
     */
    public static Region region(String name) {
        Runnable close = Profiler.region(requireNonNull(name, "name"));
        return close == null ? NoRegion.INSTANCE : close::run;
    }

    private enum NoRegion implements Region {
        INSTANCE;

        @Override
        public void close() {}
    }

    /** Seconds since some fixed moment in this JVM ({@code MPI_Wtime}). The clocks of different ranks are unrelated. */
    public static double wtime() {
        return (System.nanoTime() - START_NANOS) * SECONDS_PER_NANO;
    }

    /** The seconds between the ticks of {@link #wtime()} ({@code MPI_Wtick}). */
    public static double wtick() {
        return SECONDS_PER_NANO;
    }

    private static RuntimeException unchecked(Throwable failure, String who) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            return exception;
        }
        if (failure instanceof InProcessJob.Deadlocked) {
            return new DeadlockException(String.valueOf(failure.getMessage()));
        }
        if (failure instanceof InProcessJob.Aborted) {
            return new MpjException(String.valueOf(failure.getMessage()), failure);
        }
        return new MpjException(who.isEmpty() ? "the job was interrupted" : who + " threw " + failure, failure);
    }
}
