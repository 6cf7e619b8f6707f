package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The class-data archive of {@code bin/mpjrun}, under the user's JVM options and choice of JDK. */
@DisabledOnOs(OS.WINDOWS)
class ClassArchiveIT {
    @TempDir
    Path folder;

    private Shell shell;
    private Path home;

    @BeforeEach
    void unpack() throws Exception {
        shell = new Shell(folder);
        home = folder.resolve("mpj-" + Shell.RELEASE);
        shell.quietly(
                "tar", "-xzf", Path.of("target", home.getFileName() + ".tar.gz").toAbsolutePath());
    }

    @Test
    @Tag("slow")
    void aCollectorInAVariableStopsNeitherTheLauncherNorTheStoring() throws Exception {
        for (String variable : new String[] {
            "JAVA_TOOL_OPTIONS=-XX:+UseParallelGC", "JDK_JAVA_OPTIONS=-XX:+UseSerialGC", "_JAVA_OPTIONS=-XX:+UseZGC"
        }) {
            Shell.Result result =
                    shell.run("env", variable, home.resolve("bin/mpjrun"), "-np", 1, "org.mpj.examples.Pi");

            assertThat(result.exitCode()).as(result.err()).isZero();
            assertThat(result.err().lines()).allMatch(line -> line.contains("Picked up"));
        }
        assertThat(home.resolve("cache"))
                .isDirectoryContaining(file ->
                        file.toString().endsWith(".jsa") && file.toFile().length() > 0);
    }

    @Test
    @Tag("slow")
    @EnabledForJreRange(minVersion = 24)
    void aRankWithAnAotCacheOfItsOwnGetsNoArchive() throws Exception {
        Shell.Result result =
                shell.run(home.resolve("bin/mpjrun"), "-np", 1, "-XX:AOTCache=none.aot", "org.mpj.examples.Pi");

        assertThat(result.exitCode()).as(result.err()).isZero();
    }

    /** The mock JDK writes its name into the archives that it dumps, and prints the one that it is given. */
    @Test
    void eachJdkBehindAShimGetsItsOwn() throws Exception {
        Path shim = Files.createDirectories(folder.resolve("shim/bin")).resolve("java");
        Files.writeString(shim, """
                #!/bin/sh
                for word do
                    case $word in
                        -Xinternalversion) echo "$CHOSEN" ;;
                        -XX:SharedArchiveFile=*) archive=${word#*=} ;;
                    esac
                done
                if [ "$1" = -Xshare:dump ]; then echo "$CHOSEN" >"$archive"; elif [ -n "$archive" ]; then cat "$archive"; fi
                """);
        shell.quietly("chmod", "+x", shim);

        for (String jdk : new String[] {"old", "new", "old"}) {
            assertThat(shell.quietly(
                            "env", "JAVA_HOME=" + folder.resolve("shim"), "CHOSEN=" + jdk, home.resolve("bin/mpjrun")))
                    .containsExactly(jdk);
        }
    }
}
