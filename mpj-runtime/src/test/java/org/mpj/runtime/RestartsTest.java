package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.resilience.Resilient;

/** {@link Resilient#run} under the launcher, on one host. */
@EnabledOnOs(OS.LINUX)
class RestartsTest {
    private static final String REPLACED = "; a replacement starts, and all ranks begin again";

    @TempDir
    Path folder;

    private Run start(int ranks, Class<?> main, String... args) throws IOException {
        return Run.start(
                ranks,
                main,
                Stream.concat(Stream.of(Victims.folderOption(folder)), Stream.of(args))
                        .toArray(String[]::new));
    }

    private static List<String> deaths(Run run) {
        return run.err().lines().filter(line -> line.startsWith("mpjrun: ")).toList();
    }

    @Test
    void rankZeroAndThenAnotherAreReplacedAndTheRestStay() throws Exception {
        try (Run run = start(3, Victims.Counts.class)) {
            ProcessHandle stays = Victims.process(run, 1, 1);
            Victims.process(run, 2, 1);
            Victims.process(run, 0, 1).destroyForcibly();
            Victims.process(run, 1, 2);
            Victims.process(run, 2, 2).destroy();
            assertThat(Victims.process(run, 1, 3)).isEqualTo(stays);
            Victims.release(folder);

            assertThat(Victims.survives(run)).containsExactly("from step 0", "from step 5", "from step 5", "sum 135");
            assertThat(deaths(run))
                    .satisfiesExactly(
                            line -> assertThat(line).contains("rank 0 was killed by signal 9", REPLACED),
                            line -> assertThat(line).contains("rank 2 was killed by signal 15", REPLACED));
            assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
        }
    }

    /** A JVM that starts while the file "hold" exists does not join. */
    static final class MayBeHeld {
        public static void main(String[] args) throws InterruptedException {
            if (Files.exists(Victims.folder().resolve("hold"))) {
                System.out.println(
                        "the held one is process " + ProcessHandle.current().pid());
                Run.hang();
            }
            Thread main = Thread.currentThread();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> awaitEnd(main)));
            Victims.Counts.main(args);
        }

        /** So whatever a shutdown makes the main thread throw is reported before the JVM ends. */
        private static void awaitEnd(Thread main) {
            try {
                main.join();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** Kills rank 1 of a job of {@link MayBeHeld}, and returns its replacement, which does not join. Later ones do. */
    private ProcessHandle heldReplacement(Run run) throws Exception {
        ProcessHandle victim = Victims.process(run, 1, 1);
        Path hold = Files.createFile(folder.resolve("hold"));
        victim.destroyForcibly();
        String pid = run.awaitLines("the held one is process ", 1).get(0);
        Files.delete(hold);
        return ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    @Test
    @Tag("slow")
    void aReplacementThatDiesBeforeItJoinsIsReplaced() throws Exception {
        try (Run run = start(2, MayBeHeld.class)) {
            heldReplacement(run).destroyForcibly();
            Victims.release(folder);

            assertThat(Victims.survives(run)).containsExactly("from step 0", "from step 5", "sum 90");
            assertThat(deaths(run)).hasSize(2).allMatch(line -> line.contains("rank 1 was killed by signal 9"));
            assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @Tag("slow")
    @ValueSource(ints = {9, 15})
    void aRankThatIsSignalledWhileItWaitsForAReplacementIsReplacedToo(int signal) throws Exception {
        try (Run run = start(2, MayBeHeld.class, "-Dmpj.log.level=debug")) {
            ProcessHandle waiting = Victims.process(run, 0, 1);
            ProcessHandle held = heldReplacement(run);
            run.await("rank 0 to join again", () -> run.err().split("rank 0 has joined", -1).length == 3);
            assertThat(signal == 9 ? waiting.destroyForcibly() : waiting.destroy())
                    .isTrue();
            run.await("the verdict", () -> deaths(run).size() == 2);
            assertThat(deaths(run).get(1)).contains("rank 0 was killed by signal " + signal, REPLACED);
            held.destroyForcibly();
            Victims.release(folder);

            assertThat(Victims.survives(run)).containsExactly("from step 0", "from step 5", "sum 90");
            assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
        }
    }

    static final class AlwaysDies {
        public static void main(String[] args) {
            Resilient.run(Victims.checkpoints(Victims.folder()), (world, checkpoint) -> {
                if (world.rank() == 1) {
                    Runtime.getRuntime().halt(5);
                }
                world.barrier();
            });
        }
    }

    @Test
    @Tag("slow")
    void theSixthDeathWithNoNewCheckpointEndsTheJob() throws Exception {
        try (Run run = start(2, AlwaysDies.class)) {
            assertThat(run.exitCode()).isEqualTo(5);
            assertThat(run.err())
                    .isEqualTo(("mpjrun: rank 1 has crashed or halted with code 5" + REPLACED + "\n").repeat(5)
                            + "mpjrun: rank 1 exited with code 5\n"
                            + "the job has restarted 5 times with no new checkpoint, and gives up\n");
        }
    }

    private void killWhole(Run run) throws InterruptedException {
        Victims.process(run, 1, 1);
        List<ProcessHandle> ranks = run.noteProcesses();
        run.process.toHandle().destroyForcibly();
        ranks.forEach(ProcessHandle::destroyForcibly);
        run.awaitNoProcess(Run.PROMISE);
    }

    private void assertResumes() throws Exception {
        Victims.release(folder);
        try (Run run = start(2, Victims.Counts.class, "input")) {
            assertThat(run.exitCode()).as(run.err()).isZero();
            assertThat(run.out().lines()).contains("from step 5", "sum 90");
            assertThat(run.err()).startsWith("mpj: resuming from ").hasLineCount(1);
            assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
        }
    }

    @Test
    void theSameCommandResumesAJobThatWasKilledWhole() throws Exception {
        try (Run run = start(2, Victims.Counts.class, "input")) {
            killWhole(run);
        }
        assertResumes();
    }

    private void assertRefused(Class<?> main, String argument, String why) throws Exception {
        List<Path> before = checkpointFiles();
        try (Run run = start(2, main, argument)) {
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.err()).contains(why).containsOnlyOnce("mpjrun: ");
            assertThat(run.out()).isEmpty();
        }
        assertThat(checkpointFiles()).isNotEmpty().isEqualTo(before);
    }

    private List<Path> checkpointFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Victims.checkpoints(folder))) {
            return files.filter(file -> file.toString().contains("mpj-checkpoint-"))
                    .sorted()
                    .toList();
        }
    }

    @Test
    @Tag("slow")
    void aSecondLauncherAndOtherCommandsAreRefusedAndLeaveTheCheckpoint() throws Exception {
        try (Run run = start(2, Victims.Counts.class, "input")) {
            Victims.process(run, 0, 1);
            assertRefused(Victims.Counts.class, "input", "another job is using the directory");
            killWhole(run);
        }
        assertRefused(Victims.Counts.class, "other", "its arguments are [\"input\"], but this run's are [\"other\"]");
        assertRefused(MayBeHeld.class, "input", "its main class is " + Victims.Counts.class.getName());
        assertResumes();
    }
}
