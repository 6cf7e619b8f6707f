package org.mpj.runtime;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.MpjException;
import org.mpj.runtime.launch.AppContext;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.RendezvousClient;

/** Runs a coordinator on a thread of its own, and ends the job early if the caller is interrupted or this JVM exits. */
final class JobRunner {
    /** A thread that reads a pipe ignores an interrupt, and a rank's child may hold that pipe open. */
    private static final Duration THREAD_EXIT_LIMIT = Duration.ofSeconds(1);

    /** Every thread that the coordinator starts is in this group too. */
    private final ThreadGroup threads = new ThreadGroup("mpj-job");

    private final Coordinator coordinator;
    private final Runnable onJvmExit;
    private volatile boolean jvmExiting;

    /** @param onJvmExit runs if the JVM exits during the job, once the job has had its time to stop */
    JobRunner(Coordinator coordinator, Runnable onJvmExit) {
        this.coordinator = coordinator;
        this.onJvmExit = onJvmExit;
    }

    /** As {@link Coordinator#run}. After an interrupt it still waits for the job's end, and leaves the flag set. */
    int run(List<AppContext> parts, @Nullable RendezvousClient client) {
        FutureTask<Integer> job = new FutureTask<>(() -> coordinator.run(parts, client));
        Thread thread = new Thread(threads, job, "mpj-coordinator");
        Thread hook = new Thread(() -> endBeforeExit(thread), "mpj-shutdown");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            thread.start();
            return await(job);
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException e) {
                jvmExiting = true;
            }
        }
    }

    /** Whether this JVM began to exit before {@link #run} returned. */
    boolean isJvmExiting() {
        return jvmExiting;
    }

    /** Ends the threads that the job has left, for a JVM that goes on. It keeps the caller's interrupt flag. */
    void endThreads() {
        boolean interrupted = Thread.interrupted();
        threads.interrupt();
        Thread[] left = new Thread[threads.activeCount()];
        long deadline = System.nanoTime() + THREAD_EXIT_LIMIT.toNanos();
        try {
            for (int i = threads.enumerate(left) - 1; i >= 0; i--) {
                TimeUnit.NANOSECONDS.timedJoin(left[i], deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private int await(FutureTask<Integer> job) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return job.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                    coordinator.interrupt();
                }
            }
        } catch (ExecutionException e) {
            throw new MpjException("the launcher failed: " + e.getCause(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void endBeforeExit(Thread job) {
        coordinator.interrupt();
        try {
            job.join(Coordinator.TIME_TO_STOP.toMillis());
            onJvmExit.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
