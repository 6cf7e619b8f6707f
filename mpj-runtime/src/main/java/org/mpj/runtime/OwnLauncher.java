package org.mpj.runtime;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.mpj.internal.job.Brood;
import org.mpj.internal.job.Recipe;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.Message;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Placement;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.Access;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.Outcome;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Settings;
import org.mpj.tcp.Network;

/** This JVM as the launcher of a world that it spawns, when no {@code mpjrun} is there to do that. */
final class OwnLauncher {
    /** Options that take a port, or that are about a module path, where a rank has a class path. */
    private static final Pattern NOT_INHERITED = Pattern.compile(
            "-(agent|javaagent|Xrun|Dcom\\.sun\\.management\\.|Djdk\\.module\\.|-module-path|-add-modules).*",
            Pattern.DOTALL);

    private final Program parent;
    private final Message.Spawn spawn;
    private final Consumer<String> onLoss;
    private final Coordinator coordinator;
    private final CompletableFuture<String> outcome = new CompletableFuture<>();

    OwnLauncher(List<Recipe> recipes, String parentPort, Consumer<String> onLoss) throws IOException {
        List<Path> classPath = ClassPaths.ofThisJvm();
        boolean local = recipes.stream().allMatch(recipe -> recipe.hosts().isEmpty());
        Access access = new Access(
                List.of(),
                local ? List.of() : Allocation.slurmHosts(System.getenv()),
                null,
                classPath,
                Duration.ofSeconds(Options.START_SECONDS),
                new Network(Settings.fromSystemProperties()).silence());
        this.parent = new Program(
                "",
                List.of(),
                classPath,
                List.of(),
                new byte[0],
                inheritedOptions(),
                Map.of(),
                Path.of("").toAbsolutePath(),
                TransportNames.fromProperty());
        this.spawn = new Message.Spawn(0, recipes, parentPort);
        this.onLoss = onLoss;
        this.coordinator = new Coordinator(
                access,
                new Placement(List.of(new Slots(access.local(), Slots.MAX_RANKS))),
                System.out,
                System.err,
                false,
                null);
    }

    /** A property that the program has cleared is not passed on either. */
    private static List<String> inheritedOptions() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option ->
                        option.startsWith("-") && !NOT_INHERITED.matcher(option).matches())
                .filter(option -> !option.startsWith("-D")
                        || System.getProperties()
                                .containsKey(option.substring(2).split("=", 2)[0]))
                .toList();
    }

    /** Its thread keeps this JVM alive, as {@code mpjrun} would stay, until the new ranks have exited. */
    Brood start(Runnable onEnd) {
        Thread thread = new Thread(() -> run(onEnd), "mpj-launcher");
        thread.setDaemon(false);
        thread.start();
        return new Brood(outcome, coordinator::interrupt);
    }

    void end() {
        coordinator.parentFailed();
    }

    private void run(Runnable onEnd) {
        try {
            Outcome ended = coordinator.runSpawned(parent, spawn, outcome::complete);
            if (ended.failed() && !ended.equals(Coordinator.INTERRUPTED)) {
                System.err.println("mpj: " + ended.message());
                onLoss.accept("the job has ended: "
                        + ended.message().lines().findFirst().orElseThrow());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            onEnd.run();
            outcome.complete("");
        }
    }
}
