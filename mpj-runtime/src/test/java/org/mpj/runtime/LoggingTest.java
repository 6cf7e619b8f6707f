package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Mpj;
import org.mpj.internal.report.DebugLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.spi.SLF4JServiceProvider;

class LoggingTest {
    static final class Idle {
        public static void main(String[] args) {
            Mpj.run(world -> world.barrier());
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
    void aDebugLineShowsTheTimeSinceTheJvmStarted() throws Exception {
        assertThat(Run.finish(1, Logs.class, "-Dmpj.log.level=debug").err())
                .containsPattern("rank 0 DEBUG \\[\\d{1,5} ms] demo: detail");
    }

    @ParameterizedTest
    @CsvSource({"debug, false", "trace, true"})
    void nettysDebugLinesShowOnlyAtTrace(String level, boolean shown) throws Exception {
        Run run = Run.finish(2, Idle.class, "--transport=tcp", "--interface=127.0.0.0/8", "-Dmpj.log.level=" + level);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err().contains("io.netty")).as(run.err()).isEqualTo(shown);
    }

    /** The launcher, with a debug line of its own at the end. */
    static final class LauncherLogs {
        public static void main(String[] args) throws Exception {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> DebugLog.log(Mpjrun.class, "done")));
            Mpjrun.main(args);
        }
    }

    @Test
    void theLevelAppliesToTheLauncherToo() throws Exception {
        Run run = Run.finish(Run.java(LauncherLogs.class, "-np", "1", "-Dmpj.log.level=debug", Idle.class.getName()));

        assertThat(run.err()).containsPattern("(?m)^mpjrun DEBUG \\[\\d+ ms] org.mpj.runtime.Mpjrun: done");
    }

    /** It joins as its argument says, with a property that costs a warning. */
    static final class Plain {
        public static void main(String[] args) {
            System.setProperty("mpj.misspelt", "1");
            if (args[0].equals("threads")) {
                Mpj.runInProcess(2, world -> {});
            } else {
                Mpj.run(world -> {});
            }
            System.out.println(LoggerFactory.getILoggerFactory().getClass().getSimpleName());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"alone", "threads"})
    void warningsShowUnderPlainJava(String how) throws Exception {
        assertThat(Run.finish(Run.java(Plain.class, how)).err())
                .startsWith("rank 0 WARN ")
                .contains("mpj.misspelt")
                .hasLineCount(1);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aJobThatLogsNothingLoadsNeitherSlf4jNorLogback() throws Exception {
        ProcessBuilder command = Run.command(2, Idle.class, "-J-verbose:class");
        command.command().add(1, "-verbose:class");

        assertThat(Run.finish(command).succeeds())
                .anyMatch(line -> line.contains(" org.mpj.runtime.Mpjrun "))
                .anyMatch(line -> line.contains(" org.mpj.Job "))
                .noneMatch(line -> line.contains(" org.slf4j.") || line.contains(".qos.logback."));
    }

    @Test
    void anUnknownLevelIsReported() throws Exception {
        assertThat(Run.finish(1, Logs.class, "-Dmpj.log.level=loud").err()).contains("mpj.log.level", "\"loud\"");
    }

    @Test
    void theProgramsOwnProviderWinsWithoutComplaint(@TempDir Path own) throws Exception {
        addProvider(own);
        Run run = Run.finish(
                Run.command("-np", "1", "-cp", own + File.pathSeparator + Run.TEST_CLASSES, Logs.class.getName()));

        assertThat(run.succeeds()).containsExactly("NOPLoggerFactory");
    }

    @Test
    void theProgramsOwnProviderWinsUnderPlainJava(@TempDir Path own) throws Exception {
        addProvider(own);
        ProcessBuilder command = Run.java(Plain.class, "alone");
        command.command()
                .set(
                        command.command().indexOf("-cp") + 1,
                        System.getProperty("java.class.path") + File.pathSeparator + own);

        assertThat(Run.finish(command).succeeds()).containsExactly("NOPLoggerFactory");
    }

    private static void addProvider(Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(
                services.resolve(SLF4JServiceProvider.class.getName()), NOP_FallbackServiceProvider.class.getName());
    }
}
