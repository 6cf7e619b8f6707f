package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.ObjectCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.PeerFailedException;
import org.mpj.Request;

/**
 * Rank 0's part in one call of a {@link TaskPool}: it gives a batch to each thread that is free, and delivers the results.
 *
 * <p>A task is in one batch at a time, and nothing more is read from a lost rank, so each result is delivered once. The tasks
 * of a lost rank run again as <em>retries</em>. So that further deaths show which task is to blame, a rank runs one retry at a
 * time, and runs nothing else during a task's last try. The death of rank 0 would end the job, so rank 0 runs retries only when
 * no other rank and no other task is left.
 */
final class Dealer<T, R> {
    static final int MOST_DEATHS = 3;
    private static final int MOST_SHOWN_CHARS = 200;

    /** Takes a result. */
    interface Sink<T, R> {
        void accept(long index, T task, R result);
    }

    private static final class Batch<T> {
        final List<PendingTasks.Entry<T>> tasks;
        final Request sending;

        /** Whether its worker's death would count against its tasks. For a retry it does not until that has started. */
        boolean blamable;

        Batch(List<PendingTasks.Entry<T>> tasks, Request sending, boolean blamable) {
            this.tasks = tasks;
            this.sending = sending;
            this.blamable = blamable;
        }
    }

    /** A rank, as the dealer sees it. */
    private static final class Worker<T> {
        final int rank;
        final Map<Long, Batch<T>> batches = new LinkedHashMap<>();

        /** 0 until it is ready, and once it is lost. */
        int threads;

        boolean lost;

        /** How many workers have died with the task that this one is retrying; 0 if it is retrying none. */
        int retryDeaths;

        Worker(int rank) {
            this.rank = rank;
        }
    }

    private final ObjectCommunicator<PoolMessage> messages;
    private final int[] programsRanks;
    private final PendingTasks<T> queue;
    private final Codec<R> results;
    private final Sink<T, R> sink;
    private final ProgressReport progress;
    private final List<Worker<T>> workers = new ArrayList<>();

    /** By rank. A lost rank's receive stays here, failed; {@code awaitSome} passes over it once the failure has been reported. */
    private final List<ObjectRequest<PoolMessage>> receives = new ArrayList<>();

    /** A worker stands here once for each of its threads that is free. */
    private final ArrayDeque<Worker<T>> idle = new ArrayDeque<>();

    private final ArrayDeque<PendingTasks.Entry<T>> retries = new ArrayDeque<>();
    private @Nullable Worker<T> draining;
    private int threads;
    private int liveWorkers;
    private int unready;
    private int running;
    private long nextBatch;

    /** Whether something has thrown, so that no more tasks are dealt. */
    private boolean stopping;

    private boolean programHasThrown;

    private PoolMessage end = PoolMessage.of(PoolMessage.Kind.END, 0);
    private @Nullable Throwable failure;

    /** @param programsRanks the rank of each member in the communicator that the program has given the pool */
    Dealer(
            Communicator comm,
            int[] programsRanks,
            PendingTasks<T> queue,
            Codec<R> results,
            Sink<T, R> sink,
            ProgressReport progress) {
        this.messages = comm.objects(PoolMessage.CODEC);
        this.programsRanks = programsRanks;
        this.queue = queue;
        this.results = results;
        this.sink = sink;
        this.progress = progress;
        this.liveWorkers = comm.size();
        this.unready = comm.size();
    }

    /** Deals all tasks, and ends the workers. Returns the unchecked exception that the call is to throw, or null. */
    @Nullable
    Throwable run() {
        for (int rank = 0; rank < programsRanks.length; rank++) {
            workers.add(new Worker<>(rank));
            receives.add(messages.irecv(rank, PoolMessage.TO_DEALER_TAG));
        }
        while (running > 0 || unready > 0) {
            receive();
        }
        receives.forEach(Request::cancel);
        workers.forEach(this::dismiss);
        return failure;
    }

