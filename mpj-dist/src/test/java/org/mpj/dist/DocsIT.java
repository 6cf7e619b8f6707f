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
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Compiles and runs the Java in the docs. A block with a class is a test if its name says so, and else a program for four
 * ranks. Any other block is the body of such a program, with {@code world} in scope. Blocks that use memory segments are left
 * out where mpj-foreign is not built.
 */
class DocsIT {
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

    @TempDir
    Path folder;

    static Stream<String> classes() throws IOException {
        return javaBlocks().filter(block -> CLASS.matcher(block).find());
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("classes")
    void aClassRuns(String source) throws Exception {
        String name = CLASS.matcher(source).results().findFirst().orElseThrow().group(1);
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        if (name.endsWith("Test")) {
            passes(file, name);
        } else if (source.contains("kryo")) {
            // From JDK 24 on, Kryo's use of Unsafe prints a warning.
            new Shell(folder)
                    .mpjrun("-np", 4, "--interface", "127.0.0.0/8", "-Dkryo.unsafe=false", "-cp", kryoJars(), file);
        } else {
            new Shell(folder).mpjrun("-np", 4, "--interface", "127.0.0.0/8", file);
        }
    }

    private static String kryoJars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> jar.contains("esotericsoftware") || jar.contains("objenesis"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Test
    void theFragmentsRun() throws Exception {
        List<String> bodies = javaBlocks()
                .filter(block -> !CLASS.matcher(block).find())
                .map(block -> "try (Communicator world = everyone.dup()) {\n" + block + "}\n")
                .toList();
        assertThat(bodies).isNotEmpty();
        Path file = Files.writeString(folder.resolve("Fragments.java"), FRAGMENTS.formatted(String.join("", bodies)));
        Shell.Result result = new Shell(folder)
                .run(Shell.ROOT.resolve("bin/mpjrun"), "-np", 4, "--strict", "--interface", "127.0.0.0/8", file);
        assertThat(result.err().lines())
                .as("only the pool's progress")
                .isNotEmpty()
                .allMatch(line -> line.startsWith("tasks: "));
        assertThat(result.exitCode()).isZero();
    }

    @Test
    void theDependenciesAreThoseOfTheOutsideProject() throws IOException {
        String pom = Files.readString(Path.of("src/it/outside/pom.xml"));
        assertThat(blocks("xml"))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(pom).containsIgnoringWhitespaces(block));
    }

    @Test
    void theLinksLeadSomewhere() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link : Pattern.compile("\\]\\((?!http)([^)#]*)#?([^)]*)\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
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

    private static Stream<String> javaBlocks() throws IOException {
        return blocks("java")
                .filter(block -> Shell.HAS_FOREIGN || !FOREIGN.matcher(block).find());
    }

    private static Stream<String> blocks(String language) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path page : pages()) {
            text.append(Files.readString(page));
        }
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(text)
                .results()
                .map(block -> block.group(1));
    }

    private static List<Path> pages() throws IOException {
        return Stream.concat(
                        Stream.of("README.md", "CHANGELOG.md", "CONTRIBUTING.md")
                                .map(Shell.ROOT::resolve),
                        Shell.files("docs", ".md").stream())
                .toList();
    }
}
