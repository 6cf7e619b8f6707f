package org.mpj.resilience;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.MpjException;
import org.mpj.ObjectCommunicator;
import org.mpj.PeerFailedException;
import org.mpj.SendMode;
import org.mpj.internal.profile.Profiler;

/** One rank's threads in one call of a {@link TaskPool}. Each takes a batch from the {@link Dealer}, runs it, and sends back the results. */
final class Workers<T, R> {
    /** A batch that has taken this long holds longer tasks than the dealer thought, so the rest of it goes back. */
    private static final long OVERDUE_NANOS = 3 * PendingTasks.BATCH_NANOS / 2;

    private final Communicator comm;
    private final ObjectCommunicator<PoolMessage> messages;
    private final Codec<T> tasks;
    private final Codec<R> results;
    private final TaskPool.Task<T, R> work;

    /** The program's call, to which a profile adds what the workers spend on messages. */
    private final int site = Profiler.currentSite();

    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> abortCause = new AtomicReference<>();
    private volatile @Nullable PoolMessage end;

    Workers(Communicator comm, Codec<T> tasks, Codec<R> results, TaskPool.Task<T, R> work, int count) {
        this.comm = comm;
        this.messages = comm.objects(PoolMessage.CODEC);
        this.tasks = tasks;
        this.results = results;
        this.work = work;
        for (int i = 0; i < count; i++) {
            boolean first = i == 0;
            Thread thread = new Thread(() -> serve(first), "task-pool-" + i);
            thread.setDaemon(true);
            threads.add(thread);
        }
    }

    void start() {
        threads.forEach(Thread::start);
    }

    /** Waits for the threads, and returns the message that has ended them. It throws what has broken the call off, if anything has. */
    PoolMessage awaitEnd() {
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            abortCall(new MpjException("the thread was interrupted while its task pool was at work", e));
            Thread.currentThread().interrupt();
        }
        Throwable cause = abortCause.get();
        if (cause instanceof Error error) {
            throw error;
        } else if (cause != null) {
            throw (RuntimeException) cause;
        }
        return requireNonNull(end);
    }

    /** Ends the call on all ranks, for an unchecked exception that is no task's. Only the first counts. */
    void abortCall(Throwable cause) {
        if (!abortCause.compareAndSet(null, cause)) {
            return;
        }
        try {
            if (cause instanceof PeerFailedException) {
                // This waits for the launcher's verdict.
                // If only a link has broken, the launcher ends this rank, and the others go on.
                var unused = comm.failed();
            }
            comm.revoke();
        } catch (UnsupportedOperationException e) {
            comm.job().abort(cause); // nothing else would release the other ranks
        } catch (MpjException | IllegalStateException e) {
            cause.addSuppressed(e); // this rank is out of the job, which the others see
        } finally {
            threads.forEach(Thread::interrupt);
        }
    }

    private void serve(boolean first) {
        try {
            if (first) {
                tellDealer(PoolMessage.of(PoolMessage.Kind.READY, threads.size()), SendMode.STANDARD);
            }
            PoolMessage order = nextOrder();
            for (;
                    order.kind() == PoolMessage.Kind.TASKS || order.kind() == PoolMessage.Kind.RETRY;
                    order = nextOrder()) {
                if (order.kind() == PoolMessage.Kind.RETRY) {
                    PoolMessage started = new PoolMessage(PoolMessage.Kind.STARTED, order.batch(), 0, List.of());
                    // Synchronous, so that the dealer has it even if the task kills this rank.
                    tellDealer(started, SendMode.SYNCHRONOUS);
                }
                tellDealer(run(order), SendMode.STANDARD);
            }
            end = order;
        } catch (RuntimeException | Error e) {
            abortCall(e);
        }
    }

    private PoolMessage nextOrder() {
        if (clearInterruptAndCheckAbort()) {
            return PoolMessage.of(PoolMessage.Kind.END, 0);
        }
        return Profiler.assist(
                site, () -> messages.recv(0, PoolMessage.TO_WORKER_TAG).value());
    }

    /**
     * Clears an interrupt that a task has left, and returns whether the call is aborted. {@link #abortCall} sets its cause
     * before it interrupts, so no abort is missed.
     */
    private boolean clearInterruptAndCheckAbort() {
        Thread.interrupted();
        return abortCause.get() != null;
    }

    private void tellDealer(PoolMessage message, SendMode mode) {
        Profiler.assist(site, () -> {
            messages.send(message, 0, PoolMessage.TO_DEALER_TAG, mode);
            return message;
        });
    }

    private PoolMessage run(PoolMessage batch) {
        long start = System.nanoTime();
        List<byte[]> done = new ArrayList<>();
        PoolMessage.Kind kind = PoolMessage.Kind.RESULTS;
        long bytes = 0;
        try {
            for (byte[] task : batch.items()) {
                byte[] result = results.encode(work.run(tasks.decode(ByteBuffer.wrap(task))));
                bytes += result.length;
                done.add(result);
                if (clearInterruptAndCheckAbort()
                        || bytes > PendingTasks.BATCH_BYTES
                        || System.nanoTime() - start > OVERDUE_NANOS) {
                    break;
                }
            }
        } catch (Exception | Error e) {
            kind = PoolMessage.Kind.THREW;
            done.add(PoolMessage.stackTrace(e));
        }
        return new PoolMessage(kind, batch.batch(), System.nanoTime() - start, done);
    }
}
