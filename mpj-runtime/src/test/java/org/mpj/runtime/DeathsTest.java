package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Communicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;

/** What a job on one host survives after {@code tolerateFailures}, and what still ends it. */
@EnabledOnOs(OS.LINUX)
class DeathsTest {
    @ParameterizedTest
    @CsvSource({"shm, 9", "tcp, 15"})
    void ranksThatNeverTalkedToASignalledRankHearOfItAndGoOn(String transport, int signal) throws Exception {
        try (Run run = Run.start(3, Victims.Shrinks.class, "--transport=" + transport)) {
            ProcessHandle victim = Victims.process(run, 1, 1);
            assertThat(signal == 9 ? victim.destroyForcibly() : victim.destroy())
                    .isTrue();

            assertThat(Victims.survives(run)).containsExactly("sum 2", "sum 2");
            assertThat(run.err())
                    .startsWith("mpjrun: rank 1 was killed by signal " + signal)
                    .endsWith("; the other ranks go on\n")
                    .hasLineCount(1);
        }
    }

    static final class HangsInAHook {
        public static void main(String[] args) {
            if (System.getenv("MPJ_RANK").equals("1")) {
                Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
            }
            Victims.Shrinks.main(args);
        }
    }

    @Test
    @Tag("slow")
    void theSurvivorsDoNotWaitForTheShutdownHooksOfARankThatGetsSigterm() throws Exception {
        try (Run run = Run.start(2, HangsInAHook.class)) {
            Victims.process(run, 1, 1).destroy();
            assertThat(Victims.survives(run)).containsExactly("sum 0");
        }
    }

    /** Only rank 0 tolerates failures, if any does. Rank 1 then ends as the argument says. */
    static final class Ends {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 0 && !args[0].equals("intolerant")) {
                    world.job().tolerateFailures();
                }
                world.barrier();
                if (world.rank() == 1) {
                    switch (args[0]) {
                        case "throw" -> throw new IllegalStateException("boom");
                        case "abort" -> world.job().abort(7);
                        case "exit" -> System.exit(3);
                        default -> Runtime.getRuntime().halt(5);
                    }
                }
                System.out.println("left " + Victims.awaitDeathAndShrink(world).size());
            });
        }
    }

    @Test
    void aHaltIsSurvivedIfAnyRankToleratesFailures() throws Exception {
        Run run = Run.finish(2, Ends.class, "halt");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).isEqualTo("left 1\n");
        assertThat(run.err()).isEqualTo("mpjrun: rank 1 has crashed or halted with code 5; the other ranks go on\n");
    }

    @ParameterizedTest
    @Tag("slow")
    @CsvSource({
        "throw, 1, rank 1 threw java.lang.IllegalStateException: boom",
        "abort, 7, rank 1 aborted the job with code 7",
        "exit, 3, rank 1 exited with code 3",
        "intolerant, 5, rank 1 exited with code 5"
    })
    void whatIsNoToleratedDeathEndsTheJob(String how, int exitCode, String message) throws Exception {
        Run run = Run.finish(2, Ends.class, how);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.err())
                .startsWith("mpjrun: " + message)
                .containsOnlyOnce("mpjrun: ")
                .doesNotContain("go on");
    }

    /** Each rank has a child, and waits. */
    static final class Parents {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.job().tolerateFailures();
                new ProcessBuilder("sleep", "120").start();
                Victims.announce(world);
                Run.hang();
            });
        }
    }

    @Test
    void aDeadRanksChildIsEndedAtOnceAndAJobWithNoSurvivorFails() throws Exception {
        try (Run run = Run.start(2, Parents.class)) {
            ProcessHandle first = Victims.process(run, 0, 1);
            ProcessHandle last = Victims.process(run, 1, 1);
            ProcessHandle firstChild = first.children().findAny().orElseThrow();
            ProcessHandle lastChild = last.children().findAny().orElseThrow();

            first.destroyForcibly();
            run.await("the end of the child", () -> firstChild.info().command().isEmpty());
            assertThat(lastChild.info().command()).isPresent();
            last.destroyForcibly();

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(137);
            assertThat(run.err().lines())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("rank 0 was killed", "the other ranks go on"),
                            line -> assertThat(line).contains("rank 1 was killed"),
                            line -> assertThat(line).isEqualTo("no rank has survived"));
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    @Tag("slow")
    void theLossOfTheLauncherEndsEveryRank() throws Exception {
        try (Run run = Run.start(2, Parents.class)) {
            Victims.process(run, 0, 1);
            Victims.process(run, 1, 1);
            run.process.toHandle().destroyForcibly();

            run.awaitNoProcess(Run.PROMISE);
        }
    }

    /** The survivors spawn a rank in place of rank 1. That one dies too, and they shrink what they have merged. */
    static final class Regrows {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.job().parent().isPresent()) {
                    Communicator merged = world.job().parent().orElseThrow().merge(true);
                    merged.allreduce(100, Op.SUM);
                    merged.agree(true);
                    Runtime.getRuntime().halt(6);
                }
                world.job().tolerateFailures();
                if (world.rank() == 1) {
                    Runtime.getRuntime().halt(5);
                }
                Communicator merged = Victims.awaitDeathAndShrink(world)
                        .spawn(Launch.of(Regrows.class), 0)
                        .merge(false);
                int sum = merged.allreduce(world.rank(), Op.SUM);
                merged.agree(true);
                System.out.println(
                        sum + " then " + Victims.awaitDeathAndShrink(merged).allreduce(world.rank(), Op.SUM));
            });
        }
    }

    @Test
    @Tag("slow")
    void theSurvivorsMaySpawnAndMergeAndThenLoseTheNewRank() throws Exception {
        Run run = Run.finish(3, Regrows.class);

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().lines()).containsExactly("102 then 2", "102 then 2");
        assertThat(run.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("rank 1 has crashed or halted with code 5"),
                        line -> assertThat(line).contains("has crashed or halted with code 6"));
    }

    static final class Launches {
        public static void main(String[] args) {
            System.out.println(
                    "code " + Mpj.launch(Launch.of(Ends.class).ranks(2).args("halt")));
        }
    }

    @Test
    @Tag("slow")
    void aJobFromMpjLaunchSurvivesToo() throws Exception {
        Run run = Run.finish(Run.java(Launches.class));

        assertThat(run.out().lines()).as(run.err()).isEqualTo(List.of("left 1", "code 0"));
        assertThat(run.err()).contains("rank 1 has crashed or halted with code 5; the other ranks go on");
    }
}
