package org.mpj.runtime.control;

import java.util.concurrent.ThreadFactory;

/** Starts the threads of the launcher and of a rank's wrapper, none of which may keep a JVM alive. */
public final class Daemons {
    private Daemons() {}

    /** Work that blocks. An interrupt ends its thread. */
    public interface Task {
        void run() throws InterruptedException;
    }

    /** Runs a task on a new daemon thread. What it throws goes to the uncaught-exception handler of the calling thread. */
    public static Thread start(String name, Task task) {
        Thread thread = factory(name).newThread(() -> {
            try {
                task.run();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        thread.start();
        return thread;
    }

    /** Makes daemon threads that have the uncaught-exception handler of the calling thread. */
    public static ThreadFactory factory(String name) {
        Thread.UncaughtExceptionHandler handler = Thread.currentThread().getUncaughtExceptionHandler();
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler(handler);
            return thread;
        };
    }
}
