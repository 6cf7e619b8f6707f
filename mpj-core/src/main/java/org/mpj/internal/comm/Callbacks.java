package org.mpj.internal.comm;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/**
 * Completes futures, away from the progress lock. What depends on a future may block or communicate, so before a thread
 * runs one task it makes sure that another is on its way for the next. One at a time is enough to keep a burst of quick
 * tasks from starting a thread each.
 */
final class Callbacks {
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean threadOnItsWay = new AtomicBoolean();
    private final ThreadPoolExecutor threads;

    Callbacks(Consumer<Thread> onNewThread) {
        threads = new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), work -> {
            Thread thread = new Thread(work, "mpj-callback");
            thread.setDaemon(true);
            onNewThread.accept(thread);
            return thread;
        });
    }

    void run(Runnable task) {
        tasks.add(task);
        callThread();
    }

    /** Lets idle threads end now. Tasks that are still to come run all the same. */
    void close() {
        threads.setKeepAliveTime(0, TimeUnit.SECONDS);
    }

    private void callThread() {
        if (!tasks.isEmpty() && threadOnItsWay.compareAndSet(false, true)) {
            threads.execute(this::drain);
        }
    }

    private void drain() {
        threadOnItsWay.set(false);
        for (Runnable task; (task = tasks.poll()) != null; ) {
            try {
                callThread();
            } catch (OutOfMemoryError noThread) {
                threadOnItsWay.set(false); // this thread runs the rest, unless a later call gets another
            }
            task.run();
        }
    }
}
