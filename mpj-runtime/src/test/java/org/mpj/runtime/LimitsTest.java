package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.MpjException;

/** The system's limits on open files and on the length of a command. */
@EnabledOnOs(OS.LINUX)
class LimitsTest {
    private static final int JARS = 400;

    @TempDir
    Path folder;

    static final class AllToAll {
        public static void main(String[] args) {
            Mpj.run(world -> world.alltoall(Buf.of(new int[world.size()]), Buf.of(new int[world.size()])));
        }
    }

    @Test
    void tooFewOpenFilesAreReportedOnceWithTheNumberNeeded() throws Exception {
        assertThat(needed(Run.finish(limited(100, Run.command(30, AllToAll.class))), "the launcher"))
                .isGreaterThan(100);
    }

    @Test
    @Tag("slow")
    void thatNumberIsEnough() throws Exception {
        String[] options = {"--transport=tcp", "--interface=127.0.0.0/8"};
        int needed = needed(Run.finish(limited(64, Run.command(10, AllToAll.class, options))), "the launcher");

        assertThat(Run.finish(limited(needed, Run.command(10, AllToAll.class, options)))
                        .succeeds())
                .isEmpty();
    }

    @Test
    @Tag("slow")
    void anotherHostReportsItsOwnLimit() throws Exception {
        ProcessBuilder command =
                new FakeSsh(folder).command("ulimit -n 64\n" + FakeSsh.LOG_IN, "-H", "b:20", AllToAll.class.getName());

        assertThat(needed(Run.finish(command), "host b")).isGreaterThan(64);
    }

    @Test
    @Tag("slow")
    void theLauncherCountsItsRemoteShells() throws Exception {
        String hosts = IntStream.range(0, 30).mapToObj(i -> "h" + i).collect(Collectors.joining(","));
        FakeSsh ssh = new FakeSsh(folder);

        Run run = Run.finish(limited(100, ssh.command(FakeSsh.LOG_IN, "-H", hosts, "Main")));

        assertThat(needed(run, "the launcher")).isGreaterThan(100);
        assertThat(ssh.logins()).isEmpty();
    }

    static final class SpawnsTooMany {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try {
                    world.spawn(Launch.of(AllToAll.class).ranks(30), 0);
                } catch (MpjException e) {
                    System.out.println(e.getMessage());
                }
            });
        }
    }

    @Test
    @Tag("slow")
    void aSpawnBeyondTheLimitFailsAlone() throws Exception {
        assertThat(Run.finish(limited(100, Run.command(1, SpawnsTooMany.class))).succeeds())
                .singleElement()
                .asString()
                .contains("open files for 31 ranks");
    }

    /** Prints whether it has the last jar. With an argument, it spawns itself on that host. */
    static final class FindsTheLastJar {
        public static void main(String[] args) {
            Mpj.run(world -> {
                System.out.println(ClassLoader.getSystemResource("entry-" + (JARS - 1)) != null);
                if (args.length > 0) {
                    world.spawn(Launch.of(FindsTheLastJar.class).hosts(args), 0);
                }
            });
        }
    }

    @Test
    void aClassPathMayBeLongerThanACommandsWord() throws Exception {
        String classPath = Run.TEST_CLASSES + File.pathSeparator + manyJars();

        assertThat(Run.finish(Run.command("-np", "1", "-cp", classPath, FindsTheLastJar.class.getName()))
                        .succeeds())
                .containsExactly("true");
    }

    @Test
    @Tag("slow")
    void soMayTheLaunchersOwnOnOtherHostsAndInSpawns() throws Exception {
        ProcessBuilder command =
                new FakeSsh(folder).command(FakeSsh.LOG_IN, "-H", "a", FindsTheLastJar.class.getName(), "b");
        int own = command.command().indexOf("-cp") + 1;
        command.command().set(own, command.command().get(own) + File.pathSeparator + manyJars());

        assertThat(Run.finish(command).succeeds()).containsExactly("true", "true");
    }

    /** A wildcard that stands for more than 128 KiB, in a folder whose name needs quoting in an argument file. */
    private String manyJars() throws IOException {
        Path lib = Files.createDirectory(folder.resolve("a \"b\" \\n #'\n" + "c".repeat(150)));
        for (int i = 0; i < JARS; i++) {
            try (JarOutputStream jar =
                    new JarOutputStream(Files.newOutputStream(lib.resolve("d".repeat(200) + i + ".jar")))) {
                jar.putNextEntry(new JarEntry("entry-" + i));
            }
        }
        return lib + "/*";
    }

    private static ProcessBuilder limited(int files, ProcessBuilder command) {
        return Script.around("ulimit -n " + files + "; exec \"$@\"", command);
    }

    private static int needed(Run run, String who) throws InterruptedException {
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).startsWith("mpjrun: " + who + " needs ").hasLineCount(1);
        Matcher number = Pattern.compile("ulimit -n to at least (\\d+)").matcher(run.err());
        assertThat(number.find()).as(run.err()).isTrue();
        return Integer.parseInt(number.group(1));
    }
}
