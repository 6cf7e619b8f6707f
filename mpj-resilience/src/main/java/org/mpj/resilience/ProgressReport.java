package org.mpj.resilience;

import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** Tells the user how far one call of a {@link TaskPool} has come. On a terminal it rewrites one line; in a log, lines come ever more rarely. */
final class ProgressReport implements AutoCloseable {
    /** The total of tasks that are streamed. */
    static final long UNKNOWN = -1;

    enum Style {
        NONE,
        TERMINAL,
        LOG
    }

    private static final long TERMINAL_PAUSE_MILLIS = 250;
    private static final long FIRST_LOG_PAUSE_MILLIS = 2_000;
    private static final long LONGEST_LOG_PAUSE_MILLIS = 60_000;
    private static final long DELAY_WARNING_MILLIS = 5_000;

    private final Style style;
    private final long total;
    private final long start = System.nanoTime();
    private final AtomicLong done = new AtomicLong();
    private final CountDownLatch closed = new CountDownLatch(1);

    /** The longest line so far, which a shorter one must cover. Guarded by this. */
    private int width;

    ProgressReport(Style style, long total) {
        this.style = style;
        this.total = total;
        if (style == Style.TERMINAL) {
            repeat(TERMINAL_PAUSE_MILLIS, TERMINAL_PAUSE_MILLIS, this::printUnlessClosed);
        } else if (style == Style.LOG) {
            repeat(FIRST_LOG_PAUSE_MILLIS, LONGEST_LOG_PAUSE_MILLIS, this::printUnlessClosed);
        }
    }

    void add(int tasks) {
        done.addAndGet(tasks);
    }

    /** Says why the call goes on, if it does so for long. */
    void explainDelay(String why) {
        repeat(
                DELAY_WARNING_MILLIS,
                Long.MAX_VALUE / 2,
                () -> LoggerFactory.getLogger(TaskPool.class).warn("{}", why));
    }

    /** Runs an action after pauses that double up to a limit, until the call has ended. */
    private void repeat(long firstMillis, long longestMillis, Runnable action) {
        Thread thread = new Thread(
                () -> {
                    try {
                        for (long pause = firstMillis;
                                !closed.await(pause, TimeUnit.MILLISECONDS);
                                pause = Math.min(2 * pause, longestMillis)) {
                            action.run();
                        }
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                },
                "mpj-pool-progress");
        thread.setDaemon(true);
        thread.start();
    }

    private synchronized void printUnlessClosed() {
        if (closed.getCount() > 0) {
            print(false);
        }
    }

    @Override
    public synchronized void close() {
        closed.countDown();
        if (style != Style.NONE) {
            print(true);
        }
    }

    private void print(boolean last) {
        String line = describe(done.get(), total, (System.nanoTime() - start) / 1e9, last);
        width = Math.max(width, line.length());
        System.err.print((style == Style.TERMINAL ? "\r" + line + " ".repeat(width - line.length()) : line)
                + (style == Style.LOG || last ? System.lineSeparator() : ""));
        System.err.flush();
    }

    /** As in {@code tasks: 500 of 2,000 (25%), 41.7/s, 0:00:36 left}. */
    static String describe(long done, long total, double seconds, boolean last) {
        double rate = done / seconds;
        String share = total == UNKNOWN
                ? ""
                : String.format(Locale.ROOT, " of %,d (%d%%)", total, total == 0 ? 100 : 100 * done / total);
        String time = last
                ? "in " + clock(seconds)
                : total == UNKNOWN || done == 0 ? clock(seconds) + " so far" : clock((total - done) / rate) + " left";
        String speed =
                rate >= 100 ? String.format(Locale.ROOT, "%,.0f", rate) : String.format(Locale.ROOT, "%.3g", rate);
        return String.format(Locale.ROOT, "tasks: %,d%s, %s/s, %s", done, share, speed, time);
    }

    private static String clock(double seconds) {
        long whole = Math.round(seconds);
        return String.format(Locale.ROOT, "%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    }
}
