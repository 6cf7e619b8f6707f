package org.mpj.runtime.launch;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.report.Durations;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.Event;
import org.mpj.runtime.agent.Order;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.hosts.Placement;

/** Runs one job from start to end. All its decisions are made on one thread, from one queue of events. */
public final class Coordinator {
    /** The longest that ending a job takes, once a signal or the time limit has asked for it. */
    public static final Duration TIME_TO_STOP = Agent.TIME_TO_EXIT.plusMillis(1500);

    /** The outcome after {@link #interrupt()}. */
    public static final Outcome INTERRUPTED =
            new Outcome(130, "interrupted; the job was ended. If it hung, --timeout says where");

    /** From the first sign of failure to the kill: time for the culprit to give its own reason, and to exit. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final long NEVER = Long.MAX_VALUE;
    private static final int TIMED_OUT = 124;

    private final @Nullable Duration timeLimit;
    private final BlockingQueue<News> inbox = new LinkedBlockingQueue<>();
    private final Console console;
    private final Worlds worlds;
    private final Fleet fleet;
    private final Nursery nursery;
    private final Inquiry inquiry;
    private final @Nullable Timeline timeline;
    private final long originNanos = System.nanoTime();
    private @Nullable Client client;

    /** What a client starts once the others have come. */
    private List<Part> waiting = List.of();

    private boolean orphaned;

    /** Why the launcher itself ended the job, if it did. This overrules the verdicts. */
    private @Nullable Outcome overruled;

    /** What spoils a job that is otherwise a success, if anything does. */
    private Outcome blemish = Outcome.SUCCESS;

    /**
     * Prepares a job. The time limit starts now.
     *
     * @param pool where spawned ranks go, unless their parent says otherwise
     */
    public Coordinator(Access access, Placement pool, OutputStream out, OutputStream err, Oversight oversight) {
        this.timeLimit = oversight.timeLimit();
        this.timeline = oversight.timeline();
        this.console = new Console(out, err, oversight.tagOutput(), inbox::add);
        this.worlds = new Worlds(access.local());
        this.fleet = new Fleet(access, pool, this::post, console);
        this.nursery = new Nursery(access, pool, worlds, fleet);
        this.inquiry = new Inquiry(worlds, fleet, oversight.detectDeadlocks());
    }

    /** Like output, a trace passes the inbox by, so that a slow disk holds up its ranks instead of filling the memory. */
    private void post(News news) {
        if (!(news instanceof News.FromAgent report
                && report.event() instanceof Event.Said said
                && said.message() instanceof Message.Traced traced)) {
            inbox.add(news);
        } else if (timeline != null) {
            timeline.add(traced);
        }
    }

    /**
     * Runs the job, says what went wrong if anything did, and returns the launcher's exit code.
     *
     * @param client the line to the server, if other launchers have ranks in the same world
     */
    public int run(List<Part> parts, @Nullable Client client) throws InterruptedException {
        this.client = client;
        waiting = parts;
        if (client == null) {
            begin(new Talk.Begin(0, worlds.places(parts)));
        } else {
            inquiry.stop(); // it would see only some of the ranks
            client.join(Part.hosts(parts), inbox::add, console::note);
        }
        Outcome outcome = runToEnd();
        if (timeline != null) {
            outcome = endTrace(timeline, outcome);
        }
        if (outcome.failed()) {
            console.conclude(outcome.message());
        }
        if (client != null) {
            client.end(outcome, true);
            client.awaitHangUp();
        }
        return outcome.exitCode();
    }

