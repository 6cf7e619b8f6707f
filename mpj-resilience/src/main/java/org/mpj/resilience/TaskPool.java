package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.MpjException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.Recovery;
import org.mpj.internal.comm.Voting;
import org.slf4j.LoggerFactory;

/**
 * Runs independent tasks on all ranks of a communicator, and survives the death of any rank but rank 0.
 *
 * <pre>{@code
 * TaskPool<Integer, Double> pool = TaskPool.of(world, Codec.of(Integer.class), Codec.of(Double.class));
 * List<Double> results = pool.map(seeds, seed -> simulate(seed));
 * }</pre>
 *
 * <p>Rank 0 has the tasks, and gets the results. Every rank works, rank 0 too. A task goes to whichever thread is free, and tiny ones go in
 * batches. Tasks run on threads of the pool's own, and always on a copy that the codec has made.
 *
 * <p><b>Deaths.</b> A call makes the job {@linkplain Job#tolerateFailures() tolerate failures}. A dead rank's tasks run again elsewhere, so
 * a task may run twice, but its result is delivered once. Later calls use the ranks that remain. From the first call on, the death of rank
 * 0 ends the job, until that rank calls {@link Job#tolerateFailures()} itself. Under a launcher that cannot tolerate failures the pool still
 * works; it warns that any death ends the job.
 *
 * <p><b>Failed tasks.</b> Once a task has thrown, no more are dealt. The call waits for those that have been, and then throws a {@link
 * TaskFailedException} on every rank. A task that three workers have died with is given up; the call runs all other tasks, and then throws
 * that exception too. Either way the pool can be used again.
 *
 * <p>One thread of each rank uses the pool at a time. It needs no closing, and its messages never meet the program's.
 *
 * @param <T> the type of the tasks
 * @param <R> the type of the results
 */
public final class TaskPool<T, R> {
    /**
     * What a worker does with a task.
     *
     * @param <T> the type of the tasks
     * @param <R> the type of the results
     */
    @FunctionalInterface
    public interface Task<T, R> {
        /** Computes the result. With {@linkplain TaskPool#threads several threads}, it runs on all of them at once. */
        R run(T task) throws Exception;
    }

    private final Communicator comm;
    private final Codec<T> tasks;
    private final Codec<R> results;
    private int threads = 1;
    private boolean showsProgress;
    private boolean warned;

    private TaskPool(Communicator comm, Codec<T> tasks, Codec<R> results) {
        this.comm = comm;
        this.tasks = tasks;
        this.results = results;
    }

    /** A pool of the ranks of a communicator, some of which may be dead already. Each rank makes its own; this does not communicate. */
    public static <T, R> TaskPool<T, R> of(Communicator comm, Codec<T> tasks, Codec<R> results) {
        return new TaskPool<>(
                requireNonNull(comm, "comm"), requireNonNull(tasks, "tasks"), requireNonNull(results, "results"));
    }

    /** Makes this rank run so many tasks at once, in place of one, and returns this pool. Ranks may differ. */
    public TaskPool<T, R> threads(int perRank) {
        if (perRank < 1) {
            throw new IllegalArgumentException("a rank of a task pool needs at least 1 thread, not " + perRank);
        }
        threads = perRank;
        return this;
    }

    /**
     * Makes rank 0 show on standard error how many tasks are done, of how many, their rate and the time left; and returns this pool. A
     * terminal shows one line that changes. A log gets a line after 2 s, later ones at most a minute apart, and a last one. {@link #forEach}
     * knows no total, and so no time left.
     */
    public TaskPool<T, R> showProgress() {
        showsProgress = true;
        return this;
    }

    /**
     * Runs rank 0's tasks, and returns their results there, in the same order. Other ranks may pass null, and get an empty list. Collective
     * among the ranks that are alive.
     *
     * @throws TaskFailedException on every rank, if a task has thrown or has killed three workers
     */
    public List<R> map(@Nullable List<? extends T> tasks, Task<T, R> work) {
        List<? extends T> own = comm.rank() == 0 ? requireNonNull(tasks, "rank 0 must pass the tasks") : List.of();
        List<R> all = new ArrayList<>(Collections.nCopies(own.size(), null));
        run("map", own.iterator(), own.size(), work, (index, task, result) -> all.set((int) index, result));
        return all;
    }

