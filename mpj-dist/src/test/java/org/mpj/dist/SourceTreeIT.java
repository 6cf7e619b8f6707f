package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The README's first command, and its kin. */
@DisabledOnOs(OS.WINDOWS)
class SourceTreeIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"Pi", "Ring", "SampleSort"})
    void anExampleChecksItsResultOnFourRanks(String example) throws Exception {
        assertThat(new Shell(folder).mpjrun("-np", 4, "org.mpj.examples." + example))
                .isNotEmpty();
    }

    @Test
    void theClassPathNamesJarsThatExist() throws Exception {
        assertThat(new Shell(folder).mpjrun("--print-classpath").get(0).split(File.pathSeparator, -1))
                .allMatch(entry -> Files.isRegularFile(Path.of(entry)))
                .anyMatch(entry -> entry.endsWith("mpj-core.jar"))
                .noneMatch(entry -> entry.endsWith("logback-classic.jar"));
    }

    @ParameterizedTest
    @CsvSource({"core, true", "resilience, true", "rma, true", "topology, true", "runtime, false", "testing, true"})
    void aModuleHasItsSourcesAndJavadoc(String module, boolean versionInName) {
        String start = "mpj-" + module + "/target/mpj-" + module + (versionInName ? "-" + Shell.RELEASE : "");
        assertThat(Shell.ROOT.resolve(start + "-sources.jar")).isRegularFile();
        assertThat(Shell.ROOT.resolve(start + "-javadoc.jar")).isRegularFile();
    }
}
