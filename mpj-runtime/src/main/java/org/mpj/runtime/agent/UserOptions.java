package org.mpj.runtime.agent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The user's options for a rank's JVM, from variables, files and its command line. MPJ leaves out a default that the user has set,
 * because on the command line it would overrule most of the user's variables and files.
 */
public final class UserOptions {
    private static final String JAVA_TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";
    private static final String JDK_JAVA_OPTIONS = "JDK_JAVA_OPTIONS";
    private static final String JAVA_OPTIONS = "_JAVA_OPTIONS";
    static final List<String> VARIABLES = List.of(JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, JAVA_OPTIONS);

    /** A comment, or a word with any quoted parts. */
    private static final Pattern PIECE = Pattern.compile("#.*|(?:[^\\s'\"]++|\"[^\"\n]*+\"|'[^'\n]*+')++");

    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    private final Path directory;
    private final List<String> options;

    /** @param commandLine of these only the properties, the -XX options, which may name files, and the heap's sizes count */
    public UserOptions(Map<String, String> environment, List<String> commandLine, Path directory) {
        this.directory = directory;
        // In the order in which the JVM reads them. Each kind of file can name only the kinds after it.
        this.options = Stream.of(
                        words(environment.getOrDefault(JAVA_TOOL_OPTIONS, "")),
                        words(environment.getOrDefault(JDK_JAVA_OPTIONS, "")),
                        commandLine.stream()
                                .filter(option -> Stream.of("-D", "-XX:", "-Xm").anyMatch(option::startsWith)),
                        words(environment.getOrDefault(JAVA_OPTIONS, "")))
                .flatMap(source -> source)
                .flatMap(option -> expand(option, "@", ""))
                .flatMap(option -> expand(option, "-XX:VMOptionsFile=", ""))
                .flatMap(option -> expand(option, "-XX:Flags=", "-XX:"))
                .toList();
    }

    /** Whether an option starts with one of these. */
    boolean has(String... prefixes) {
        return Stream.of(prefixes).anyMatch(prefix -> options.stream().anyMatch(option -> option.startsWith(prefix)));
    }

    /** The value that the JVM gives a system property, if an option sets it. */
    public Optional<String> property(String name) {
        String start = "-D" + name + "=";
        return options.stream()
                .filter(option -> option.startsWith(start))
                .map(option -> option.substring(start.length()))
                .reduce((earlier, later) -> later);
    }

    /** @param implied what each word of such a file leaves out */
    private Stream<String> expand(String option, String marker, String implied) {
        if (!option.startsWith(marker)) {
            return Stream.of(option);
        }
        try {
            Path file = directory.resolve(option.substring(marker.length()));
            // Reading a pipe would take its content from the rank.
            return Files.isRegularFile(file)
                    ? words(new String(Files.readAllBytes(file), Encoding.own().charset()))
                            .map(word -> implied + word)
                    : Stream.empty();
        } catch (IOException | InvalidPathException e) {
            return Stream.empty(); // The rank's JVM reports it.
        }
    }

    private static Stream<String> words(String text) {
        return PIECE.matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(piece -> !piece.startsWith("#"))
                .map(word -> QUOTED.matcher(word).replaceAll("$1$2"));
    }
}
