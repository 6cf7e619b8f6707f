package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Checks the docs as a user gets them, in the unpacked archive: their links lead somewhere, and their Java runs.
 *
 * <p>A block with a class is a test if its name says so, and else a program. If a console block follows it, the program must print what
 * that block shows; otherwise it runs on four ranks. Any other block is the body of such a program, with {@code world} in scope. Blocks
 * that use memory segments are left out where mpj-foreign is not built.
 */
class DocsIT {
    private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```(?:\n\n```console\n(.*?)```)?");
    private static final Pattern XML = Pattern.compile("(?s)```xml\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("\\]\\((?!http)([^)#]*)#?([^)]*)\\)");
    private static final String PROMPT = "$ bin/mpjrun ";
    private static final Pattern CLASS = Pattern.compile("(?m)^(?:public )?class (\\w+)");
    private static final Pattern FOREIGN = Pattern.compile("\\.foreign\\.|\\b(Segments|Arena)\\.|\\bMemorySegment\\b");
    private static final String FOREIGN_IMPORTS =
            Shell.HAS_FOREIGN ? "import java.lang.foreign.*;\nimport org.mpj.foreign.*;\n" : "";
    private static final String FRAGMENTS = FOREIGN_IMPORTS + """
      import java.nio.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.stream.*;
      import org.mpj.*;
      import org.mpj.io.*;
      import org.mpj.resilience.*;
      import org.mpj.rma.*;
      import org.mpj.topology.*;
      class Fragments {
          public static void main(String[] args) {
              Mpj.run(everyone -> {
                  %s
              });
          }
      }
      """;

    private static Path home;

    @TempDir
    Path folder;

    /** A block of Java, and the console block after it; that is empty if there is none. */
    record Example(String source, String console) {
        Optional<String> className() {
            return CLASS.matcher(source).results().findFirst().map(found -> found.group(1));
        }
    }

    @BeforeAll
    static void unpack(@TempDir Path parent) throws Exception {
        String name = "mpj-" + Shell.RELEASE;
        new Shell(parent)
                .quietly("tar", "-xzf", Path.of("target", name + ".tar.gz").toAbsolutePath());
        home = parent.resolve(name);
    }

    static Stream<Arguments> classes() throws IOException {
        return examples().flatMap(example -> example.className().stream().map(name -> Arguments.of(name, example)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("classes")
    void aClassRuns(String name, Example example) throws Exception {
        Path file = Files.writeString(folder.resolve(name + ".java"), example.source());
        if (name.endsWith("Test")) {
            passes(file, name);
        } else if (!example.console().isEmpty()) {
            assertThat(example.console()).startsWith(PROMPT);
            for (String run : example.console().substring(PROMPT.length()).split(Pattern.quote(PROMPT), -1)) {
                List<String> lines = run.lines().toList();
                prints(lines.get(0), lines.subList(1, lines.size()));
            }
        } else {
            // From JDK 24 on, Kryo's use of Unsafe prints a warning.
            Shell.Result result = example.source().contains("kryo")
                    ? mpjrun("-np", 4, "-Dkryo.unsafe=false", "-cp", kryoJars(), file)
                    : mpjrun("-np", 4, file);
            assertThat(result.err()).isEmpty();
            assertThat(result.exitCode()).isZero();
        }
    }

    /** Ranks print in any order. A job is to fail if the docs show a message from mpjrun. */
    private void prints(String arguments, List<String> shown) throws Exception {
        Shell.Result result = mpjrun((Object[]) arguments.split(" ", -1));
        List<String> printed = (result.out() + result.err()).lines().toList();
        List<String> expected =
                shown.stream().filter(line -> !line.strip().equals("...")).toList();
        if (expected.equals(shown)) {
            assertThat(printed).as(arguments).containsExactlyInAnyOrderElementsOf(expected);
        } else {
            assertThat(printed).as(arguments).containsAll(expected);
        }
        boolean fails = shown.stream().anyMatch(line -> line.startsWith("mpjrun: "));
        assertThat(result.exitCode()).as(arguments).isEqualTo(fails ? 1 : 0);
    }

    /** The archive's launcher, kept on loopback. It stores no classes, which would take longer than it saves. */
    private Shell.Result mpjrun(Object... args) throws Exception {
        Stream<Object> launcher =
                Stream.of("env", "MPJ_NO_BUILD=1", home.resolve("bin/mpjrun"), "--interface", "127.0.0.0/8");
        return new Shell(folder).run(Stream.concat(launcher, Stream.of(args)).toArray());
    }

    private static String kryoJars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> jar.contains("esotericsoftware") || jar.contains("objenesis"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Test
    void theFragmentsRun() throws Exception {
        List<String> bodies = examples()
                .filter(example -> example.className().isEmpty())
                .map(example -> "try (Communicator world = everyone.dup()) {\n" + example.source() + "}\n")
                .toList();
        assertThat(bodies).isNotEmpty();
        Path file = Files.writeString(folder.resolve("Fragments.java"), FRAGMENTS.formatted(String.join("", bodies)));
        Shell.Result result = mpjrun("-np", 4, "--strict", file);
        assertThat(result.err().lines())
                .as("only the pool's progress")
                .isNotEmpty()
                .allMatch(line -> line.startsWith("tasks: "));
        assertThat(result.exitCode()).isZero();
    }

    @Test
    void theDependenciesAreThoseOfTheOutsideProject() throws IOException {
        String pom = Files.readString(Path.of("src/it/outside/pom.xml"));
        assertThat(inAllPages(XML).map(block -> block.group(1)))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(pom).containsIgnoringWhitespaces(block));
    }

    @Test
    void theSourcesWithTheJavadocAreThere() {
        for (String module : List.of("core", "resilience", "rma", "testing", "topology")) {
            assertThat(home.resolve("sources")).isDirectoryContaining("glob:**/mpj-" + module + "-*sources.jar");
        }
    }

    @Test
    void theLinksLeadSomewhere() throws IOException {
        assertThat(pages()).contains(home.resolve("README.md"), home.resolve("docs/guide.md"));
        for (Path page : pages()) {
            for (MatchResult link :
                    LINK.matcher(Files.readString(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("%s in %s", link.group(), page).exists();
                if (!link.group(2).isEmpty()) {
                    assertThat(Files.readAllLines(target).stream()
                                    .filter(line -> line.startsWith("#"))
                                    .map(heading -> heading.toLowerCase(Locale.ROOT)
                                            .replaceAll("^#+ |[^\\w -]", "")
                                            .replace(' ', '-')))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
        }
    }

    private void passes(Path source, String name) throws Exception {
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-cp", System.getProperty("java.class.path"), source.toString()))
                .isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(loader.loadClass(name)))
                                    .build(),
                            listener);
            assertThat(listener.getSummary().getFailures())
                    .extracting(failure -> failure.getException())
                    .isEmpty();
            assertThat(listener.getSummary().getTestsSucceededCount()).isPositive();
        }
    }

    private static Stream<Example> examples() throws IOException {
        return inAllPages(JAVA)
                .map(block -> new Example(block.group(1), Objects.toString(block.group(2), "")))
                .filter(example ->
                        Shell.HAS_FOREIGN || !FOREIGN.matcher(example.source()).find());
    }

    private static Stream<MatchResult> inAllPages(Pattern pattern) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path page : pages()) {
            text.append(Files.readString(page));
        }
        return pattern.matcher(text).results();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> all = Files.walk(home)) {
            return all.filter(file -> file.toString().endsWith(".md")).sorted().toList();
        }
    }
}
