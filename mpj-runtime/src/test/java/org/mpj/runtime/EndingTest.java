package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Mpj;

/** However a job is ended, no process stays behind. */
class EndingTest {
    /** Rank 0 is blocked in the library, and rank 1 computes and has a child. */
    static final class Busy {
        static volatile long work;

        public static void main(String[] args) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
            Mpj.run(world -> {
                world.barrier();
                if (world.rank() == 1) {
                    new ProcessBuilder("sleep", "120").start();
                }
                System.out.println("ready");
                while (world.rank() == 1) {
                    work = System.nanoTime();
                }
                world.barrier();
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "INT INT, 130", "TERM, 143"})
    @DisabledOnOs(OS.WINDOWS)
    void aSignalEndsTheRanksAndRunsTheirHooks(String signals, int exitCode) throws Exception {
        try (Run run = Run.start(2, Busy.class)) {
            run.awaitLines("ready", 2);
            assertThat(run.noteProcesses()).hasSize(3);

            signal(run, signals);

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(exitCode);
            assertThat(run.out().lines()).containsExactly("ready", "ready", "hook", "hook");
            assertThat(run.err()).contains("mpjrun: interrupted").doesNotContain("Exception");
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void ranksDoNotOutliveAKilledLauncher() throws Exception {
        try (Run run = Run.start(2, Busy.class)) {
            run.awaitLines("ready", 2);
            assertThat(run.noteProcesses()).hasSize(3);

            signal(run, "KILL");

            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    @DisabledOnOs(OS.WINDOWS)
    void ranksThatAreStartingEndToo(String signal) throws Exception {
        try (Run run = Run.start(3, Busy.class)) {
            run.await("the ranks' processes", () -> run.process.children().count() == 3);
            run.noteProcesses();

            signal(run, signal);

            run.awaitNoProcess(Run.PROMISE);
        }
    }

    /** Its shutdown hook never ends. With an argument, it starts to shut down by itself. */
    static final class Stubborn {
        public static void main(String[] args) throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                System.out.println("ready");
                try {
                    Run.hang();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }));
            if (args.length == 0) {
                System.out.println("ready");
                Run.hang();
            }
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aHookThatHangsIsKilled() throws Exception {
        try (Run run = Run.start(1, Stubborn.class)) {
            run.awaitLines("ready", 1);
            run.noteProcesses();

            signal(run, "TERM");

            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    @Tag("slow")
    @DisabledOnOs(OS.WINDOWS)
    void aHookThatHangsDoesNotOutliveAKilledLauncher() throws Exception {
        try (Run run = Run.start(1, Stubborn.class, "exiting")) {
            run.awaitLines("ready", 1);
            run.noteProcesses();

            signal(run, "KILL");

            run.awaitNoProcess(Run.PROMISE);
        }
    }

    static final class Parent {
        public static void main(String[] args) throws IOException {
            new ProcessBuilder("sleep", "120").start();
            System.out.println("ready");
            System.exit(System.in.read());
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theChildOfARankThatFailedIsEnded() throws Exception {
        try (Run run = Run.start(1, Parent.class)) {
            run.awaitLines("ready", 1);
            assertThat(run.noteProcesses()).hasSize(2);

            run.process.getOutputStream().write(3);
            run.process.getOutputStream().close();

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(3);
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theChildOfARankThatWasKilledOutrightIsEnded() throws Exception {
        try (Run run = Run.start(1, Parent.class)) {
            run.awaitLines("ready", 1);
            assertThat(run.noteProcesses()).hasSize(2);

            run.process.children().forEach(ProcessHandle::destroyForcibly);

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(137);
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    void theTimeLimitEndsTheJob() throws Exception {
        Run run = Run.finish(2, Busy.class, "--timeout=1");

        assertThat(run.exitCode()).isEqualTo(124);
        assertThat(run.err()).contains("mpjrun: the job did not finish within 1 s");
    }

    private static void signal(Run run, String signals) throws Exception {
        assumeFalse(signals.contains("INT") && sigintIsIgnored(), "a shell started these tests with SIGINT ignored");
        String script = "for signal in " + signals + "; do kill -s $signal " + run.process.pid() + "; done";
        new ProcessBuilder("sh", "-c", script).start().waitFor();
    }

    /** Children inherit that, and a JVM cannot undo it. */
    private static boolean sigintIsIgnored() throws IOException {
        Path status = Path.of("/proc/self/status");
        return Files.exists(status)
                && Files.readAllLines(status).stream()
                        .filter(line -> line.startsWith("SigIgn:"))
                        .anyMatch(line -> new BigInteger(line.substring(7).strip(), 16).testBit(1));
    }
}
