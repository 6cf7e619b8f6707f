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
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.report.Durations;
import org.mpj.runtime.agent.Agent;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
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
    private final BlockingQueue<CoordinatorEvent> inbox = new LinkedBlockingQueue<>();
    private final Console console;
    private final Worlds worlds;
    private final AgentPool agents;
    private final SpawnManager spawns;
    private final DeadlockPoller deadlocks;
    private final Supervision supervision;
    private final @Nullable TraceWriter traceWriter;
    private final @Nullable ProfileTable profile;
    private final long originNanos = System.nanoTime();
    private @Nullable RendezvousClient client;

    /** What a client starts once the others have come. */
    private List<AppContext> waiting = List.of();

    private boolean orphaned;
    private boolean threadFailed;

    /** Why the launcher itself ended the job, if it did. This overrules the verdicts. */
    private @Nullable Outcome ownOutcome;

    /** What spoils a job that is otherwise a success, if anything does. */
    private Outcome lateFailure = Outcome.SUCCESS;

    /**
     * Prepares a job. The time limit starts now.
     *
     * @param pool where spawned ranks go, unless their parent says otherwise
     */
    public Coordinator(
            AgentStarter agentStarter, Placement pool, OutputStream out, OutputStream err, Monitoring monitoring) {
        this.timeLimit = monitoring.timeLimit();
        this.traceWriter = monitoring.traceWriter();
        this.profile = monitoring.profile() ? new ProfileTable() : null;
        this.console = new Console(out, err, monitoring.tagOutput(), inbox::add);
        this.worlds = new Worlds(agentStarter.local());
        this.agents = new AgentPool(agentStarter, pool, this::post, console);
        this.spawns = new SpawnManager(agentStarter, pool, worlds, agents);
        this.deadlocks = new DeadlockPoller(worlds, agents, monitoring.detectDeadlocks());
        this.supervision = new Supervision(worlds, agents, deadlocks, console, this::report);
    }

    /** Like output, a trace passes the inbox by, so that a slow disk holds up its ranks instead of filling the memory. */
    private void post(CoordinatorEvent next) {
        ControlMessage message = next instanceof CoordinatorEvent.FromAgent report
                        && report.event() instanceof AgentEvent.FromRank fromRank
                ? fromRank.message()
                : null;
        if (!(message instanceof ControlMessage.Traced traced)) {
            keepIfProfile(message); // nobody takes a rank's messages from the inbox once the job is being ended
            inbox.add(next);
        } else if (traceWriter != null) {
            traceWriter.add(traced);
        }
    }

    private void keepIfProfile(@Nullable ControlMessage message) {
        if (profile != null && message instanceof ControlMessage.Profiled profiled) {
            profile.add(profiled);
        }
    }

    /**
     * Gives the ranks of these commands their hosts, for {@link #run}.
     *
     * @throws IllegalArgumentException if a command's hosts or directory are wrong
     */
    public List<AppContext> place(Program parent, List<SpawnCommand> commands) {
        return spawns.place(parent, commands);
    }

    /**
     * Runs the job, says what went wrong if anything did, and returns the launcher's exit code.
     *
     * @param client the connection to the server, if other launchers have ranks in the same world
     */
    public int run(List<AppContext> parts, @Nullable RendezvousClient client) throws InterruptedException {
        catchThreadFailures();
        this.client = client;
        waiting = parts;
        if (client == null) {
            begin(new JobMessage.Begin(0, worlds.places(parts)));
        } else {
            deadlocks.stop(); // it would see only some of the ranks
            supervision.shareFirstWorld();
            client.join(AppContext.hosts(parts), inbox::add, console::note);
        }
        Outcome outcome = runToEnd();
        if (profile != null) {
            profile.text().ifPresent(console::printMessage);
        }
        if (traceWriter != null) {
            outcome = endTrace(traceWriter, outcome);
        }
        if (outcome.failed()) {
            console.printMessage(outcome.message());
        }
        if (client != null) {
            client.end(outcome, true);
            client.awaitHangUp();
        }
        return outcome.exitCode();
    }

    private Outcome endTrace(TraceWriter trace, Outcome outcome) throws InterruptedException {
        FutureTask<String> note = new FutureTask<>(trace::finish);
        Daemons.start("mpj-trace", note::run);
        try { // Like the last output, it may take as long as its reader does, unless the job was told to end.
            console.printMessage(note.get(
                    ownOutcome != null ? GRACE.toNanos() : Math.max(timeLimitAt() - now(), GRACE.toNanos()),
                    TimeUnit.NANOSECONDS));
        } catch (ExecutionException | TimeoutException e) {
            String problem = "the trace is incomplete: "
                    + (e.getCause() == null
                            ? "its file takes no more"
                            : e.getCause().getMessage());
            if (!outcome.failed()) {
                return new Outcome(1, problem);
            }
            console.printMessage(problem);
        }
        return outcome;
    }

    /**
     * Runs a job that starts with a spawn by a process that is none of its ranks.
     *
     * @param reply hears what {@link ControlMessage.Reply} would say
     */
    public Outcome runSpawned(Program parent, ControlMessage.Spawn spawn, Consumer<String> reply)
            throws InterruptedException {
        catchThreadFailures();
        spawns.spawn(Output.LAUNCHER, parent, spawn, reply);
        return runToEnd();
    }

    /** Ends the job early. Safe from any thread, at any time. */
    public void interrupt() {
        inbox.add(new CoordinatorEvent.Interrupted());
    }

    /** Ends a job from {@link #runSpawned}. A rank whose failure is the true cause still has time to say so. */
    public void parentFailed() {
        inbox.add(new CoordinatorEvent.ParentFailed());
    }

    /** Makes an uncaught exception end the job. The threads that {@link Daemons} starts from this one inherit the handler. */
    private void catchThreadFailures() {
        Thread.UncaughtExceptionHandler usual = Thread.currentThread().getUncaughtExceptionHandler();
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            try {
                inbox.add(new CoordinatorEvent.ThreadFailed(
                        "the launcher failed in thread " + thread.getName() + ": " + failure));
            } finally {
                usual.uncaughtException(thread, failure); // last, since a program's handler may never return
            }
        });
    }

    private void begin(JobMessage.Begin begin) {
        World world = worlds.addFirst(waiting, begin.firstOwn(), begin.places());
        waiting = List.of();
        agents.start(world, worlds.load(), "", client != null);
    }

    private Outcome runToEnd() throws InterruptedException {
        supervise();
        boolean kill = ownOutcome != null || worlds.failed();
        if (kill && client != null) {
            client.end(outcome(), ownOutcome != null);
        }
        agents.stop(kill);
        awaitStop();
        return outcome();
    }

    private Outcome outcome() {
        if (orphaned && !worlds.hasCulprit()) {
            return INTERRUPTED;
        }
        return ownOutcome != null ? ownOutcome : worlds.failed() ? worlds.outcome() : lateFailure;
    }

    /** Returns when every rank has exited, or when the job must be ended. */
    private void supervise() throws InterruptedException {
        long deadline = timeLimitAt();
        while (ownOutcome == null && !(waiting.isEmpty() && worlds.settled())) {
            CoordinatorEvent next = next(Math.min(deadline, deadlocks.nextRoundAt()));
            if (next == null && now() >= deadline) {
                if (!worlds.failed()) {
                    ownOutcome = timedOut(lastReport());
                }
                return;
            } else if (next == null) {
                deadlocks.poll(false);
            } else if (next instanceof CoordinatorEvent.FromAgent report) {
                take(report.event());
            } else if (next instanceof CoordinatorEvent.FromServer report) {
                takeFromServer(report.message());
            } else if (next instanceof CoordinatorEvent.AgentLost lost) {
                lose(lost);
            } else if (next instanceof CoordinatorEvent.LauncherFailed broke) {
                ownOutcome = new Outcome(1, broke.reason());
            } else if (next instanceof CoordinatorEvent.ThreadFailed failed) {
                threadFailed = true;
                ownOutcome = new Outcome(1, failed.reason());
            } else if (next instanceof CoordinatorEvent.Interrupted) {
                ownOutcome = waiting.isEmpty()
                        ? INTERRUPTED
                        : new Outcome(INTERRUPTED.exitCode(), "interrupted; " + lastReport());
            } else if (next instanceof CoordinatorEvent.ParentFailed) {
                orphaned = true;
            }
            if (ownOutcome == null && !worlds.failed()) {
                deadlocks.endRound(now()).ifPresent(this::deadlocked);
            }
            if (worlds.failed() || orphaned) {
                deadline = Math.min(deadline, now() + GRACE.toNanos());
            }
        }
    }

    private void deadlocked(String report) {
        if (deadlocks.isFatal()) {
            ownOutcome = new Outcome(1, report);
        } else {
            console.printMessage(
                    report
                            + "\nthe job goes on, in case a thread that MPJ cannot see is at work; --detect-deadlocks ends such a job");
            worlds.all()
                    .forEach(world -> agents.order(
                            world.running, own -> new AgentCommand.Forward(own, new ControlMessage.Deadlocked())));
        }
    }

    /** What each rank is doing, as far as it says so at once. */
    private String lastReport() throws InterruptedException {
        if (client != null && !waiting.isEmpty()) {
            return "no rank had started, while waiting for " + client.waitingFor();
        }
        deadlocks.poll(true);
        List<CoordinatorEvent> putOff = new ArrayList<>();
        long deadline = now() + GRACE.toNanos();
        for (CoordinatorEvent next; !deadlocks.isComplete() && (next = next(deadline)) != null; ) {
            if (next instanceof CoordinatorEvent.FromAgent report
                    && report.event() instanceof AgentEvent.FromRank fromRank) {
                deadlocks.take(fromRank);
            } else if (next instanceof CoordinatorEvent.FromAgent report) {
                take(report.event());
            } else {
                putOff.add(next);
            }
        }
        inbox.addAll(putOff);
        return deadlocks.report();
    }

    private void take(AgentEvent event) {
        if (event instanceof AgentEvent.FromRank fromRank && !deadlocks.take(fromRank)) {
            running(fromRank.process())
                    .filter(world -> !spawns.take(world, fromRank.process(), fromRank.message()))
                    .ifPresent(world ->
                            report(world, new JobMessage.FromRank(world.rank(fromRank.process()), fromRank.message())));
        } else if (event instanceof AgentEvent.Exited exited) {
            deadlocks.exited(exited.process());
            running(exited.process()).ifPresent(world -> {
                world.running.remove(exited.process());
                report(world, new JobMessage.Exited(world.rank(exited.process()), exited.exitCode()));
            });
        } else if (event instanceof AgentEvent.Stopped) {
            agents.stopped();
        }
    }

    /** The world of a process, unless that has been given up with its host. */
    private Optional<World> running(int process) {
        return worlds.of(process).filter(world -> world.running.containsKey(process));
    }

    private void lose(CoordinatorEvent.AgentLost lost) {
        agents.lost(lost.host());
        for (World world : worlds.all()) {
            List<Integer> ranks = world.removeRanksOn(lost.host());
            if (!ranks.isEmpty()) {
                report(world, new JobMessage.HostLost(ranks, lost.what()));
            }
        }
        noteMissingOutput(lost);
    }

    private void noteMissingOutput(CoordinatorEvent.AgentLost lost) {
        if (lost.withOutput()) {
            lateFailure = new Outcome(1, "the last output may be missing: " + lost.what());
        }
    }

    /** What happens in a world that has other launchers counts once it comes back from the server. */
    private void report(World world, JobMessage message) {
        if (client != null && world.names.world() == 0) {
            client.send(message);
        } else {
            apply(world, message);
        }
    }

    private void takeFromServer(JobMessage message) throws InterruptedException {
        if (message instanceof JobMessage.Begin begin) {
            begin(begin);
        } else if (message instanceof JobMessage.End end) {
            Outcome theirs = end.outcome();
            if (worlds.hasCulprit()) {
                ownOutcome = worlds.outcome();
            } else if (theirs.exitCode() == TIMED_OUT && waiting.isEmpty()) { // each launcher sees only its own ranks
                ownOutcome = new Outcome(TIMED_OUT, theirs.message() + "\n" + lastReport());
            } else {
                ownOutcome = theirs;
            }
        } else {
            keepIfProfile(message instanceof JobMessage.FromRank fromRank ? fromRank.message() : null);
            worlds.of(0).ifPresent(first -> apply(first, message));
        }
    }

    private void apply(World world, JobMessage message) {
        if (!supervision.consume(world, message)) {
            world.take(message).ifPresent(meeting -> {
                agents.order(world.running, own -> new AgentCommand.Forward(own, meeting));
                supervision.met(world, meeting.contacts());
            });
        }
        spawns.onWorldEvent(world, message);
        worlds.removeIfEnded(world);
    }

    /** Waits for the ranks' last output as long as its reader takes, unless the time limit runs out or a thread has failed. */
    private void awaitStop() throws InterruptedException {
        long stopDeadline = now() + TIME_TO_STOP.toNanos();
        while (agents.isRunning()) {
            CoordinatorEvent next = next(threadFailed ? stopDeadline : Math.max(timeLimitAt(), stopDeadline));
            if (next == null) {
                if (!threadFailed) {
                    lateFailure = timedOut("");
                }
                return;
            } else if (next instanceof CoordinatorEvent.FromAgent report
                    && report.event() instanceof AgentEvent.Stopped) {
                agents.stopped();
            } else if (next instanceof CoordinatorEvent.FromAgent report
                    && report.event() instanceof AgentEvent.Exited exited) {
                worlds.of(exited.process())
                        .ifPresent(world -> world.failures.exitedLate(world.rank(exited.process()), exited.exitCode()));
            } else if (next instanceof CoordinatorEvent.AgentLost lost) {
                noteMissingOutput(lost);
            } else if (next instanceof CoordinatorEvent.LauncherFailed broke) {
                lateFailure = new Outcome(1, broke.reason());
            } else if (next instanceof CoordinatorEvent.ThreadFailed failed) {
                threadFailed = true;
                lateFailure = new Outcome(1, failed.reason());
            } else if (next instanceof CoordinatorEvent.Interrupted) {
                // A terminal signals the ranks too, and their deaths may have come first.
                ownOutcome = INTERRUPTED;
            }
        }
    }

    private Outcome timedOut(String report) {
        return new Outcome(
                TIMED_OUT,
                "the job did not finish within " + Durations.show(Duration.ofNanos(timeLimitAt()))
                        + " (--timeout), and was ended" + (report.isEmpty() ? "" : "\n" + report));
    }

    private @Nullable CoordinatorEvent next(long deadline) throws InterruptedException {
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
