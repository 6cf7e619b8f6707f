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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.control.Message;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

/** Runs one job from start to end. All its decisions are made on one thread, from one queue of events. */
public final class Coordinator {
    /** The longest that ending a job takes, once a signal or the time limit has asked for it. */
    public static final Duration TIME_TO_STOP = Agent.TIME_TO_EXIT.plusMillis(1500);

    /** From the first sign of failure to the kill: time for the culprit to give its own reason, and to exit. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final long NEVER = Long.MAX_VALUE;
    private static final int TIMED_OUT = 124;
    private static final Outcome INTERRUPTED = new Outcome(130, "interrupted; the job was ended");

    private final int size;
    private final @Nullable Duration timeLimit;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final Console console;
    private final Verdict verdict;
    private final Map<Integer, Contact> meeting = new TreeMap<>();
    private final long originNanos = System.nanoTime();

    /** Why the launcher itself ended the job, if it did. This overrules the verdict. */
    private @Nullable Outcome overruled;

    /** Prepares a job of {@code size} ranks. The time limit starts now. */
    public Coordinator(int size, boolean tagOutput, @Nullable Duration timeLimit) {
        this.size = size;
        this.timeLimit = timeLimit;
        this.verdict = new Verdict(size);
        this.console = new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                tagOutput,
                events::add);
    }

    /** Runs the job, says what went wrong if anything did, and returns the launcher's exit code. */
    public int run(Program program) throws IOException, InterruptedException {
        Agent agent = new Agent(Secret.random(), size, events::add, console);
        agent.obey(new Order.Start(program, IntStream.range(0, size).boxed().toList()));
        supervise(agent);
        agent.obey(new Order.Stop(overruled != null || verdict.failed()));
        awaitStop();
        Outcome outcome = overruled != null ? overruled : verdict.outcome();
        if (!outcome.message().isEmpty()) {
            console.conclude(outcome.message());
        }
        return outcome.exitCode();
    }

    /** Ends the job early. Safe from any thread, at any time. */
    public void interrupt() {
        events.add(new Event.Interrupted());
    }

    /** Returns when every rank has exited, or when the job must be ended. */
    private void supervise(Agent agent) throws InterruptedException {
        long deadline = timeLimitAt();
        while (overruled == null && !verdict.settled()) {
            Event event = next(deadline);
            if (event == null) {
                if (!verdict.failed()) {
                    overruled = timedOut();
                }
                return;
            } else if (event instanceof Event.Said said) {
                verdict.said(said.rank(), said.message());
                if (said.message() instanceof Message.Meet meet) {
                    meet(said.rank(), meet.contact(), agent);
                }
            } else if (event instanceof Event.Exited exited) {
                verdict.exited(exited.rank(), exited.exitCode());
            } else if (event instanceof Event.Broke broke) {
                overruled = new Outcome(1, broke.reason());
            } else if (event instanceof Event.Interrupted) {
                overruled = INTERRUPTED;
            }
            if (verdict.failed()) {
                deadline = Math.min(deadline, now() + GRACE.toNanos());
            }
        }
    }

    private void meet(int rank, Contact contact, Agent agent) {
        meeting.put(rank, contact);
        if (meeting.size() == size) {
            agent.obey(new Order.Broadcast(new Message.Met(List.copyOf(meeting.values()))));
            meeting.clear();
        }
    }

    /** Waits for the ranks' last output as long as its reader takes, unless the time limit says otherwise. */
    private void awaitStop() throws InterruptedException {
        long deadline = Math.max(timeLimitAt(), now() + TIME_TO_STOP.toNanos());
        while (true) {
            Event event = next(deadline);
            boolean successSoFar = overruled == null && !verdict.failed();
            if (event == null) {
                if (successSoFar) {
                    overruled = timedOut();
                }
                return;
            } else if (event instanceof Event.Stopped) {
                return;
            } else if (event instanceof Event.Exited exited) {
                verdict.exitedLate(exited.rank(), exited.exitCode());
            } else if (event instanceof Event.Broke broke && successSoFar) {
                overruled = new Outcome(1, broke.reason());
            } else if (event instanceof Event.Interrupted) {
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

    private @Nullable Event next(long deadline) throws InterruptedException {
        return events.poll(deadline - now(), TimeUnit.NANOSECONDS);
    }

    private long timeLimitAt() {
        return timeLimit == null ? NEVER : timeLimit.toNanos();
    }

    /** The clock of all deadlines: nanoseconds since the job was prepared. */
    private long now() {
        return System.nanoTime() - originNanos;
    }
}
