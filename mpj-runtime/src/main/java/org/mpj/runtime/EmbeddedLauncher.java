package org.mpj.runtime;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.mpj.internal.job.Membership;
import org.mpj.internal.job.PendingSpawn;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.internal.report.RankSnapshot;
import org.mpj.net.Network;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.Daemons;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Placement;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.AgentStarter;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.Monitoring;
import org.mpj.runtime.launch.Outcome;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Settings;

/** This JVM as the launcher of a world that it spawns, when no {@code mpjrun} is there to do that. */
final class EmbeddedLauncher {
    /** Options that take a port, or that are about a module path, where a rank has a class path. */
    private static final Pattern NOT_INHERITED = Pattern.compile(
            "-(agent|javaagent|Xrun|Dcom\\.sun\\.management\\.|Djdk\\.module\\.|-module-path|-add-modules).*",
            Pattern.DOTALL);

    /** Properties that the children need even if they are not on this JVM's command line. */
    private static final List<String> SET_AT_RUN_TIME =
            List.of(Network.INTERFACE, Network.PORT_RANGE, Network.PLAINTEXT, Mpjava.LOGBACK_FILE);

    private static final String THREAD_NAME = "mpj-launcher";

    private final Program program;
    private final ControlMessage.Spawn spawn;
    private final Membership.Member parent;
    private final Coordinator coordinator;
    private final CompletableFuture<String> outcome = new CompletableFuture<>();

    EmbeddedLauncher(List<SpawnCommand> commands, String parentPort, Membership.Member parent) throws IOException {
        List<Path> classPath = ClassPaths.library();
        boolean local = commands.stream().allMatch(command -> command.hosts().isEmpty());
        AgentStarter agentStarter = new AgentStarter(
                List.of(),
                local ? List.of() : Allocation.slurmHosts(System.getenv()),
                null,
                classPath,
                Duration.ofSeconds(Options.START_SECONDS),
                new Network(Settings.fromSystemProperties()).silence());
        this.program = new Program(
                "",
                List.of(),
                classPath,
                List.of(),
                new byte[0],
                inheritedOptions(),
                Map.of(),
                Path.of("").toAbsolutePath(),
                TransportNames.fromProperty());
        this.spawn = new ControlMessage.Spawn(0, commands, parentPort);
        this.parent = parent;
        this.coordinator = new Coordinator(
                agentStarter,
                new Placement(List.of(new Slots(agentStarter.local(), Slots.MAX_RANKS))),
                System.out,
                System.err,
                new Monitoring(false, null, false, null));
    }

    /** A property that the program has cleared is not passed on either. Those of {@link #SET_AT_RUN_TIME} are. */
    private static List<String> inheritedOptions() {
        Stream<String> current = SET_AT_RUN_TIME.stream()
                .filter(name -> System.getProperty(name) != null)
                .map(name -> "-D" + name + "=" + System.getProperty(name));
        return Stream.concat(ManagementFactory.getRuntimeMXBean().getInputArguments().stream(), current)
                .filter(option ->
                        option.startsWith("-") && !NOT_INHERITED.matcher(option).matches())
                .filter(option -> !option.startsWith("-D")
                        || System.getProperties()
                                .containsKey(option.substring(2).split("=", 2)[0]))
                .toList();
    }

    /**
     * Its thread keeps this JVM alive, as {@code mpjrun} would stay, until the new ranks have exited.
     *
     * @param endOthers ends the other worlds that this JVM has spawned
     */
    PendingSpawn start(Runnable onEnd, Runnable endOthers) {
        ExitCode exitCode = new ExitCode(() -> parent.snapshot(false).state() == RankSnapshot.State.LEFT);
        Thread thread = new Thread(() -> run(exitCode, onEnd, endOthers), THREAD_NAME);
        thread.setDaemon(false);
        thread.start();
        return new PendingSpawn(outcome, coordinator::interrupt);
    }

    void end() {
        coordinator.parentFailed();
    }

    private void run(ExitCode exitCode, Runnable onEnd, Runnable endOthers) {
        Thread leaver = Daemons.start("mpj-undertaker", this::leaveAfterTheProgram);
        try {
            Outcome ended = coordinator.runSpawned(program, spawn, outcome::complete);
            if (ended.failed() && !ended.equals(Coordinator.INTERRUPTED)) {
                System.err.println("mpj: " + ended.message());
                exitCode.set(ended.exitCode());
                parent.stop("the job has ended: "
                        + ended.message().lines().findFirst().orElseThrow());
                outcome.complete("");
                awaitTheProgram();
                endOthers.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            leaver.interrupt();
            onEnd.run();
            outcome.complete("");
            exitCode.apply();
        }
    }

    /** A program that ends with its job still open would keep its children waiting, and they this JVM. */
    private void leaveAfterTheProgram() throws InterruptedException {
        awaitTheProgram();
        parent.leave(Membership.LEAVE_LIMIT);
    }

    private static void awaitTheProgram() throws InterruptedException {
        for (Optional<Thread> thread = anyOfTheProgram(); thread.isPresent(); thread = anyOfTheProgram()) {
            thread.get().join();
        }
    }

    private static Optional<Thread> anyOfTheProgram() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.isDaemon())
                .filter(thread -> !List.of(THREAD_NAME, "DestroyJavaVM").contains(thread.getName()))
                .findAny();
    }
}