    /** It serves the ranks in turn, since {@code awaitAny} would favour the low ones while the program's consumer is slow. */
    private void receive() {
        int[] ranks;
        try {
            ranks = Request.awaitSome(receives);
        } catch (PeerFailedException e) {
            for (Worker<T> worker : workers) {
                if (!worker.lost && receives.get(worker.rank).failed()) {
                    lose(worker);
                }
            }
            runProgramsCode(this::deal);
            return;
        }
        for (int rank : ranks) {
            takeMessage(workers.get(rank));
            runProgramsCode(this::deal);
        }
    }

    private void takeMessage(Worker<T> worker) {
        PoolMessage message = receives.get(worker.rank).value();
        receives.set(worker.rank, messages.irecv(worker.rank, PoolMessage.TO_DEALER_TAG));
        switch (message.kind()) {
            case READY -> {
                unready--;
                worker.threads = (int) message.number();
                threads += worker.threads;
                idle.addAll(Collections.nCopies(worker.threads, worker));
            }
            case STARTED -> requireNonNull(worker.batches.get(message.batch())).blamable = true;
            default -> takeResults(worker, message);
        }
    }

    private void deal() throws IOException {
        for (int left = idle.size(); left > 0 && !stopping; left--) {
            Worker<T> worker = idle.remove();
            if (worker.retryDeaths == MOST_DEATHS - 1 || drains(worker)) {
                idle.add(worker);
                continue;
            }
            boolean takesRetry = !retries.isEmpty()
                    && worker.retryDeaths == 0
                    && (retries.element().deaths < MOST_DEATHS - 1 || worker.batches.isEmpty());
            List<PendingTasks.Entry<T>> tasks =
                    takesRetry && worker.rank > 0 ? List.of(retries.remove()) : queue.take(threads);
            if (tasks.isEmpty() && takesRetry && liveWorkers == 1 && running == 0) {
                tasks = List.of(retries.remove());
            }
            if (!tasks.isEmpty()) {
                send(worker, tasks);
            } else {
                idle.add(worker);
                if (retries.isEmpty()) {
                    return;
                }
            }
        }
    }

    /** A last try needs a rank that runs nothing else. While one waits, one rank gets no new tasks, so that it comes free. */
    private boolean drains(Worker<T> worker) {
        if (retries.isEmpty() || retries.element().deaths < MOST_DEATHS - 1) {
            draining = null;
        } else if (draining == null && worker.rank > 0) {
            draining = worker;
        }
        return worker == draining && !worker.batches.isEmpty();
    }

    private void send(Worker<T> worker, List<PendingTasks.Entry<T>> tasks) {
        boolean retry = tasks.get(0).deaths > 0;
        List<byte[]> encoded = new ArrayList<>(tasks.size());
        for (PendingTasks.Entry<T> task : tasks) {
            encoded.add(task.encoded);
        }
        PoolMessage order =
                new PoolMessage(retry ? PoolMessage.Kind.RETRY : PoolMessage.Kind.TASKS, nextBatch++, 0, encoded);
        worker.batches.put(
                order.batch(),
                new Batch<>(tasks, messages.isend(order, worker.rank, PoolMessage.TO_WORKER_TAG), !retry));
        worker.retryDeaths += tasks.get(0).deaths;
        draining = tasks.get(0).deaths == MOST_DEATHS - 1 ? null : draining;
        running++;
    }

