package org.mpj.runtime.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.Event;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.control.Message;
import org.mpj.spi.Contact;

/** Runs one job from start to end. All its decisions are made on one thread, from one queue of events. */
public final class Coordinator {
    /** The longest that ending a job takes, once a signal or the time limit has asked for it. */
    public static final Duration TIME_TO_STOP = Agent.TIME_TO_EXIT.plusMillis(1500);

    /** From the first sign of failure to the kill: time for the culprit to give its own reason, and to exit. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final long NEVER = Long.MAX_VALUE;
    private static final int TIMED_OUT = 124;
    private static final Outcome INTERRUPTED = new Outcome(130, "interrupted; the job was ended");

    private final @Nullable Duration timeLimit;
    private final BlockingQueue<News> inbox = new LinkedBlockingQueue<>();
    private final Console console;
    private final Roster roster;
    private final Fleet fleet;
    private final Verdict verdict;
    private final Map<Integer, Contact> meeting = new TreeMap<>();
    private final long originNanos = System.nanoTime();

    /** Why the launcher itself ended the job, if it did. This overrules the verdict. */
    private @Nullable Outcome overruled;

    /** Prepares a job. The time limit starts now. */
    public Coordinator(Access access, boolean tagOutput, @Nullable Duration timeLimit) {
        this.timeLimit = timeLimit;
        this.roster = new Roster(access.local());
        this.verdict = new Verdict(roster);
        this.console = new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                tagOutput,
                inbox::add);
        this.fleet = new Fleet(access, roster, inbox::add, console);
    }

    /** Runs the job, says what went wrong if anything did, and returns the launcher's exit code. */
    public int run(List<Part> parts) throws IOException, InterruptedException {
        parts.forEach(part -> roster.add(part.hosts()));
        fleet.start(parts, 0, roster.isWide());
        supervise();
        fleet.stop(overruled != null || verdict.failed());
        awaitStop();
        Outcome outcome = overruled != null ? overruled : verdict.outcome();
        if (!outcome.message().isEmpty()) {
            console.conclude(outcome.message());
        }
        return outcome.exitCode();
    }

    /** Ends the job early. Safe from any thread, at any time. */
    public void interrupt() {
        inbox.add(new News.Interrupted());
    }

    /** Returns when every rank has exited, or when the job must be ended. */
    private void supervise() throws InterruptedException {
        long deadline = timeLimitAt();
        while (overruled == null && !verdict.settled()) {
            News news = next(deadline);
            if (news == null) {
                if (!verdict.failed()) {
                    overruled = timedOut();
                }
                return;
            } else if (news instanceof News.FromAgent report) {
                take(report.event());
            } else if (news instanceof News.Lost lost) {
                lose(lost);
            } else if (news instanceof News.Broke broke) {
                overruled = new Outcome(1, broke.reason());
            } else if (news instanceof News.Interrupted) {
                overruled = INTERRUPTED;
            }
            if (verdict.failed()) {
                deadline = Math.min(deadline, now() + GRACE.toNanos());
            }
        }
    }

    private void take(Event event) {
        if (event instanceof Event.Said said) {
            verdict.said(said.process(), said.message());
            if (said.message() instanceof Message.Meet meet) {
                meet(said.process(), meet.contact());
            }
        } else if (event instanceof Event.Exited exited) {
            roster.ended(exited.process());
            verdict.exited(exited.process(), exited.exitCode());
        } else if (event instanceof Event.Stopped) {
            fleet.stopped();
        }
    }

    private void meet(int process, Contact contact) {
        meeting.put(process, contact);
        if (meeting.size() == roster.size()) {
            Message met = new Message.Met(List.copyOf(meeting.values()));
            fleet.order(List.copyOf(meeting.keySet()), own -> new Order.Tell(own, met));
            meeting.clear();
        }
    }

    /** A host whose ranks have all exited is no loss to the job. */
    private void lose(News.Lost lost) {
        List<Integer> running = roster.aliveOn(lost.host());
        fleet.lost(lost.host());
        running.forEach(roster::ended);
        if (running.isEmpty()) {
            console.note(lost.what());
        } else {
            verdict.lost(running, lost.what());
        }
    }

    /** Waits for the ranks' last output as long as its reader takes, unless the time limit says otherwise. */
    private void awaitStop() throws InterruptedException {
        long deadline = Math.max(timeLimitAt(), now() + TIME_TO_STOP.toNanos());
        while (fleet.isRunning()) {
            News news = next(deadline);
            boolean successSoFar = overruled == null && !verdict.failed();
            if (news == null) {
                if (successSoFar) {
                    overruled = timedOut();
                }
                return;
            } else if (news instanceof News.FromAgent report && report.event() instanceof Event.Stopped) {
                fleet.stopped();
            } else if (news instanceof News.FromAgent report && report.event() instanceof Event.Exited exited) {
                verdict.exitedLate(exited.process(), exited.exitCode());
            } else if (news instanceof News.Lost lost && successSoFar) {
                overruled = new Outcome(1, "the last output may be missing: " + lost.what());
            } else if (news instanceof News.Broke broke && successSoFar) {
                overruled = new Outcome(1, broke.reason());
            } else if (news instanceof News.Interrupted) {
                // A terminal signals the ranks too, and their deaths may have come first.
                overruled = INTERRUPTED;
            }
        }
    }

    private Outcome timedOut() {
        String seconds = BigDecimal.valueOf(TimeUnit.NANOSECONDS.toMillis(timeLimitAt()), 3)
                .stripTrailingZeros()
                .toPlainString();
        return new Outcome(TIMED_OUT, "the job did not finish within " + seconds + " s (--timeout), and was ended");
    }

    private @Nullable News next(long deadline) throws InterruptedException {
        return inbox.poll(deadline - now(), TimeUnit.NANOSECONDS);
    }

    private long timeLimitAt() {
        return timeLimit == null ? NEVER : timeLimit.toNanos();
    }

    /** The clock of all deadlines: nanoseconds since the job was prepared. */
    private long now() {
        return System.nanoTime() - originNanos;
    }
}
