package org.mpj.runtime;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine;
import org.mpj.internal.picocli.CommandLine.Command;
import org.mpj.internal.picocli.CommandLine.Mixin;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.internal.picocli.CommandLine.ParameterException;
import org.mpj.internal.picocli.CommandLine.UnmatchedArgumentException;
import org.mpj.net.Network;
import org.mpj.runtime.hosts.Allocation;
import org.mpj.runtime.hosts.Placement;
import org.mpj.runtime.rank.TransportNames;
import org.mpj.spi.Settings;

/** The command line of {@code mpjrun}. */
@Command(
        name = "mpjrun",
        customSynopsis = {
            "mpjrun -np N [options] (Main | -jar JAR | -m MODULE | Main.java) [args...] [: -np N ...]",
            "       mpjrun --nodes N --rendezvous HOST:PORT --secret-file FILE -np K [options] Main [args...]",
            "       mpjrun --server N",
            "       mpjrun --help | --version | --print-classpath"
        },
        description = "Runs a Java program as N ranks, each in a JVM of its own.%n",
        separator = " ",
        usageHelpWidth = 100,
        sortOptions = false)
final class Options {
    /** Under Kubeflow, the workers may still be pulling their image. */
    static final int START_SECONDS = Allocation.isKubeflow(System.getenv()) ? 300 : 30;

    @Mixin
    private final ProgramOptions first = new ProgramOptions();

    /** The first program, and those that follow a colon. */
    final List<ProgramOptions> programs = new ArrayList<>(List.of(first));

    @Option(
            names = {"--hostfile", "-f", "-hostfile", "-machinefile", "-machinesfile"},
            paramLabel = "FILE",
            description = "A file with a host on each line.")
    @Nullable
    Path hostfile;

    @Option(
            names = "--ranks-per-host",
            paramLabel = "N",
            description = "The slots of every host, and the most that it takes.")
    @Nullable
    Integer ranksPerHost;

    @Option(
            names = "--map-by",
            paramLabel = "slot|host",
            description = "Fill each host in turn (the default), or deal one rank to each.")
    Placement.Mapping mapping = Placement.Mapping.SLOT;

    @Option(names = "--ssh", paramLabel = "COMMAND", description = "The remote shell, with its options.")
    String ssh = "";

    @Option(names = "--java", paramLabel = "PATH", description = "The java of every host. Default: this one's path.")
    @Nullable
    String java;

    @Option(names = "--interface", paramLabel = "NAME|CIDR,...", description = "The network between hosts.")
    private @Nullable String interfaces;

    @Option(names = "--port-range", paramLabel = "LOW-HIGH", description = "The ports that ranks listen on.")
    private @Nullable String portRange;

    @Option(names = "--plaintext", description = "Do not encrypt the traffic between hosts.")
    private boolean plaintext;

    @Option(
            names = "--start-timeout",
            paramLabel = "SECONDS",
            description = "How long a host may take to start. Default: 30, or 300 under Kubeflow.")
    int startSeconds = START_SECONDS;

    @Option(
            names = "--silence-timeout",
            paramLabel = "SECONDS",
            description = "How long a host may be silent. Default: 30.")
    private @Nullable String silenceSeconds;

    @Mixin
    final JoinOptions join = new JoinOptions();

    @Mixin
    final ApiOptions api = new ApiOptions();

    @Option(names = "--dry-run", description = "Print the placement and the commands, and start nothing.")
    boolean dryRun;

    @Option(names = "--transport", paramLabel = "NAME", description = "auto (the default), shm, tcp, or your own.")
    String transport = TransportNames.AUTO;

    @Mixin
    final MonitoringOptions watch = new MonitoringOptions();

    @Option(names = "--print-classpath", description = "Print the library's class path, for javac.")
    boolean printClassPath;

    @Option(names = "--version", description = "Print the version.")
    boolean version;

    @Option(
            names = {"-h", "--help"},
            description = "Print this help.")
    boolean help;

    private Options() {}

