package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Launch;
import org.mpj.Mpj;

/** How a plain JVM ends when a rank that it has spawned outlives its job. */
class EmbeddedLauncherTest {
    @TempDir
    Path folder;

    /** The arguments are a file, how the parent ends, and how the child does once that file exists. */
    static final class Outlived {
        public static void main(String[] args) throws Exception {
            Mpj.run(world -> world.spawn(Launch.of(Child.class).args(args), 0).close());
            if (args[1].equals("exit")) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("parent is done")));
                System.exit(0);
            }
            System.out.println("parent is done");
        }
    }

    static final class Child {
        public static void main(String[] args) throws Exception {
            Mpj.run(world -> world.job().parent().orElseThrow().close());
            while (!Files.exists(Path.of(args[0]))) {
                Thread.sleep(10);
            }
            System.out.println("child is done");
            if (args[2].equals("throw")) {
                throw new IllegalStateException("boom");
            }
            System.exit(Integer.parseInt(args[2]));
        }
    }

    @Test
    void aChildThatThrowsAfterItsParentHasLeftFailsTheParent() throws Exception {
        assertThat(endChild("return", "throw", 1).err()).startsWith("mpj: rank 0 of spawned world 1 threw");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"return, 7", "exit, 7", "exit, 0"})
    void theChildFinishesAndItsCodeIsTheParents(String parent, int code) throws Exception {
        assertThat(endChild(parent, "" + code, code).out()).contains("child is done");
    }

    private Run endChild(String parent, String child, int expected) throws Exception {
        Path go = folder.resolve("go");
        try (Run run = Run.start(Run.java(Outlived.class, go.toString(), parent, child))) {
            run.awaitLines("parent is done", 1);
            Files.createFile(go);
            assertThat(run.exitCode()).as(run.err()).isEqualTo(expected);
            return run;
        }
    }

    @Test
    @Tag("slow")
    @EnabledOnOs(OS.LINUX)
    void aSignalEndsAParentWhoseExitWaitsForItsChild() throws Exception {
        try (Run run =
                Run.start(Run.java(Outlived.class, folder.resolve("never").toString(), "exit", "0"))) {
            run.awaitLines("parent is done", 1);
            run.noteProcesses();
            run.process.toHandle().destroy();

            assertThat(run.exitCode()).isEqualTo(143);
            run.awaitNoProcess(Run.PROMISE);
        }
    }
}