    private void takeResults(Worker<T> worker, PoolMessage reply) {
        Batch<T> batch = requireNonNull(worker.batches.remove(reply.batch()));
        batch.sending.await();
        running--;
        idle.add(worker);
        worker.retryDeaths -= batch.tasks.get(0).deaths;
        boolean threw = reply.kind() == PoolMessage.Kind.THREW;
        int finished = reply.items().size() - (threw ? 1 : 0);
        queue.measured(finished, reply.number());
        runProgramsCode(() -> {
            for (int i = 0; i < finished; i++) {
                PendingTasks.Entry<T> task = batch.tasks.get(i);
                sink.accept(
                        task.index,
                        task.task,
                        results.decode(ByteBuffer.wrap(reply.items().get(i))));
            }
            progress.add(finished);
            if (threw) {
                String trace = reply.text(finished);
                report(
                        batch.tasks.get(finished),
                        worker,
                        "threw " + trace.lines().findFirst().orElse(""),
                        trace);
                stop();
            } else {
                queue.giveBack(batch.tasks.subList(finished, batch.tasks.size()));
            }
        });
    }

    private void lose(Worker<T> worker) {
        try {
            receives.get(worker.rank).await(); // which reports it
        } catch (PeerFailedException e) {
            // The caller has seen that it has failed.
        }
        worker.lost = true;
        draining = draining == worker ? null : draining;
        liveWorkers--;
        unready -= worker.threads == 0 ? 1 : 0;
        threads -= worker.threads;
        worker.threads = 0;
        idle.removeIf(worker::equals);
        running -= worker.batches.size();
        for (Batch<T> batch : worker.batches.values()) {
            for (PendingTasks.Entry<T> task : batch.tasks) {
                task.deaths += batch.blamable ? 1 : 0;
                if (task.deaths < MOST_DEATHS) {
                    retries.add(task);
                } else {
                    runProgramsCode(
                            () -> report(task, worker, "has killed " + MOST_DEATHS + " workers, and runs no more", ""));
                }
            }
        }
        worker.batches.clear();
    }

    private void report(PendingTasks.Entry<T> task, Worker<T> worker, String predicate, String stackTrace) {
        int rank = programsRanks[worker.rank];
        String inBrackets = Arrays.deepToString(new Object[] {task.task});
        String shown = inBrackets.length() - 2 > MOST_SHOWN_CHARS
                ? inBrackets.substring(1, MOST_SHOWN_CHARS) + "..."
                : inBrackets.substring(1, inBrackets.length() - 1);
        String message = "the task " + shown + " (number " + task.index + ", on rank " + rank + ") " + predicate;
        fail(
                new TaskFailedException(message, task.task, rank, stackTrace),
                PoolMessage.of(
                        PoolMessage.Kind.TASK_FAILED,
                        rank,
                        message.getBytes(UTF_8),
                        task.encoded,
                        stackTrace.getBytes(UTF_8)));
    }

    private interface ProgramsCode {
        void run() throws IOException;
    }

    /** Runs what calls the program's iterator, codecs or consumer. Once one of those has thrown, none is called again. */
    private void runProgramsCode(ProgramsCode code) {
        try {
            if (!programHasThrown) {
                code.run();
            }
        } catch (IOException | RuntimeException | Error e) {
            programHasThrown = true;
            Throwable thrown =
                    e instanceof IOException ? new MpjException("a codec of the task pool threw " + e, e) : e;
            fail(thrown, PoolMessage.of(PoolMessage.Kind.DEALER_THREW, 0, PoolMessage.stackTrace(thrown)));
            stop();
        }
    }

    /** The other ranks hear of the first failure only. */
    private void fail(Throwable thrown, PoolMessage forWorkers) {
        if (failure == null) {
            failure = thrown;
            end = forWorkers;
        } else {
            failure.addSuppressed(thrown);
        }
    }

    private void stop() {
        if (!stopping && running > 0) {
            progress.explainDelay("the task pool waits for its running tasks, and then throws " + failure);
        }
        stopping = true;
    }

    private void dismiss(Worker<T> worker) {
        try {
            for (int i = 0; i < worker.threads; i++) {
                messages.send(end, worker.rank, PoolMessage.TO_WORKER_TAG);
            }
        } catch (PeerFailedException e) {
            // It had no task left.
        }
    }
}
