package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** When the scripts build a source tree that is used with two JDKs. The JDK and Maven are mocks. */
@DisabledOnOs(OS.WINDOWS)
class RebuildIT {
    private static final String BUILDING = "building MPJ";
    private static final String FOREIGN = "mpj-foreign.jar";

    @TempDir
    Path tree;

    @BeforeEach
    void makeTree() throws Exception {
        Shell shell = new Shell(tree);
        shell.quietly("cp", "-R", Shell.ROOT.resolve("bin"), tree);
        shell.quietly("mkdir", "-p", "mock/bin", "mpj-core/src/main", "mpj-compat/api/src/main");
        shell.quietly("touch", "pom.xml", "mpj-core/pom.xml");
        Files.writeString(tree.resolve("mock/bin/java"), """
                #!/bin/sh
                if [ "$1" = -Xinternalversion ]; then echo "OpenJDK 64-Bit Server VM ($JAVA.0.1+8) for $SYSTEM-amd64"; else echo "$@"; fi
                """);
        Files.writeString(tree.resolve("mock/bin/mvn"), """
                #!/bin/sh
                mkdir -p mpj-runtime/target/lib mpj-examples/target mpj-foreign/target
                touch mpj-examples/target/mpj-examples.jar
                [ "$MAVENS_JAVA" -lt 22 ] || touch mpj-foreign/target/mpj-foreign.jar
                """);
        shell.quietly("chmod", "+x", "mock/bin/java", "mock/bin/mvn");
    }

    @Test
    void aNewerJdkAddsTheModuleOnceAndAnOlderOneLeavesItOut() throws Exception {
        assertThat(launch(17, 17)).contains(BUILDING).doesNotContain(FOREIGN);
        assertThat(launch(25, 25)).contains(BUILDING, FOREIGN);
        assertThat(launch(22, 22)).contains(FOREIGN).doesNotContain(BUILDING);
        assertThat(launch(21, 21)).doesNotContain(BUILDING, FOREIGN);
    }

    @Test
    void aModuleThatIsOlderThanTheSourceIsBuiltAgainByANewerJdkOnly() throws Exception {
        launch(25, 25);
        Files.setLastModifiedTime(tree.resolve("mpj-foreign/target").resolve(FOREIGN), FileTime.fromMillis(0));

        assertThat(launch(17, 17)).doesNotContain(BUILDING);
        assertThat(launch(25, 25)).contains(BUILDING, FOREIGN);
    }

    @Test
    void aMavenWithAnOlderJdkIsAskedOnce() throws Exception {
        assertThat(launch(25, 17))
                .contains(BUILDING, "Maven left out mpj-foreign")
                .doesNotContain(FOREIGN);
        assertThat(launch(25, 17)).doesNotContain(BUILDING, FOREIGN);
    }

    @Test
    void nativeAccessIsEnabledFromJava24On() throws Exception {
        assertThat(launch(23, 23)).doesNotContain("--enable-native-access");
        assertThat(launch(24, 24)).contains("--enable-native-access=ALL-UNNAMED");
    }

    @Test
    void aJvmForWindowsIsSentToTheScriptsForIt() throws Exception {
        Shell.Result result = run("windows", 17, 17);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("run bin/mpjava.cmd").doesNotContain(BUILDING);
    }

    /** Returns what the script says, and the arguments that it gives the JVM. */
    private String launch(int java, int mavensJava) throws Exception {
        Shell.Result result = run("linux", java, mavensJava);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.err() + result.out();
    }

    private Shell.Result run(String system, int java, int mavensJava) throws Exception {
        return new Shell(tree)
                .run(
                        "env",
                        "SYSTEM=" + system,
                        "JAVA=" + java,
                        "MAVENS_JAVA=" + mavensJava,
                        "JAVA_HOME=" + tree.resolve("mock"),
                        "PATH=" + tree.resolve("mock/bin") + ":" + System.getenv("PATH"),
                        "MPJ_NO_BUILD=",
                        "bin/mpjava",
                        "Main");
    }
}
