package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@code bin/mpjrun} on the packaged jars, as a user would: through a link, from a folder of their own. */
class MpjrunScriptIT {
    @TempDir
    Path temporary;

    private Path folder;
    private Path link;

    @BeforeEach
    void linkToTheScript() throws Exception {
        folder = Files.createDirectory(temporary.resolve("my folder"));
        Files.createSymbolicLink(
                folder.resolve("absolute"), Path.of("../bin/mpjrun").toRealPath());
        link = Files.createSymbolicLink(folder.resolve("mpjrun"), Path.of("absolute"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Pi", "Ring", "SampleSort"})
    void anExampleChecksItsResultOnFourRanks(String example) throws Exception {
        assertThat(mpjrun("-np", "4", "org.mpj.examples." + example)).isNotBlank();
    }

    @Test
    void aSourceFileSeesTheLibraryAndItsArguments() throws Exception {
        Files.writeString(folder.resolve("Hello.java"), """
                class Hello {
                    public static void main(String[] args) {
                        org.mpj.Mpj.run(world -> System.out.println(world.rank() + " " + java.util.List.of(args)));
                    }
                }
                """);

        assertThat(mpjrun("-np", "2", "Hello.java", "a b", "", "*").lines())
                .containsExactlyInAnyOrder("0 [a b, , *]", "1 [a b, , *]");
    }

    @Test
    void theClassPathNamesJarsThatExist() throws Exception {
        assertThat(mpjrun("--print-classpath").strip().split(File.pathSeparator, -1))
                .allMatch(entry -> Files.isRegularFile(Path.of(entry)))
                .anyMatch(entry -> entry.endsWith("mpj-core.jar"))
                .noneMatch(entry -> entry.endsWith("logback-classic.jar"));
    }

    @Test
    void theVersionIsTheBuilds() throws Exception {
        assertThat(mpjrun("--version")).matches("mpjrun \\d+\\.\\d+\\.\\d+.*\\R");
    }

    /** Checks that the command succeeds without a word on standard error, and returns its output. */
    private String mpjrun(String... args) throws Exception {
        List<String> command = new ArrayList<>(List.of(link.toString()));
        command.addAll(List.of(args));
        Path out = temporary.resolve("out");
        Path err = temporary.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("MPJ_NO_BUILD", "1");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.start();
        try {
            assertThat(process.waitFor(90, TimeUnit.SECONDS)).as("ends in time").isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(err).isEmptyFile();
        assertThat(process.exitValue()).isZero();
        return Files.readString(out);
    }
}
