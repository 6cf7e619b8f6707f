package org.mpj.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.runtime.Mpjrun;

/** The examples check their own results; this runs them, as real jobs and as a world of one. */
class ExamplesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "Pi, '', pi is about 3.14159265",
        "Ring, 4, the token is",
        "SampleSort, 100001, ': correct'",
        "SampleSort, 2, ': correct'",
        "ConjugateGradient, 31, solved 31 x 31",
        "Heat, 20, 'after step 20 the heat is'",
        "Particles, 2000, ': correct'",
        "KmerCount, 20000, ': correct'",
        "TaskFarm, 100000, 9592 primes below 100000",
        "Soak, 1, every value was right",
        "Manager, 2, 2 spawned workers"
    })
    @Tag("slow")
    void runsAloneAndOnThreeRanks(String example, String argument, String expected) throws Exception {
        List<String> program = new ArrayList<>(List.of("org.mpj.examples." + example));
        if (!argument.isEmpty()) {
            program.add(argument);
        }
        assertThat(java(List.of(), program)).contains(expected);
        assertThat(java(List.of(Mpjrun.class.getName(), "-np", "3"), program)).contains(expected);
    }

    @Test
    @Tag("slow")
    void theBenchmarkPrintsARowForEachSize() throws Exception {
        String rows = java(
                List.of(Mpjrun.class.getName(), "-np", "2"), List.of(Benchmark.class.getName(), "column", "barrier"));
        assertThat(rows).matches("column 8192 \\d+\\.\\d{3}\\Rbarrier 0 \\d+\\.\\d{3}\\R");
    }

    private String java(List<String> launcher, List<String> program) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(launcher);
        command.addAll(program);
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(process.waitFor(100, TimeUnit.SECONDS))
                    .as("it ends in time")
                    .isTrue();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.exitValue()).as(output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
