package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the executable jar of {@code src/it/boot}. Its own Logback configuration puts "boot: " before each line. */
class SpringBootIT {
    private static final Path JAR = Path.of("target/it/boot/target/boot.jar").toAbsolutePath();

    @TempDir
    Path folder;

    @Test
    void mpjrunRunsTheJarAsOneWorldWithItsOwnLogging() throws Exception {
        assertThat(new Shell(folder).mpjrun("-np", 2, "-jar", JAR)).containsExactly("boot: 2 ranks", "boot: 2 ranks");
    }

    @Test
    void debugLinesDoNotStopItFromStarting() throws Exception {
        Shell.Result result =
                new Shell(folder).run(Shell.ROOT.resolve("bin/mpjrun"), "-np", 1, "-Dmpj.log.level=debug", "-jar", JAR);

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.out() + result.err()).contains(": 1 ranks");
    }

    @Test
    void aLaunchFromNestedJarsNamesTheRecipeThatWorks() throws Exception {
        Shell shell = new Shell(folder);
        Shell.Result nested = shell.run(Shell.JAVA, "-jar", JAR, "launch");
        assertThat(nested.exitCode()).isEqualTo(1);
        assertThat(nested.err())
                .contains("java -Djarmode=tools -jar app.jar extract")
                .hasLineCount(1);

        shell.quietly(Shell.JAVA, "-Djarmode=tools", "-jar", JAR, "extract");
        assertThat(shell.quietly(Shell.JAVA, "-jar", "boot/boot.jar", "launch"))
                .containsExactly("boot: 2 ranks", "boot: 2 ranks");
    }
}
