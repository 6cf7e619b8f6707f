package org.mpj.runtime.agent;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.mpj.internal.job.SpawnCommand;

/**
 * What a rank runs. Paths are absolute.
 *
 * @param expected the entries of the class path that the launcher's host has, and that every other must have too
 * @param compiled the jar that {@link #COMPILED} stands for in the class path, or nothing
 * @param environment the variables to set, beyond those that the rank inherits from its agent
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
public record Program(
        String mainClass,
        List<String> arguments,
        List<Path> classPath,
        List<Path> expected,
        byte[] compiled,
        List<String> jvmOptions,
        Map<String, String> environment,
        Path directory,
        String transport) {
    /** In a class path: the classes that the launcher has compiled, wherever a host keeps them. */
    public static final Path COMPILED = Path.of("(compiled)");

    private static final String DEBUGGER = "-agentlib:jdwp=";

    /** What this host lacks for it, if anything. */
    Optional<String> problem(String host) {
        if (!Files.isDirectory(directory)) {
            return Optional.of("host " + host + " lacks the working directory " + directory
                    + "; name another with --wdir or Launch.directory");
        }
        return expected.stream()
                .filter(Files::notExists)
                .map(entry -> "host " + host + " lacks " + entry + ", which is on the class path")
                .findFirst();
    }

    /** All the text that goes into a rank's command, variables and working directory. */
    public Stream<String> texts() {
        return Stream.of(
                        List.of(mainClass, directory),
                        arguments,
                        classPath,
                        jvmOptions,
                        environment.keySet(),
                        environment.values())
                .flatMap(Collection::stream)
                .map(Object::toString);
    }

    /** This program, once a debugger has come to a port on loopback. */
    public Program debugged(int port) {
        String agent = DEBUGGER + "transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + port;
        return new Program(
                mainClass,
                arguments,
                classPath,
                expected,
                compiled,
                Stream.concat(jvmOptions.stream(), Stream.of(agent)).toList(),
                environment,
                directory,
                transport);
    }

    /**
     * What a rank of this program spawns. A debugger's port is taken, and so not passed on.
     *
     * @throws IllegalArgumentException if this JVM's locale cannot express the command's directory
     */
    public Program child(SpawnCommand command) {
        Encoding own = Encoding.own();
        own.problem(Stream.of(command.directory()), own, "the launcher's host").ifPresent(problem -> {
            throw new IllegalArgumentException(problem);
        });
        Map<String, String> variables = new HashMap<>(environment);
        variables.putAll(command.environment());
        return new Program(
                command.mainClass(),
                command.arguments(),
                classPath,
                expected,
                compiled,
                Stream.concat(
                                jvmOptions.stream().filter(option -> !option.startsWith(DEBUGGER)),
                                command.jvmOptions().stream())
                        .toList(),
                variables,
                command.directory().isEmpty() ? directory : Path.of(command.directory()),
                transport);
    }
}