    private Outcome endTrace(Timeline trace, Outcome outcome) throws InterruptedException {
        FutureTask<String> table = new FutureTask<>(trace::finish);
        Daemons.start("mpj-trace", table::run);
        try { // Like the last output, it may take as long as its reader does, unless the job was told to end.
            console.conclude(table.get(
                    overruled != null ? GRACE.toNanos() : Math.max(timeLimitAt() - now(), GRACE.toNanos()),
                    TimeUnit.NANOSECONDS));
        } catch (ExecutionException | TimeoutException e) {
            String problem = "the trace is incomplete: "
                    + (e.getCause() == null
                            ? "its file takes no more"
                            : e.getCause().getMessage());
            if (!outcome.failed()) {
                return new Outcome(1, problem);
            }
            console.conclude(problem);
        }
        return outcome;
    }

    /**
     * Runs a job that starts with a spawn by a process that is none of its ranks.
     *
     * @param reply hears what {@link Message.Reply} would say
     */
    public Outcome runSpawned(Program parent, Message.Spawn spawn, Consumer<String> reply) throws InterruptedException {
        nursery.spawn(Output.LAUNCHER, parent, spawn, reply);
        return runToEnd();
    }

    /** Ends the job early. Safe from any thread, at any time. */
    public void interrupt() {
        inbox.add(new News.Interrupted());
    }

    /** Ends a job from {@link #runSpawned}. A rank whose failure is the true cause still has time to say so. */
    public void parentFailed() {
        inbox.add(new News.ParentFailed());
    }

    private void begin(Talk.Begin begin) {
        World world = worlds.addFirst(waiting, begin.firstOwn(), begin.places());
        waiting = List.of();
        fleet.start(world, worlds.load(), "", client != null);
    }

    private Outcome runToEnd() throws InterruptedException {
        supervise();
        boolean kill = overruled != null || worlds.failed();
        if (kill && client != null) {
            client.end(outcome(), overruled != null);
        }
        fleet.stop(kill);
        awaitStop();
        return outcome();
    }

    private Outcome outcome() {
        if (orphaned && !worlds.hasCulprit()) {
            return INTERRUPTED;
        }
        return overruled != null ? overruled : worlds.failed() ? worlds.outcome() : blemish;
    }

    /** Returns when every rank has exited, or when the job must be ended. */
    private void supervise() throws InterruptedException {
        long deadline = timeLimitAt();
        while (overruled == null && !(waiting.isEmpty() && worlds.settled())) {
            News news = next(Math.min(deadline, inquiry.nextRoundAt()));
            if (news == null && now() >= deadline) {
                if (!worlds.failed()) {
                    overruled = timedOut(lastReport());
                }
                return;
            } else if (news == null) {
                inquiry.ask(false);
            } else if (news instanceof News.FromAgent report) {
                take(report.event());
            } else if (news instanceof News.FromServer report) {
                hear(report.talk());
            } else if (news instanceof News.Lost lost) {
                lose(lost);
            } else if (news instanceof News.Broke broke) {
                overruled = new Outcome(1, broke.reason());
            } else if (news instanceof News.Interrupted) {
                overruled = INTERRUPTED;
            } else if (news instanceof News.ParentFailed) {
                orphaned = true;
            }
            if (overruled == null && !worlds.failed()) {
                inquiry.verdict(now()).ifPresent(this::deadlocked);
            }
            if (worlds.failed() || orphaned) {
                deadline = Math.min(deadline, now() + GRACE.toNanos());
            }
        }
    }

    private void deadlocked(String report) {
        if (inquiry.isFatal()) {
            overruled = new Outcome(1, report);
        } else {
            console.conclude(
                    report
                            + "\nthe job goes on, in case a thread that MPJ cannot see is at work; --detect-deadlocks ends such a job");
            worlds.all()
                    .forEach(world -> fleet.order(world.running, own -> new Order.Tell(own, new Message.Deadlocked())));
        }
    }

    /** What each rank is doing, as far as it says so at once. */
    private String lastReport() throws InterruptedException {
        inquiry.ask(true);
        List<News> putOff = new ArrayList<>();
        long deadline = now() + GRACE.toNanos();
        for (News news; !inquiry.isComplete() && (news = next(deadline)) != null; ) {
            if (news instanceof News.FromAgent report && report.event() instanceof Event.Said said) {
                inquiry.take(said);
            } else if (news instanceof News.FromAgent report) {
                take(report.event());
            } else {
                putOff.add(news);
            }
        }
        inbox.addAll(putOff);
        return inquiry.report();
    }

