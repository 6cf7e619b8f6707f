package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Communicator;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.runtime.control.Daemons;

/** Jobs that survive the loss of host b's agent. The cluster tests lose real hosts. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class LostHostsTest {
    @TempDir
    Path folder;

    private ProcessBuilder command(Class<?> main) throws Exception {
        return new FakeSsh(folder)
                .command(FakeSsh.LOG_IN, "-H", "localhost,b", Victims.folderOption(folder), main.getName());
    }

    static final class Spawns {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.job().parent().isPresent()) {
                    world.job().parent().orElseThrow().merge(true).barrier();
                    return;
                }
                world.job().tolerateFailures();
                Victims.announce(world);
                Communicator merged = Victims.awaitDeathAndShrink(world)
                        .spawn(Launch.of(Spawns.class), 0)
                        .merge(false);
                merged.barrier();
                System.out.println("size " + merged.size());
            });
        }
    }

    @Test
    void aSpawnAvoidsTheLostHost() throws Exception {
        try (Run run = Run.start(command(Spawns.class))) {
            Victims.process(run, 1, 1).parent().orElseThrow().destroyForcibly();

            assertThat(Victims.survives(run)).containsExactly("size 2");
            assertThat(new FakeSsh(folder).logins()).containsExactly("b");
        }
    }

    /** Rank 1 prints until its output is stuck, and then dies. */
    static final class DiesWithOutput {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.job().tolerateFailures();
                if (world.rank() == 0) {
                    Victims.awaitDeathAndShrink(world);
                    Victims.awaitRelease();
                    return;
                }
                long agent = ProcessHandle.current().parent().orElseThrow().pid();
                Files.writeString(Victims.folder().resolve("agent"), Long.toString(agent));
                AtomicLong lines = new AtomicLong();
                Daemons.start("flood", () -> {
                    while (true) {
                        System.out.println("x".repeat(10_000));
                        lines.incrementAndGet();
                    }
                });
                for (long before = 0; before == 0 || before < lines.get(); Thread.sleep(300)) {
                    before = lines.get();
                }
                Runtime.getRuntime().halt(5);
            });
        }
    }

    @Test
    void aDeadRanksOutputMayBeLostWithItsHost() throws Exception {
        try (Run run = new Run(command(DiesWithOutput.class))) {
            run.await("the death", () -> run.err().contains("the other ranks go on"));
            run.noteProcesses();
            ProcessHandle agent = ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("agent"))))
                    .orElseThrow();
            agent.destroyForcibly();
            run.await("the agent's end", () -> !agent.isAlive());
            Victims.release(folder);
            run.process.getInputStream().transferTo(OutputStream.nullOutputStream());

            assertThat(run.exitCode()).as(run.err()).isZero();
        }
    }
}
