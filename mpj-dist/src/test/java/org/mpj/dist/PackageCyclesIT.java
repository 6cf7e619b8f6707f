package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No package depends on itself through others. Maven allows no cycle between modules, so each module is checked alone. */
class PackageCyclesIT {
    private static final Pattern DEPENDENCY = Pattern.compile("(?m)^\\s+(\\S+)\\s+-> (\\S+)");

    /** The modules that have classes of their own. */
    static List<String> modules() throws IOException {
        try (Stream<Path> top = Files.list(Shell.ROOT);
                Stream<Path> compat = Files.list(Shell.ROOT.resolve("mpj-compat"))) {
            return Stream.concat(top, compat)
                    .filter(folder -> Files.exists(folder.resolve("pom.xml"))
                            && Files.isDirectory(folder.resolve("src/main/java"))
                            && !folder.endsWith("mpj-compat")
                            && !folder.endsWith("mpj-relocated"))
                    .map(folder -> Shell.ROOT.relativize(folder).toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("modules")
    void noPackageIsInACycle(String module) throws IOException {
        assumeTrue(Shell.HAS_FOREIGN || !module.equals("mpj-foreign"));
        Map<String, Set<String>> uses = dependencies(Shell.ROOT.resolve(module).resolve("target/classes"));

        assertThat(uses).isNotEmpty();
        assertThat(uses.keySet().stream().filter(name -> reachable(name, uses).contains(name)))
                .as("packages of %s that depend on themselves; jdeps -verbose:class shows how", module)
                .isEmpty();
    }

    /** By package: those that it uses. jdeps gets the folders of the packages, since a module descriptor would need the module path. */
    private static Map<String, Set<String>> dependencies(Path classes) throws IOException {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        try (Stream<Path> entries = Files.list(classes)) {
            String[] arguments = Stream.concat(
                            Stream.of("-verbose:package"),
                            entries.filter(Files::isDirectory).map(Path::toString))
                    .toArray(String[]::new);
            assertThat(ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, arguments))
                    .as(text::toString)
                    .isZero();
        }
        Map<String, Set<String>> uses = new TreeMap<>();
        DEPENDENCY
                .matcher(text.toString())
                .results()
                .forEach(line -> uses.computeIfAbsent(line.group(1), name -> new HashSet<>())
                        .add(line.group(2)));
        return uses;
    }

    private static Set<String> reachable(String start, Map<String, Set<String>> uses) {
        Set<String> found = new HashSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            for (String next : uses.getOrDefault(open.remove(), Set.of())) {
                if (found.add(next)) {
                    open.add(next);
                }
            }
        }
        return found;
    }
}
