package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Launch;
import org.mpj.Mpj;

/** A thread of the launcher or of an agent throws, as it may if MPJ's jars are replaced during a job. */
class ThreadFailureTest {
    private static final String NEEDED_TO_START = "org/mpj/runtime/agent/RankProcess";
    private static final String NEEDED_TO_STOP = "org/mpj/runtime/agent/Termination";
    private static final String NEEDED_TO_CLEAN_UP = "org/mpj/shm/ShmDirectory";

    @TempDir
    Path folder;

    static final class Exits {
        public static void main(String[] args) {
            System.exit(3);
        }
    }

    static final class Spawns {
        public static void main(String[] args) {
            Mpj.run(world -> world.spawn(Launch.of(Exits.class), 0));
        }
    }

    @Test
    void whileTheLauncherStartsRanks() throws Exception {
        Run run = finishWithDamaged(NEEDED_TO_START, Run.command(1, Exits.class));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("mpjrun: the launcher failed in thread", "java.lang.ClassFormatError");
    }

    @Test
    void whileTheLauncherStopsRanks() throws Exception {
        Run run = finishWithDamaged(NEEDED_TO_STOP, Run.command(1, Exits.class));

        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(run.err()).contains("java.lang.ClassFormatError", "mpjrun: rank 0");
    }

    @Test
    void whileAProgramSpawnsWithoutMpjrun() throws Exception {
        Run run = finishWithDamaged(NEEDED_TO_START, Run.java(Spawns.class));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("mpj: the launcher failed in thread", "java.lang.ClassFormatError");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void whileAnAgentStartsRanks() throws Exception {
        Run run = finishWithDamagedOnHost(NEEDED_TO_START, "");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("lost host b", "the agent failed in thread", "java.lang.ClassFormatError");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void whileAnAgentStopsRanks() throws Exception {
        Path errors = folder.resolve("errors");

        Run run = finishWithDamagedOnHost(NEEDED_TO_CLEAN_UP, "2>'" + errors + "'");

        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(errors).content().contains("the agent failed in thread");
    }

    private Run finishWithDamaged(String className, ProcessBuilder java) throws Exception {
        java.command().add(1, damage(className));
        return Run.finish(java);
    }

    private Run finishWithDamagedOnHost(String className, String redirection) throws Exception {
        String logIn = redirection + " JAVA_TOOL_OPTIONS='" + damage(className) + "' exec /bin/sh -c \"$2\"";
        return Run.finish(new FakeSsh(folder).command(logIn, "-H", "b", Exits.class.getName()));
    }

    /** Returns a JVM option that puts an empty file in place of a class. */
    private String damage(String className) throws IOException {
        Path file = folder.resolve(className + ".class");
        Files.createDirectories(file.getParent());
        Files.createFile(file);
        return "-Xbootclasspath/a:" + folder;
    }
}
