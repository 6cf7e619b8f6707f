package org.mpj.runtime;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code mpjrun}. */
@Command(
        name = "mpjrun",
        customSynopsis = {
            "mpjrun -np N [options] (Main | -jar app.jar | Main.java) [args...]",
            "       mpjrun --help | --version | --print-classpath"
        },
        description = "Runs a Java program as N ranks, each in a JVM of its own.%n",
        separator = " ",
        sortOptions = false)
final class Options {
    @Option(
            names = {"-np", "-n"},
            paramLabel = "N",
            description = "The number of ranks.")
    private @Nullable Integer ranks;

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "The program's class path. Default: this directory.")
    private @Nullable String classPath;

    @Option(names = "-jar", description = "The program is a jar with a Main-Class.")
    private boolean jar;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A system property for each rank.")
    private List<String> properties = new ArrayList<>();

    @Option(names = "-X", paramLabel = "OPTION", description = "A -X option for each rank, such as -Xmx2g.")
    private List<String> extraOptions = new ArrayList<>();

    @Option(names = "-J", paramLabel = "OPTION", description = "Any JVM option for each rank, such as -J-ea.")
    private List<String> otherOptions = new ArrayList<>();

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "An environment variable for each rank.")
    private List<String> variables = new ArrayList<>();

    @Option(names = "--wdir", paramLabel = "DIR", description = "The ranks' working directory. Default: this one.")
    private Path directory = Path.of("");

    @Option(names = "--transport", paramLabel = "NAME", description = "auto (the default), shm, tcp, or your own.")
    private String transport = "auto";

    @Option(names = "--tag-output", description = "Start each line of output with its rank.")
    private boolean tagOutput;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "End the job after this long, with code 124.")
    private @Nullable Double timeoutSeconds;

    @Option(names = "--print-classpath", description = "Print the library's class path, for javac.")
    private boolean printClassPath;

    @Option(names = "--version", description = "Print the version.")
    private boolean version;

    @Option(
            names = {"-h", "--help"},
            description = "Print this help.")
    private boolean help;

    @Parameters(hidden = true)
    private List<String> command = new ArrayList<>();

    private Options() {}

    /** Parses and checks the arguments, or throws {@link ParameterException}. */
    static Options parse(String... args) {
        Options options = new Options();
        CommandLine parser = new CommandLine(options)
                .setSeparator("=")
                .setExpandAtFiles(false)
                .setStopAtPositional(true)
                .setAllowOptionsAsOptionParameters(true);
        parser.parseArgs(args);
        String problem = options.help || options.version || options.printClassPath ? null : options.problem();
        if (problem != null) {
            throw new ParameterException(parser, problem);
        }
        return options;
    }

    static String usage() {
        return new CommandLine(new Options()).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private @Nullable String problem() {
        if (command.isEmpty()) {
            return "name the program to run: a class, -jar app.jar, or a source file";
        }
        if (ranks == null) {
            return "give the number of ranks with -np N, before the program";
        }
        if (ranks < 1) {
            return "-np must be at least 1, but it is " + ranks;
        }
        if (timeoutSeconds != null && !(timeoutSeconds > 0)) {
            return "--timeout must be more than 0 seconds, but it is " + timeoutSeconds;
        }
        if (!Files.isDirectory(directory)) {
            return "--wdir " + directory + ": there is no such directory";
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

    boolean help() {
        return help;
    }

    boolean version() {
        return version;
    }

    boolean printClassPath() {
        return printClassPath;
    }

    int ranks() {
        return Objects.requireNonNull(ranks);
    }

    boolean jar() {
        return jar;
    }

    /** The class, jar or source file. */
    String program() {
        return command.get(0);
    }

    List<String> arguments() {
        return List.copyOf(command.subList(1, command.size()));
    }

    /** As with {@code java}, a jar does not get this directory by default. */
    @Nullable
    String classPath() {
        return classPath == null && !jar ? "." : classPath;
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
        return directory.toAbsolutePath();
    }

    String transport() {
        return transport;
    }

    boolean tagOutput() {
        return tagOutput;
    }

    @Nullable
    Duration timeLimit() {
        return timeoutSeconds == null ? null : Duration.ofNanos(Math.round(timeoutSeconds * 1e9));
    }
}
