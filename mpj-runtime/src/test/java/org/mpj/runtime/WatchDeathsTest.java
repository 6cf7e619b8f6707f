package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Mpj;
import org.mpj.resilience.Resilient;

/** The options that watch a job, in one with deaths or restarts. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class WatchDeathsTest {
    @TempDir
    Path folder;

    private Path trace() {
        return folder.resolve("run.json");
    }

    private Run startWatched(Class<?> main) throws Exception {
        return Run.start(3, main, Victims.folderOption(folder), "--strict", "--detect-deadlocks", "--trace=" + trace());
    }

    private void assertTraceHas(String call, int ranks) throws Exception {
        assertThat(WatchTest.events(trace(), "B").stream()
                        .filter(event -> event.get("name").getAsString().equals(call))
                        .map(event -> event.get("pid"))
                        .distinct())
                .hasSize(ranks);
    }

    @Test
    void aDeathIsNeitherADeadlockNorAFaultOfStrictModeAndTheSurvivorsAreTraced() throws Exception {
        try (Run run = startWatched(Victims.Shrinks.class)) {
            Victims.process(run, 1, 1).destroyForcibly();

            assertThat(Victims.survives(run)).containsExactly("sum 2", "sum 2");
            assertThat(run.err()).doesNotContain("deadlock", "WARN");
            assertTraceHas("allreduce", 2);
        }
    }

    @Test
    void norIsARestartAndTheReplacementIsTraced() throws Exception {
        try (Run run = startWatched(Victims.Counts.class)) {
            Victims.process(run, 1, 1).destroyForcibly();
            Victims.process(run, 1, 2);
            Victims.release(folder);

            assertThat(Victims.survives(run)).endsWith("sum 135");
            assertThat(run.err()).doesNotContain("deadlock", "WARN");
            assertTraceHas("allreduce", 3);
        }
    }

    /** Rank 2 dies, and the others then wait for each other. */
    static final class StuckAfterDeath {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.job().tolerateFailures();
                if (world.rank() == 2) {
                    Runtime.getRuntime().halt(5);
                }
                Communicator survivors = Victims.awaitDeathAndShrink(world);
                survivors.recv(Buf.of(new int[1]), 1 - survivors.rank(), 7);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"--detect-deadlocks, 1", "--timeout=10, 124"})
    void aHangAfterADeathIsReportedWithTheDeadRank(String option, int exitCode) throws Exception {
        Run run = Run.finish(3, StuckAfterDeath.class, option);

        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.err()).contains("rank 0: recv(source 1, tag 7)", "rank 2: has died", "0 -> 1 -> 0");
    }

    /** Rank 1 dies in the first run of the body. In the second, both ranks wait for each other. */
    static final class StuckAfterRestart {
        public static void main(String[] args) {
            Resilient.run(Victims.checkpoints(Victims.folder()), (world, checkpoint) -> {
                if (world.rank() == 1
                        && Victims.folder().resolve("died").toFile().createNewFile()) {
                    Runtime.getRuntime().halt(5);
                }
                world.recv(Buf.of(new int[1]), 1 - world.rank(), 7);
            });
        }
    }

    @Test
    void aDeadlockWithAReplacementIsFound() throws Exception {
        Run run = Run.finish(2, StuckAfterRestart.class, Victims.folderOption(folder), "--detect-deadlocks");

        assertThat(run.exitCode()).as(run.err()).isEqualTo(1);
        assertThat(run.err())
                .contains("a replacement starts", "mpjrun: deadlock", "rank 1: recv(source 0, tag 7)", "0 -> 1 -> 0");
    }
}
