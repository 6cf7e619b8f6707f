package org.mpj.runtime.control;

/** Starts the threads of the launcher and of a rank's wrapper, none of which may keep a JVM alive. */
public final class Daemons {
    private Daemons() {}

    /** Work that blocks. An interrupt ends its thread. */
    public interface Task {
        void run() throws InterruptedException;
    }

    /** Runs a task on a new daemon thread. */
    public static Thread start(String name, Task task) {
        Thread thread = new Thread(
                () -> {
                    try {
                        task.run();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
