package org.mpj;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.mpj.internal.job.SpawnCommand;

/**
 * What {@link Mpj#launch} or {@link Communicator#spawn} starts. Immutable: each method returns a changed copy. The new
 * ranks inherit the class path, JVM options, variables and working directory of the caller, or of the spawn's root, and
 * these methods add to them.
 *
 * <pre>{@code
 * Launch.of(Worker.class).ranks(8).args("input.txt").jvmOptions("-Xmx2g")
 * }</pre>
 *
 * The ranks that an in-process job spawns are threads. Their hosts are then only names, and the directory, the variables and
 * the JVM options have no effect.
 */
public final class Launch {
    /** Never empty. The methods change the last. */
    final List<SpawnCommand> commands;

    private final SpawnCommand last;

    private Launch(List<SpawnCommand> commands) {
        this.commands = List.copyOf(commands);
        this.last = commands.get(commands.size() - 1);
    }

    /** One rank that runs this class's {@code main}, with no arguments. */
    public static Launch of(Class<?> mainClass) {
        return of(mainClass.getName());
    }

    /** As {@link #of(Class)}, by the name that {@code java} would take. */
    public static Launch of(String mainClass) {
        return new Launch(List.of(new SpawnCommand(
                requireNonNull(mainClass, "mainClass"), 1, List.of(), "", List.of(), Map.of(), List.of())));
    }

    /** Sets the number of ranks. */
    public Launch ranks(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("a launch needs at least 1 rank, not " + count);
        }
        return with(new SpawnCommand(
                last.mainClass(),
                count,
                last.arguments(),
                last.directory(),
                last.hosts(),
                last.environment(),
                last.jvmOptions()));
    }

    /** Sets the arguments of {@code main}. */
    public Launch args(String... args) {
        return with(new SpawnCommand(
                last.mainClass(),
                last.ranks(),
                List.of(args),
                last.directory(),
                last.hosts(),
                last.environment(),
                last.jvmOptions()));
    }

    /** Sets the working directory. A relative one is taken from this process's own. */
    public Launch directory(Path directory) {
        String absolute = directory.toAbsolutePath().toString();
        return with(new SpawnCommand(
                last.mainClass(),
                last.ranks(),
                last.arguments(),
                absolute,
                last.hosts(),
                last.environment(),
                last.jvmOptions()));
    }

    /**
     * Sets the hosts, each written as a line of a hostfile, such as {@code "node7:4"}. They need not be the job's. Without
     * any, the ranks go to the job's hosts, to free slots first; those of {@link Mpj#launch} go to this host.
     */
    public Launch hosts(String... hosts) {
        return with(new SpawnCommand(
                last.mainClass(),
                last.ranks(),
                last.arguments(),
                last.directory(),
                List.of(hosts),
                last.environment(),
                last.jvmOptions()));
    }

    /** Adds an environment variable. */
    public Launch environment(String name, String value) {
        Map<String, String> variables = new HashMap<>(last.environment());
        variables.put(name, value);
        return with(new SpawnCommand(
                last.mainClass(),
                last.ranks(),
                last.arguments(),
                last.directory(),
                last.hosts(),
                Map.copyOf(variables),
                last.jvmOptions()));
    }

    /** Sets options for the JVMs, such as {@code -Xmx2g}. They win over those that are inherited. */
    public Launch jvmOptions(String... options) {
        for (String option : options) {
            if (!option.startsWith("-")) {
                throw new IllegalArgumentException(
                        "a JVM option starts with a dash, and has any value after =, unlike \"" + option + "\"");
            }
        }
        return with(new SpawnCommand(
                last.mainClass(),
                last.ranks(),
                last.arguments(),
                last.directory(),
                last.hosts(),
                last.environment(),
                List.of(options)));
    }

    /**
     * Adds another program to the same world, whose ranks follow these ({@code MPI_Comm_spawn_multiple}). Later calls on
     * the result change that program.
     */
    public Launch and(Launch next) {
        return new Launch(
                Stream.concat(commands.stream(), next.commands.stream()).toList());
    }

    private Launch with(SpawnCommand changed) {
        List<SpawnCommand> all = new ArrayList<>(commands);
        all.set(all.size() - 1, changed);
        return new Launch(all);
    }

    @Override
    public String toString() {
        return commands.stream()
                .map(command -> command.ranks() + " x " + command.mainClass())
                .collect(Collectors.joining(", "));
    }
}
