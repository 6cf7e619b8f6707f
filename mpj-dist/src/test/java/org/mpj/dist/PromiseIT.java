package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares today's surface with the record in {@code promised/}, where a line may change only if no program can tell. */
class PromiseIT {
    static final Set<String> PACKAGES = Set.of(
            "org.mpj",
            "org.mpj.io",
            "org.mpj.resilience",
            "org.mpj.rma",
            "org.mpj.topology",
            "org.mpj.testing",
            "org.mpj.foreign");

    @Test
    void theApi() throws Exception {
        List<Path> jars = Stream.of("core", "resilience", "rma", "topology", "testing")
                .map(module ->
                        Shell.ROOT.resolve("mpj-" + module + "/target/mpj-" + module + "-" + Shell.RELEASE + ".jar"))
                .toList();
        compare("api", Surface.of(jars, PACKAGES));
    }

    @Test
    void theApiForSegments() throws Exception {
        assumeTrue(Shell.HAS_FOREIGN);
        compare("foreign", Surface.of(List.of(Shell.ROOT.resolve("mpj-foreign/target/mpj-foreign.jar")), PACKAGES));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpijava", "openmpi"})
    void anOlderApi(String api) throws Exception {
        compare(
                api,
                Surface.of(
                        List.of(Shell.ROOT.resolve("mpj-compat/" + api + "/target/mpj-compat-" + api + ".jar")),
                        Set.of("mpi")));
    }

    @Test
    void theFlagsAndProperties(@TempDir Path folder) throws Exception {
        SortedSet<String> names = new TreeSet<>(properties());
        for (String line : new Shell(folder).mpjrun("--help")) {
            Matcher flags = Pattern.compile("^ {2,6}(-[-\\w]+(, -[-\\w]+)*)").matcher(line);
            if (flags.find()) {
                names.addAll(List.of(flags.group(1).split(", ", -1)));
            }
        }
        String reference = Files.readString(Shell.ROOT.resolve("docs/reference.md"));
        assertThat(names.stream()
                        .filter(name -> !Pattern.compile("`" + Pattern.quote(name) + "[ `<]")
                                .matcher(reference)
                                .find()))
                .as("missing from docs/reference.md")
                .isEmpty();
        compare("names", names);
    }

    /** Those that the library's source names. The table of algorithms leaves out their common start. */
    private static Set<String> properties() throws IOException {
        Pattern name = Pattern.compile(
                "\"(mpj\\.[\\w.]*\\w)\"|(?:Choice|threshold)\\(settings, \"([\\w.]+)\"|PREFIX \\+ \"(\\w+)\"");
        Set<String> found = new TreeSet<>();
        for (String module : List.of(
                "core",
                "transport-tcp",
                "transport-shm",
                "collectives",
                "resilience",
                "rma",
                "topology",
                "runtime",
                "testing")) {
            for (Path source : Shell.files("mpj-" + module + "/src/main", ".java")) {
                name.matcher(Files.readString(source))
                        .results()
                        .forEach(match -> found.add(
                                match.group(1) != null
                                        ? match.group(1)
                                        : "mpj.collective."
                                                + Objects.requireNonNullElse(match.group(2), match.group(3))));
            }
        }
        return found;
    }

    private static void compare(String name, SortedSet<String> today) throws IOException {
        Path record = Path.of("promised", name + ".txt");
        Path proposal = Files.write(Path.of("target", name + ".txt"), today);
        List<String> promised = Files.readAllLines(record);
        assertThat(promised.stream().filter(line -> !today.contains(line)))
                .as("promised, but changed or gone")
                .isEmpty();
        assertThat(today.stream().filter(line -> !promised.contains(line)))
                .as("new; to promise them for good, copy %s to %s in mpj-dist", proposal, record)
                .isEmpty();
    }
}