    /**
     * Runs rank 0's tasks, and gives each with its result to {@code done}, in the order in which they finish. Other ranks may pass null for
     * the tasks and for {@code done}. Collective among the ranks that are alive.
     *
     * <p>The memory does not grow with the number of tasks, since the pool reads at most 65,536 of them or about 16 MiB ahead of those that it has dealt. The iterator
     * and {@code done} run on rank 0's calling thread, and no task is dealt meanwhile. The iterator is asked again after each result, so
     * {@code done} may add tasks to it. If either throws, rank 0 throws that, and the other ranks an {@link MpjException}.
     *
     * @throws TaskFailedException on every rank, if a task has thrown or has killed three workers
     */
    public void forEach(@Nullable Iterator<? extends T> tasks, Task<T, R> work, @Nullable BiConsumer<T, R> done) {
        boolean deals = comm.rank() == 0;
        BiConsumer<T, R> consumer = deals ? requireNonNull(done, "rank 0 must pass done") : (task, result) -> {};
        run(
                "forEach",
                deals ? requireNonNull(tasks, "rank 0 must pass the tasks") : Collections.emptyIterator(),
                ProgressReport.UNKNOWN,
                work,
                (index, task, result) -> consumer.accept(task, result));
    }

    private void run(String call, Iterator<? extends T> source, long total, Task<T, R> work, Dealer.Sink<T, R> sink) {
        requireNonNull(work, "work");
        CommState state = Handles.state(comm);
        // A task's collective on the communicator is then refused, as that of any second thread is.
        state.collectives.exclusive(call, () -> {
            runOnSurvivors(state, call, source, total, work, sink);
            return this;
        });
    }

    private void runOnSurvivors(
            CommState state,
            String call,
            Iterator<? extends T> source,
            long total,
            Task<T, R> work,
            Dealer.Sink<T, R> sink) {
        tolerateFailures(state, call);
        state.setComputing(true);
        try (Communicator own = Handles.child(comm, Voting.survivors(state, call))) {
            int[] programsRanks =
                    own.group().translateRanks(IntStream.range(0, own.size()).toArray(), comm.group());
            if (programsRanks[0] != 0) {
                throw state.failure(call, "rank 0, which has the tasks, has died or left the job");
            }
            Workers<T, R> workers = new Workers<>(own, tasks, results, work, threads);
            Throwable failure = null;
            try {
                workers.start();
                if (own.rank() == 0) {
                    try (ProgressReport progress = new ProgressReport(progressStyle(state), total)) {
                        failure = new Dealer<>(
                                        own, programsRanks, new PendingTasks<>(source, tasks), results, sink, progress)
                                .run();
                    }
                }
            } catch (RuntimeException | Error e) {
                workers.abortCall(e);
            }
            PoolMessage end = workers.awaitEnd();
            // A rank that has returned may revoke the communicator, which must not fail this call on the others.
            Voting.barrier(Handles.state(own), call);
            if (failure instanceof Error error) {
                throw error;
            } else if (failure != null) {
                throw (RuntimeException) failure;
            }
            throwIfFailed(state, call, end);
        } finally {
            state.setComputing(false);
        }
    }

    private void tolerateFailures(CommState state, String call) {
        Recovery recovery = Recovery.of(state);
        if (!recovery.isSupervised()) {
            if (comm.rank() == 0 && comm.size() > 1 && !warned) {
                warned = true;
                LoggerFactory.getLogger(TaskPool.class)
                        .warn("the task pool cannot survive a death: {}", Recovery.UNSUPERVISED);
            }
        } else if (comm.rank() == 0) {
            recovery.tolerateFailures(call, "rank 0 of a task pool");
        } else if (!recovery.toleratesFailures()) { // else it may be rank 0 of another pool, and must stay so
            recovery.tolerateFailures(call, "");
        }
    }

    private ProgressReport.Style progressStyle(CommState state) {
        if (!showsProgress) {
            return ProgressReport.Style.NONE;
        }
        return state.owner.membership.errorIsTerminal() ? ProgressReport.Style.TERMINAL : ProgressReport.Style.LOG;
    }

    private void throwIfFailed(CommState state, String call, PoolMessage end) {
        if (end.kind() == PoolMessage.Kind.TASK_FAILED) {
            throw new TaskFailedException(
                    end.text(0), decodeOrNull(end.items().get(1)), (int) end.number(), end.text(2));
        } else if (end.kind() == PoolMessage.Kind.DEALER_THREW) {
            throw state.failure(call, "rank 0 threw " + end.text(0));
        }
    }

    /** The task may have failed for this very reason. */
    private @Nullable T decodeOrNull(byte[] task) {
        try {
            return tasks.decode(ByteBuffer.wrap(task));
        } catch (IOException | RuntimeException e) {
            return null;
        }
    }
}
