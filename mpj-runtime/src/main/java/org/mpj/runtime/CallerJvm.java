package org.mpj.runtime;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.mpj.internal.job.SpawnCommand;
import org.mpj.net.Network;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Placement;
import org.mpj.runtime.hosts.Slots;
import org.mpj.runtime.launch.AgentStarter;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.Monitoring;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Settings;

/** What a program that launches or spawns ranks without {@code mpjrun} gives them: its paths, options and streams. */
final class CallerJvm {
    /** Agents and options that take a port, and those that {@link #moduleOptions} replaces. */
    private static final Pattern NOT_INHERITED = Pattern.compile(
            "-(agent|javaagent|Xrun|Xdebug|Dcom\\.sun\\.management\\.|Djdk\\.module\\.|-module-path).*",
            Pattern.DOTALL);

    private final List<SpawnCommand> commands;
    private final List<Path> classPath = ClassPaths.library();

    CallerJvm(List<SpawnCommand> commands) throws IOException {
        this.commands = commands;
    }

    /** The program to which each command adds its own class, arguments and options. */
    Program program() throws IOException {
        return new Program(
                "",
                List.of(),
                classPath,
                List.of(),
                new byte[0],
                ClassPaths.concat(inheritedOptions(), moduleOptions()),
                Map.of(),
                Path.of("").toAbsolutePath(),
                TransportNames.fromProperty());
    }

    /** A coordinator that prints to this JVM's streams, and puts ranks on this host unless a command names others. */
    Coordinator coordinator(boolean detectDeadlocks) {
        boolean local = commands.stream().allMatch(command -> command.hosts().isEmpty());
        AgentStarter agentStarter = new AgentStarter(
                List.of(),
                local ? List.of() : Allocation.slurmHosts(System.getenv()),
                null,
                classPath,
                Duration.ofSeconds(Options.START_SECONDS),
                new Network(Settings.fromSystemProperties()).silence());
        agentStarter.withholdInput();
        return new Coordinator(
                agentStarter,
                new Placement(List.of(new Slots(agentStarter.local(), Slots.MAX_RANKS))),
                System.out,
                System.err,
                new Monitoring(false, null, detectDeadlocks, false, null));
    }

    /** A property that the program has cleared is not passed on. MPJ's own are, even if set at run time, as Maven does. */
    private static List<String> inheritedOptions() {
        List<String> options = new ArrayList<>();
        for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
            boolean cleared = option.startsWith("-D")
                    && !System.getProperties().containsKey(option.substring(2).split("=", 2)[0]);
            if (option.startsWith("-")
                    && !cleared
                    && !NOT_INHERITED.matcher(option).matches()) {
                options.add(option);
            }
        }
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("mpj."))
                .forEach(name -> options.add("-D" + name + "=" + System.getProperty(name)));
        return options;
    }

    /** This JVM's module path, with its main module and the modules of the ranks' main classes. */
    private List<String> moduleOptions() throws IOException {
        String modulePath = System.getProperty("jdk.module.path");
        if (modulePath == null) {
            return List.of();
        }
        List<String> options =
                new ArrayList<>(List.of("--module-path=" + JvmCommand.join(ClassPaths.modulesOn(modulePath))));
        for (Module module : ModuleLayer.boot().modules()) {
            if (CallerJvm.class.getModule().isNamed()
                    && (module.getName().equals(System.getProperty("jdk.module.main")) || hasMainClass(module))) {
                options.addAll(EntryPoint.optionsToRun(module.getDescriptor()));
            }
        }
        return options;
    }

    private boolean hasMainClass(Module module) {
        return commands.stream()
                .map(SpawnCommand::mainClass)
                .map(name -> name.substring(0, Math.max(0, name.lastIndexOf('.'))))
                .anyMatch(module.getPackages()::contains);
    }
}
