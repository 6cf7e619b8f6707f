package org.mpj.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.internal.picocli.CommandLine.Parameters;
import org.mpj.runtime.agent.UserOptions;

/** The part of a command line that is about one program. A program after a colon inherits from the first. */
final class ProgramOptions {
    /** Properties that the launcher must know of too, so that only their options will do. */
    private static final Pattern HAS_OPTION = Pattern.compile(
            "mpj\\.(transport|interface|plaintext|port\\.range|silence\\.timeout|trace|detect\\.deadlocks)(=(?!false$).*)?");

    @Option(
            names = {"-np", "-n"},
            paramLabel = "N",
            description = "The number of ranks. Default: the hosts' slots.")
    @Nullable
    Integer ranks;

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path. Default: this directory.")
    private @Nullable String classPath;

    @Option(names = "-jar", description = "The program is a jar with a Main-Class.")
    boolean jar;

    @Option(
            names = {"-p", "--module-path"},
            paramLabel = "PATH",
            description = "The program's module path.")
    @Nullable
    String modulePath;

    @Option(
            names = {"-m", "--module"},
            description = "The program is a module, or module/Class.")
    boolean module;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A system property for each rank.")
    private List<String> properties = new ArrayList<>();

    @Option(names = "-X", paramLabel = "OPTION", description = "A -X option for each rank, such as -Xmx2g.")
    private List<String> extraOptions = new ArrayList<>();

    @Option(names = "-J", paramLabel = "OPTION", description = "Any JVM option for each rank, such as -J-ea.")
    private List<String> otherOptions = new ArrayList<>();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "An environment variable for each rank.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir"},
            paramLabel = "DIR",
            description = "The ranks' working directory. Default: this one.")
    private @Nullable Path directory;

    @Option(
            names = {"-H", "--host", "-host", "-hosts"},
            paramLabel = "HOST[:SLOTS],...",
            description = "The hosts.")
    List<String> hosts = new ArrayList<>();

    @Parameters(hidden = true)
    private List<String> command = new ArrayList<>();

    /** Takes what this program's own options leave open from those of the first. */
    void inherit(ProgramOptions first) {
        classPath = classPath != null ? classPath : first.classPath;
        directory = directory != null ? directory : first.directory;
        modulePath = modulePath != null || !module ? modulePath : first.modulePath;
        properties.addAll(0, first.properties);
        extraOptions.addAll(0, first.extraOptions);
        otherOptions.addAll(0, first.otherOptions);
        variables.addAll(0, first.variables);
    }

    @Nullable
    String problem() {
        if (command.isEmpty()) {
            return "name the program to run: a class, -jar app.jar, -m module/Class, or a source file";
        }
        if (module && jar) {
            return "give either -jar or -m";
        }
        if (modulePath != null && !module) {
            return "-p is for a program that is named with -m";
        }
        if (ranks != null && ranks < 1) {
            return "-np must be at least 1, but it is " + ranks;
        }
        for (String property : properties) {
            Matcher name = HAS_OPTION.matcher(property);
            if (name.matches()) {
                return "-D" + property + ": under mpjrun, use the option --"
                        + name.group(1).replace('.', '-');
            }
        }
        for (String option : otherOptions) {
            if (!option.startsWith("-")) {
                return "-J" + option + ": a JVM option starts with a dash, and has any value after =";
            }
        }
        for (String variable : variables) {
            if (variable.isEmpty() || variable.startsWith("=")) {
                return "-x " + variable + ": the variable has no name";
            }
            if (!variable.contains("=") && System.getenv(variable) == null) {
                return "-x " + variable + ": that variable is not set; give it a value with -x " + variable + "=VALUE";
            }
        }
        return null;
    }

    boolean isEmpty() {
        return command.isEmpty() && ranks == null;
    }

    /** The class, jar, module or source file. */
    String program() {
        return command.get(0);
    }

    List<String> arguments() {
        return command.stream()
                .skip(1)
                .map(word -> word.equals("\\:") ? ":" : word)
                .toList();
    }

    /** As with {@code java}, a jar or a module does not get this directory by default. */
    @Nullable
    String classPath() {
        return classPath == null && !jar && !module ? "." : classPath;
    }

    /** The value that the ranks get for a system property, if an option sets it. */
    Optional<String> property(String name) {
        return new UserOptions(Map.of(), jvmOptions(), directory()).property(name);
    }

    List<String> jvmOptions() {
        List<String> options = new ArrayList<>();
        properties.forEach(property -> options.add("-D" + property));
        extraOptions.forEach(option -> options.add("-X" + option));
        options.addAll(otherOptions);
        return options;
    }

    Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables) {
            String[] parts = variable.split("=", 2);
            environment.put(parts[0], parts.length == 2 ? parts[1] : System.getenv(variable));
        }
        return environment;
    }

    Path directory() {
        return Objects.requireNonNullElse(directory, Path.of("")).toAbsolutePath();
    }
}
