package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Reads the log of the builds in {@code src/it/outside/invoker.properties}, which start jobs with {@code exec:java}. */
class MavenIT {
    private static List<String> builds;

    @BeforeAll
    static void readLog() throws Exception {
        String log = Files.readString(Path.of("target/it/outside/build.log"));
        builds = Stream.of(log.split("Scanning for projects")).skip(1).toList();
    }

    @Test
    void mpjrunALaunchAndASpawnRunInOneBuild() {
        assertThat(builds.get(0))
                .containsSubsequence(
                        "(mpjrun)", "\n300000", "(launch)", "\n600000", "(spawn)", "\n100000", "BUILD SUCCESS");
    }

    @Test
    void aJobThatFailsFailsTheBuild() {
        assertThat(builds.get(1))
                .containsSubsequence("mpjrun: ", "cannot find the class Absent", "BUILD FAILURE", "exit code 1");
    }

    @Test
    void aSpawnedRankThatFailsFailsTheBuild() {
        assertThat(builds.get(2)).containsSubsequence("exited with code 7", "BUILD FAILURE");
    }

    /** These are the words of the plugin's warnings. */
    @Test
    void noThreadLingers() {
        assertThat(builds)
                .hasSize(3)
                .noneMatch(log -> log.contains("will linger") || log.contains("destroy threadgroup"));
    }
}
