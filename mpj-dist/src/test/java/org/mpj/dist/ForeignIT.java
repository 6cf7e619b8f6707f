package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** mpj-foreign as it is shipped: a program finds it with no option, and an older JDK does not trip over it. */
@DisabledOnOs(OS.WINDOWS)
class ForeignIT {
    @TempDir
    Path folder;

    private Shell shell;
    private Path home;

    @BeforeEach
    void unpack() throws Exception {
        assumeTrue(Shell.HAS_FOREIGN);
        shell = new Shell(folder);
        home = folder.resolve("mpj-" + Shell.RELEASE);
        shell.quietly(
                "tar", "-xzf", Path.of("target", home.getFileName() + ".tar.gz").toAbsolutePath());
        Files.writeString(folder.resolve("Sum.java"), """
                import java.lang.foreign.*;
                import org.mpj.*;
                import org.mpj.foreign.Segments;
                class Sum {
                    public static void main(String[] args) {
                        Mpj.run(world -> {
                            try (Arena arena = args.length == 0 ? Arena.ofShared() : Arena.ofConfined()) {
                                MemorySegment value = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, 1.5);
                                world.allreduce(Segments.buf(value, Datatype.DOUBLE), Op.SUM);
                                System.out.println(value.get(ValueLayout.JAVA_DOUBLE, 0));
                            }
                        });
                    }
                }
                """);
    }

    @Test
    void theSourceTreeHasIt() throws Exception {
        assertThat(shell.mpjrun("-np", 2, "--interface", "127.0.0.0/8", "Sum.java"))
                .containsExactly("3.0", "3.0");
    }

    @Test
    void theArchiveHasIt() throws Exception {
        assertThat(shell.quietly(home.resolve("bin/mpjava"), "Sum.java")).containsExactly("1.5");
    }

    @Test
    void itWorksAsAModule() throws Exception {
        String modules = home.resolve("lib") + ":" + home.resolve("lib/java22");
        assertThat(shell.quietly(Shell.JAVA, "-p", modules, "--add-modules", "ALL-MODULE-PATH", "Sum.java"))
                .containsExactly("1.5");
    }

    @Test
    void aConfinedArenaEndsTheJobWithAdvice() throws Exception {
        Shell.Result result = shell.run(
                Shell.ROOT.resolve("bin/mpjrun"), "-np", 2, "--interface", "127.0.0.0/8", "Sum.java", "confined");

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("confined arena", "Arena.ofShared()", "Sum.java:9");
    }

    /** The property names the home of another JDK, which matters if that is older than 22. */
    @Test
    @EnabledIfSystemProperty(named = "other.jdk", matches = ".+")
    void theArchiveServesAnotherJdk() throws Exception {
        Path jdk = Path.of(System.getProperty("other.jdk"));
        Files.writeString(folder.resolve("Hello.java"), """
                class Hello {
                    public static void main(String[] args) {
                        org.mpj.Mpj.run(world -> System.out.println(world.size()));
                    }
                }
                """);

        String classPath = mpjrunOn(jdk, "--print-classpath").get(0);
        shell.quietly(jdk.resolve("bin/javac"), "-Xlint:all", "-Werror", "-cp", classPath, "Hello.java");
        assertThat(mpjrunOn(jdk, "-np", 2, "--interface", "127.0.0.0/8", "-cp", ".", "Hello"))
                .containsExactly("2", "2");
        assertThat(shell.quietly(
                        jdk.resolve("bin/java"),
                        "-p",
                        home.resolve("lib"),
                        "--add-modules",
                        "ALL-MODULE-PATH",
                        "-cp",
                        ".",
                        "Hello"))
                .containsExactly("1");
    }

    private List<String> mpjrunOn(Path jdk, Object... args) throws Exception {
        Stream<Object> launcher = Stream.of("env", "MPJ_NO_BUILD=1", "JAVA_HOME=" + jdk, home.resolve("bin/mpjrun"));
        return shell.quietly(Stream.concat(launcher, Stream.of(args)).toArray());
    }
}
