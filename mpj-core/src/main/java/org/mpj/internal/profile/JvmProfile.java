package org.mpj.internal.profile;

import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.trace.TraceRecorder;

/** The profiles of all threads of a JVM. It outlasts an engine, so a rank that joins again keeps its figures. Safe from any thread. */
public final class JvmProfile {
    private static final int LEAST_THREADS_TO_SWEEP = 64;

    final Sites sites = new Sites();

    /** Null unless the JVM is traced too. */
    public final @Nullable TraceRecorder trace;

    // Guarded by the progress lock of the rank's present engine.
    long messages;
    long bytesSent;

    // They are found now, since a JVM that has been told to end has little time to load them.
    private final RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();

    private final ThreadLocal<ThreadProfile> ofThread = ThreadLocal.withInitial(this::addThread);
    private final Map<Site, Cost> ofEndedThreads = new HashMap<>();
    private final IdentityHashMap<Thread, ThreadProfile> threads = new IdentityHashMap<>();
    private int threadsToSweep = LEAST_THREADS_TO_SWEEP;

    /** Saves most calls the search of a {@link ThreadLocal}. It may be any thread's. */
    private @Nullable ThreadProfile lastUsed;

    public JvmProfile(@Nullable TraceRecorder trace) {
        this.trace = trace;
    }

    /** The number by which {@link ThreadProfile#enter} knows a site. */
    public int numberOf(Site site) {
        return sites.numberOf(site);
    }

    ThreadProfile thread() {
        ThreadProfile last = lastUsed;
        return last != null && last.thread == Thread.currentThread() ? last : findThread();
    }

    private ThreadProfile findThread() {
        ThreadProfile found = ofThread.get();
        lastUsed = found;
        return found;
    }

    /** The thread may have one already, since the common fork-join pool clears its threads' locals. */
    private synchronized ThreadProfile addThread() {
        if (threads.size() >= threadsToSweep) {
            for (ThreadProfile each : List.copyOf(threads.values())) {
                if (!each.thread.isAlive()) {
                    each.addTo(ofEndedThreads, System.nanoTime());
                    threads.remove(each.thread);
                }
            }
            threadsToSweep = Math.max(LEAST_THREADS_TO_SWEEP, 2 * threads.size());
        }
        return threads.computeIfAbsent(Thread.currentThread(), current -> new ThreadProfile(sites, trace));
    }

    /** The figures so far. A call that has yet to return counts until now. */
    public synchronized RankProfile snapshot() {
        Map<Site, Cost> sum = new HashMap<>(ofEndedThreads);
        long now = System.nanoTime();
        threads.values().forEach(thread -> thread.addTo(sum, now));
        // ZGC and Shenandoah have a second bean, for the cycles that run beside the program.
        long gcMillis = collectors.stream()
                .filter(collector -> !collector.getName().endsWith("Cycles"))
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
        return new RankProfile(
                TimeUnit.MILLISECONDS.toNanos(runtime.getUptime()),
                TimeUnit.MILLISECONDS.toNanos(gcMillis),
                TimeUnit.MILLISECONDS.toNanos(compiler == null ? 0 : compiler.getTotalCompilationTime()),
                messages,
                bytesSent,
                sum.entrySet().stream()
                        .map(entry -> new RankProfile.Row(entry.getKey(), entry.getValue()))
                        .toList());
    }
}