    private void take(Event event) {
        if (event instanceof Event.Said said && !inquiry.take(said)) {
            running(said.process())
                    .filter(world -> !nursery.take(world, said.process(), said.message()))
                    .ifPresent(world -> report(world, new Talk.Said(world.rank(said.process()), said.message())));
        } else if (event instanceof Event.Exited exited) {
            inquiry.exited(exited.process());
            running(exited.process()).ifPresent(world -> {
                world.running.remove(exited.process());
                report(world, new Talk.Exited(world.rank(exited.process()), exited.exitCode()));
            });
        } else if (event instanceof Event.Stopped) {
            fleet.stopped();
        }
    }

    /** The world of a process, unless that has been given up with its host. */
    private Optional<World> running(int process) {
        return worlds.of(process).filter(world -> world.running.containsKey(process));
    }

    private void lose(News.Lost lost) {
        fleet.lost(lost.host());
        boolean blamed = false;
        for (World world : worlds.all()) {
            List<Integer> ranks = world.vacate(lost.host());
            if (!ranks.isEmpty()) {
                blamed = true;
                report(world, new Talk.Loss(ranks, lost.what()));
            }
        }
        if (!blamed) {
            noteMissingOutput(lost);
        }
    }

    private void noteMissingOutput(News.Lost lost) {
        if (lost.withOutput()) {
            blemish = new Outcome(1, "the last output may be missing: " + lost.what());
        }
    }

    /** What happens in a world that has other launchers counts once it comes back from the server. */
    private void report(World world, Talk talk) {
        if (client != null && world.roster.world() == 0) {
            client.send(talk);
        } else {
            apply(world, talk);
        }
    }

    private void hear(Talk talk) {
        if (talk instanceof Talk.Begin begin) {
            begin(begin);
        } else if (talk instanceof Talk.End end) {
            overruled = worlds.hasCulprit() ? worlds.outcome() : end.outcome();
        } else {
            worlds.of(0).ifPresent(first -> apply(first, talk));
        }
    }

    private void apply(World world, Talk talk) {
        world.take(talk).ifPresent(answer -> fleet.order(world.running, own -> new Order.Tell(own, answer)));
        nursery.review(world, talk);
        worlds.retire(world);
    }

    /** Waits for the ranks' last output as long as its reader takes, unless the time limit says otherwise. */
    private void awaitStop() throws InterruptedException {
        long deadline = Math.max(timeLimitAt(), now() + TIME_TO_STOP.toNanos());
        while (fleet.isRunning()) {
            News news = next(deadline);
            if (news == null) {
                blemish = timedOut("");
                return;
            } else if (news instanceof News.FromAgent report && report.event() instanceof Event.Stopped) {
                fleet.stopped();
            } else if (news instanceof News.FromAgent report && report.event() instanceof Event.Exited exited) {
                worlds.of(exited.process())
                        .ifPresent(world -> world.verdict.exitedLate(world.rank(exited.process()), exited.exitCode()));
            } else if (news instanceof News.Lost lost) {
                noteMissingOutput(lost);
            } else if (news instanceof News.Broke broke) {
                blemish = new Outcome(1, broke.reason());
            } else if (news instanceof News.Interrupted) {
                // A terminal signals the ranks too, and their deaths may have come first.
                overruled = INTERRUPTED;
            }
        }
    }

    private Outcome timedOut(String report) {
        return new Outcome(
                TIMED_OUT,
                "the job did not finish within " + Durations.show(Duration.ofNanos(timeLimitAt()))
                        + " (--timeout), and was ended" + (report.isEmpty() ? "" : "\n" + report));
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