    /** Parses and checks the arguments, or throws {@link UsageException}. A colon before an option starts another program. */
    static Options parse(String... args) throws UsageException {
        // picocli would load its converters for dates and SQL, which takes 10 ms.
        System.setProperty("org.mpj.internal.picocli.converters.excludes", "java\\.(sql|time)\\..*");
        Options options = new Options();
        int start = 0;
        for (int end = 0; end <= args.length; end++) {
            if (end == args.length
                    || (args[end].equals(":") && end + 1 < args.length && args[end + 1].startsWith("-"))) {
                String[] words = Arrays.copyOfRange(args, start, end);
                if (start == 0) {
                    parseInto(options, words, "JVM options other than -D and -X follow -J.");
                } else {
                    ProgramOptions next = new ProgramOptions();
                    parseInto(next, words, "Options for the whole job come before the first program.");
                    next.inherit(options.first);
                    options.programs.add(next);
                }
                start = end + 1;
            }
        }
        String problem =
                options.help || options.version || options.printClassPath ? options.api.problem() : options.problem();
        if (problem != null) {
            throw new UsageException(problem);
        }
        return options;
    }

    private static void parseInto(Object target, String[] words, String hint) throws UsageException {
        try {
            new CommandLine(target)
                    .registerConverter(Placement.Mapping.class, Options::mapping)
                    .setSeparator("=")
                    .setExpandAtFiles(false)
                    .setStopAtPositional(true)
                    .setAllowOptionsAsOptionParameters(true)
                    .parseArgs(words);
        } catch (UnmatchedArgumentException e) {
            List<String> alike = e.getSuggestions();
            throw new UsageException(e.getMessage() + "\n"
                    + (alike.isEmpty() ? "" : "Similar: " + String.join(", ", alike) + ". ") + hint);
        } catch (ParameterException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    private static Placement.Mapping mapping(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "slot" -> Placement.Mapping.SLOT;
            case "host", "node" -> Placement.Mapping.HOST;
            default ->
                throw new CommandLine.TypeConversionException("it is \"" + word + "\", but must be slot or host");
        };
    }

    static String usage() {
        return new CommandLine(new Options()).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private @Nullable String problem() {
        if (join.problem(transport) != null) {
            return join.problem(transport);
        }
        if (join.server != null) {
            return first.isEmpty() && watch.isEmpty()
                    ? null
                    : "--server runs no program; give that, and its options, to each --client";
        }
        for (ProgramOptions program : programs) {
            if (program.problem() != null) {
                return program.problem();
            }
            if (programs.size() > 1 && program.ranks == null) {
                return "with several programs, give each its number of ranks with -np N";
            }
        }
        if (watch.problem(join.isClient()) != null) {
            return watch.problem(join.isClient());
        }
        if (api.problem() != null) {
            return api.problem();
        }
        if (startSeconds < 1) {
            return "--start-timeout must be at least 1 second, but it is " + startSeconds;
        }
        if (ranksPerHost != null && ranksPerHost < 1) {
            return "--ranks-per-host must be at least 1, but it is " + ranksPerHost;
        }
        return hostfile != null && !first.hosts.isEmpty()
                ? "give the hosts with either -H or --hostfile, not both"
                : null;
    }

    /** The properties that options stand for. Every rank gets them. */
    Map<String, String> properties() {
        Map<String, String> properties = new TreeMap<>(watch.properties());
        properties.compute(Network.INTERFACE, (name, none) -> interfaces);
        properties.compute(Network.PORT_RANGE, (name, none) -> portRange);
        properties.compute(Network.SILENCE, (name, none) -> silenceSeconds);
        properties.compute(Network.PLAINTEXT, (name, none) -> plaintext ? "true" : null);
        return properties;
    }

    Network network() throws UsageException {
        Settings settings = Settings.fromSystemProperties();
        Optional<String> ranksWait =
                first.property(Network.CONNECT_TIMEOUT); // a relay waits for a rank as long as they do
        settings = ranksWait.isPresent() ? settings.with(Network.CONNECT_TIMEOUT, ranksWait.get()) : settings;
        for (Map.Entry<String, String> property : properties().entrySet()) {
            settings = settings.with(property.getKey(), property.getValue());
        }
        try {
            return new Network(settings);
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }
}
