package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Codec;
import org.mpj.Mpj;
import org.mpj.resilience.TaskPool;
import org.mpj.runtime.launch.ShellWords;

/** What a task pool needs from the launcher. */
@EnabledOnOs(OS.LINUX)
class PoolTest {
    @TempDir
    Path folder;

    @Test
    void aKilledWorkersTaskRunsElsewhere() throws Exception {
        try (Run run = Run.start(3, Victims.Squares.class, Victims.folderOption(folder))) {
            Victims.process(run, 2, 1).destroyForcibly();
            Victims.release(folder);

            assertThat(Victims.survives(run)).containsExactly(Victims.Squares.SUM);
            assertThat(run.err())
                    .startsWith("mpjrun: rank 2 was killed by signal 9")
                    .hasLineCount(1);
        }
    }

    @Test
    @Tag("slow")
    void theDeathOfRankZeroEndsTheJobAndSaysWhy() throws Exception {
        try (Run run = Run.start(2, Victims.Squares.class, Victims.folderOption(folder))) {
            Victims.process(run, 0, 1).destroyForcibly();

            assertThat(run.exitCodeWithin(Run.PROMISE)).isEqualTo(137);
            assertThat(run.err())
                    .startsWith("mpjrun: rank 0 was killed by signal 9")
                    .endsWith("\nthe job cannot go on without rank 0, which is rank 0 of a task pool\n")
                    .hasLineCount(2);
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    static final class ShowsProgress {
        public static void main(String[] args) {
            Mpj.run(world -> TaskPool.of(world, Codec.of(Integer.class), Codec.of(Integer.class))
                    .showProgress()
                    .map(List.of(1, 2, 3), task -> task));
        }
    }

    @Test
    @Tag("slow")
    void progressRewritesItsLineOnlyOnATerminal() throws Exception {
        String last = "tasks: 3 of 3 \\(100%\\), [^\r\n]*";
        String command = ShellWords.quote(Run.command(2, ShowsProgress.class).command());

        assertThat(Run.finish(2, ShowsProgress.class).err()).matches("(tasks: [^\r\n]*\n)*" + last + "\n");
        assertThat(Run.finish(new ProcessBuilder("script", "--quiet", "--command", command, "/dev/null"))
                        .out())
                .matches("(\rtasks: [^\r\n]*)*\r" + last + "\r\n");
    }
}
