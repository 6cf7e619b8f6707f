package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Job;
import org.mpj.Mpj;

/** Rank 1 goes wrong while the others sit in a barrier. */
class FailureTest {
    static final class Victim {
        public static void main(String[] args) throws Exception {
            String how = args[0];
            if (how.equals("throwInRun")) {
                Mpj.run(world -> {
                    world.barrier();
                    if (world.rank() == 1) {
                        announce();
                        throw new IllegalStateException("boom");
                    }
                    world.barrier();
                });
                return;
            }
            try (Job job = Mpj.init()) {
                job.world().barrier();
                if (job.world().rank() == 1) {
                    announce();
                    fail(how, job);
                } else {
                    job.world().barrier();
                }
            }
        }

        private static void announce() {
            System.out.println("victim " + ProcessHandle.current().pid());
            System.out.print("last words");
            System.out.flush();
        }

        private static void fail(String how, Job job) throws Exception {
            switch (how) {
                case "throwInTry" -> throw new IllegalStateException("boom");
                case "throwInThread" -> {
                    new Thread(() -> {
                                throw new IllegalStateException("boom");
                            })
                            .start();
                    Run.hang();
                }
                case "exit" -> System.exit(3);
                case "exitSlowly" -> {
                    Runtime.getRuntime().addShutdownHook(new Thread(Victim::dawdle));
                    System.exit(3);
                }
                case "halt" -> Runtime.getRuntime().halt(0);
                case "abort" -> job.abort(7);
                case "hang" -> Run.hang();
                default -> {}
            }
        }

        /** Outlasts the launcher's wait for the culprit. */
        private static void dawdle() {
            try {
                Thread.sleep(1500);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"throwInRun", "throwInTry", "throwInThread"})
    void theExceptionIsTheHeadline(String how) throws Exception {
        try (Run run = Run.start(3, Victim.class, how)) {
            run.awaitLines("victim ", 1);

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(1);
            assertThat(run.err().strip())
                    .startsWith("mpjrun: rank 1 threw java.lang.IllegalStateException: boom")
                    .containsOnlyOnce("boom")
                    .contains("at " + Victim.class.getName())
                    .doesNotContain("PeerFailedException");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "exit, 3, exited with code 3",
        "exitSlowly, 3, exited with code 3",
        "halt, 1, exited with code 0 without leaving the job",
        "abort, 7, aborted the job with code 7",
        "leave, 1, left the job while rank"
    })
    void theRankIsNamedAndItsOutputKept(String how, int exitCode, String headline) throws Exception {
        assumeFalse(how.equals("exitSlowly") && OS.WINDOWS.isCurrentOs(), "Windows ends the hook, with another code");
        try (Run run = Run.start(3, Victim.class, how)) {
            run.awaitLines("victim ", 1);

            assertThat(run.exitCodeWithin(Run.PROMISE)).as(run.err()).isEqualTo(exitCode);
            assertThat(run.err()).contains("mpjrun: rank 1 " + headline);
            assertThat(run.out()).endsWith("last words");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aKilledRankIsNamed() throws Exception {
        try (Run run = Run.start(3, Victim.class, "hang")) {
            long pid = Long.parseLong(run.awaitLines("victim ", 1).get(0));
            run.awaitLines("last words", 1);
            run.noteProcesses();

            ProcessHandle.of(pid).orElseThrow().destroyForcibly();

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(137);
            assertThat(run.err()).contains("mpjrun: rank 1 was killed by signal 9");
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    static final class Absentee {
        public static void main(String[] args) {
            if (Run.rank() != 1) {
                Mpj.run(world -> world.barrier());
            }
        }
    }

    @Test
    void aRankThatNeverJoinsIsNamed() throws Exception {
        Run run = Run.finish(2, Absentee.class);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).startsWith("mpjrun: rank 1 exited without joining");
    }
}
