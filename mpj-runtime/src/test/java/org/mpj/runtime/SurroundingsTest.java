package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.runtime.launch.ShellWords;

/** The launcher among the user's variables, temporary files and terminal. */
@EnabledOnOs(OS.LINUX)
class SurroundingsTest {
    private static final String OPTIONS =
            "-XX:+UseParallelGC -XX:ActiveProcessorCount=37 -XX:MaxRAM=1g -XX:MaxRAMPercentage=25";

    /** What {@link Jvm} prints under {@link #OPTIONS}. */
    private static final String OBEYED = "PS MarkSweep 37 true";

    @TempDir
    Path folder;

    /** With an argument, it spawns itself with those options in a variable. */
    static final class Jvm {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (args.length > 0) {
                    world.spawn(Launch.of(Jvm.class).environment("JDK_JAVA_OPTIONS", args[0]), 0);
                    return;
                }
                Runtime jvm = Runtime.getRuntime();
                System.out.println(
                        ManagementFactory.getGarbageCollectorMXBeans().get(0).getName() + " "
                                + jvm.availableProcessors() + " " + (jvm.maxMemory() <= 256 << 20));
            });
        }
    }

    @Test
    void theOptionsInAHostsVariableWinInItsAgentAndItsRanks() throws Exception {
        String login = "JAVA_TOOL_OPTIONS='" + OPTIONS + "' exec /bin/sh -c \"$2\"";

        assertObeyed(new FakeSsh(folder).command(login, "-H", "b", Jvm.class.getName()));
    }

    @Test
    @Tag("slow")
    void soDoThoseInAFileThatAVariableOfTheRanksNames() throws Exception {
        Files.writeString(folder.resolve("my options"), OPTIONS);

        assertObeyed(Run.command(1, Jvm.class, "--wdir=" + folder, "-xJDK_JAVA_OPTIONS='@my options'"));
    }

    @Test
    @Tag("slow")
    void soDoThoseOfASpawn() throws Exception {
        assertObeyed(Run.command(1, Jvm.class, " " + OPTIONS));
    }

    private static void assertObeyed(ProcessBuilder command) throws Exception {
        Run run = Run.finish(command);
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().lines()).containsExactly(OBEYED);
    }

    static final class CpusPerTask {
        public static void main(String[] args) {
            System.out.println(System.getenv("SLURM_CPUS_PER_TASK"));
        }
    }

    @Test
    void srunDoesNotSeeTheVariablesThatItWouldTakeForOptions() throws Exception {
        Path srun = Files.writeString(folder.resolve("srun"), """
                #!/bin/sh
                env >"$0.env"
                while [ "${1#--}" != "$1" ]; do shift; done
                exec "$@"
                """);
        assertThat(srun.toFile().setExecutable(true)).isTrue();
        List<String> withheld = List.of(
                "SRUN_INPUT", "SRUN_OUTPUT", "SRUN_ERROR", "SLURM_CPUS_PER_TASK", "SLURM_CPUS_PER_TASK_HET_GROUP_0");
        ProcessBuilder command = Run.command(1, CpusPerTask.class);
        Map<String, String> environment = command.environment();
        environment.put("PATH", folder + ":" + environment.get("PATH"));
        environment.putAll(Map.of("SLURM_JOB_ID", "7", "SLURM_JOB_NODELIST", "a", "SLURM_TASKS_PER_NODE", "1"));
        withheld.forEach(name -> environment.put(name, "4"));

        assertThat(Run.finish(command).succeeds()).containsExactly("4");
        assertThat(Files.readAllLines(folder.resolve("srun.env")))
                .map(line -> line.split("=", 2)[0])
                .contains("SLURM_JOB_ID")
                .doesNotContainAnyElementsOf(withheld);
    }

    @Test
    void aKilledLauncherLeavesNoCompiledJar() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Path source = Files.writeString(folder.resolve("Rests.java"), """
                class Rests {
                    public static void main(String[] args) throws Exception {
                        System.out.println("bytes " + Rests.class.getResourceAsStream("Rests.class").readAllBytes().length);
                        Thread.sleep(120_000);
                    }
                }
                """);
        ProcessBuilder command = Run.command("-np", "1", source.toString());
        command.command().add(1, "-Djava.io.tmpdir=" + temporary);
        try (Run run = Run.start(command)) {
            assertThat(Integer.parseInt(run.awaitLines("bytes ", 1).get(0))).isPositive();
            run.noteProcesses();

            run.process.destroyForcibly();

            run.awaitNoProcess(Run.PROMISE);
            assertThat(temporary).isEmptyDirectory();
        }
    }

    static final class Done {
        public static void main(String[] args) {
            System.out.println("done");
        }
    }

    /** {@code script} gives the shell a terminal. A job that is stopped would make {@code wait} return 149. */
    @Test
    @Tag("slow")
    void aJobInTheBackgroundLeavesTheTerminalAlone() throws Exception {
        String launcher = ShellWords.quote(new FakeSsh(folder)
                .command(FakeSsh.LOG_IN, "-H", "b", Done.class.getName())
                .command());
        Path job = Files.writeString(folder.resolve("job"), "set -m\n" + launcher + " &\nwait $!\necho code $?\n");

        Run run = Run.finish(
                new ProcessBuilder("script", "-qc", ShellWords.quote(List.of("bash", job.toString())), "/dev/null"));

        assertThat(run.out().lines()).contains("done", "code 0");
    }
}
