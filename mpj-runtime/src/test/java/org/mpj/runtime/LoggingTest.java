package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Mpj;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.spi.SLF4JServiceProvider;

class LoggingTest {
    static final class Idle {
        public static void main(String[] args) {
            Mpj.run(world -> {});
        }
    }

    @Test
    void aMisspeltPropertyCostsOneWarning() throws Exception {
        Run run = Run.finish(2, Idle.class, "-Dmpj.eagre.limit=1", "-Dmpj.eager.limit=1", "-Dmpj.log.level=warn");
        assertThat(run.exitCode()).isZero();
        assertThat(run.err().strip()).hasLineCount(1).endsWith("reads the properties [mpj.eagre.limit]");
    }

    static final class Logs {
        public static void main(String[] args) {
            Logger log = LoggerFactory.getLogger("demo");
            log.debug("detail");
            log.warn("mind the {}", "gap");
            System.out.println(LoggerFactory.getILoggerFactory().getClass().getSimpleName());
        }
    }

    @Test
    void warningsGoToStandardErrorWithTheRank() throws Exception {
        Run run = Run.finish(2, Logs.class);

        assertThat(run.out().lines()).containsExactly("LoggerContext", "LoggerContext");
        assertThat(run.err().lines())
                .containsExactlyInAnyOrder("rank 0 WARN demo: mind the gap", "rank 1 WARN demo: mind the gap");
    }

    @Test
    void aPropertyRaisesTheLevel() throws Exception {
        assertThat(Run.finish(1, Logs.class, "-Dmpj.log.level=debug").err()).contains("rank 0 DEBUG demo: detail");
    }

    @Test
    void anUnknownLevelIsReported() throws Exception {
        assertThat(Run.finish(1, Logs.class, "-Dmpj.log.level=loud").err()).contains("mpj.log.level", "\"loud\"");
    }

    @Test
    void theProgramsOwnProviderWinsWithoutComplaint(@TempDir Path own) throws Exception {
        Path services = Files.createDirectories(own.resolve("META-INF/services"));
        Files.writeString(
                services.resolve(SLF4JServiceProvider.class.getName()), NOP_FallbackServiceProvider.class.getName());

        Run run = Run.finish(
                Run.command("-np", "1", "-cp", own + File.pathSeparator + Run.TEST_CLASSES, Logs.class.getName()));

        assertThat(run.succeeds()).containsExactly("NOPLoggerFactory");
    }
}
