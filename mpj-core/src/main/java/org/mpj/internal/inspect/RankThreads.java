package org.mpj.internal.inspect;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.progress.Observer;

/**
 * The threads of one rank: the one that joined the job, those of its thread group, and, while it observes the engine,
 * any that have called the library.
 */
public final class RankThreads implements Observer {
    private static final Pattern SHARED =
            Pattern.compile("commonPool|[dD]elayScheduler|VirtualThread-unparker|process reaper|CarrierThread");

    /** The threads that every JVM has, and those of the library that run none of the program's code. */
    private static final Pattern NOT_OF_THE_PROGRAM = Pattern.compile(
            "Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Common-Cleaner|Attach Listener|DestroyJavaVM|mpj-(?!callback|rank).*");

    final Thread joiner = Thread.currentThread();

    private final @Nullable ThreadGroup group = joiner.getThreadGroup();
    private final Set<Thread> callers = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private @Nullable Thread lastCaller;

    /** How often the library has been called. */
    long calls;

    @Override
    public void entered(String call, String communicator) {
        calls++;
        if (Thread.currentThread() != lastCaller) {
            lastCaller = Thread.currentThread();
            add(lastCaller);
        }
    }

    /** Safe from any thread. */
    public void add(Thread thread) {
        callers.add(thread);
    }

    /** Of the library's own, which are named for it, only those that have been added. */
    Set<Thread> threads() {
        Set<Thread> threads = new LinkedHashSet<>(List.of(joiner));
        if (group != null) {
            of(group).stream()
                    .filter(thread -> !thread.getName().startsWith("mpj-"))
                    .forEach(threads::add);
        }
        callers.forEach(threads::add);
        threads.removeIf(thread -> !thread.isAlive());
        return threads;
    }

    /**
     * The JDK's threads that may be at work for any rank: those behind parallel streams and futures, virtual threads, delays
     * and the ends of processes.
     */
    static List<Thread> shared() {
        return all().stream()
                .filter(thread -> SHARED.matcher(
                                thread.getName() + " " + thread.getClass().getName())
                        .find())
                .toList();
    }

    /**
     * Whether the JVM has no other thread that may run the program's code. Any thread that is not known counts as one. A
     * program that has ever started a virtual thread has such a thread, in the JDK's scheduler.
     */
    public static boolean isOnlyThreadOfProgram(Thread thread) {
        return all().stream()
                .allMatch(other -> other == thread
                        || NOT_OF_THE_PROGRAM.matcher(other.getName()).matches());
    }

    private static List<Thread> all() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        return of(root);
    }

    private static List<Thread> of(ThreadGroup group) {
        Thread[] threads = new Thread[2 * group.activeCount() + 2];
        return Arrays.asList(threads).subList(0, group.enumerate(threads));
    }
}
