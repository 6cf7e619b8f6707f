package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;

/** Runs commands in a folder as a user would, each with a deadline. */
record Shell(Path folder) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String RELEASE = System.getProperty("release");

    /** Whether this build has made mpj-foreign. */
    static final boolean HAS_FOREIGN = Runtime.version().feature() >= 22;

    record Result(int exitCode, String out, String err) {}

    /** Checks that the command succeeds without a word on standard error, and returns its lines. */
    List<String> quietly(Object... command) throws Exception {
        Result result = run(command);
        assertThat(result.err()).isEmpty();
        assertThat(result.exitCode()).isZero();
        return result.out().lines().toList();
    }

    /** On Windows, it skips a test that runs one of the source tree's shell scripts. */
    Result run(Object... command) throws Exception {
        Path out = folder.resolve(".out");
        Path err = folder.resolve(".err");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(Object::toString).toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        if (command[0].toString().startsWith(ROOT.resolve("bin").toString())) {
            assumeFalse(OS.WINDOWS.isCurrentOs(), "the scripts in bin need a Unix shell");
            builder.environment().put("MPJ_NO_BUILD", "1");
        }
        Process process = builder.start();
        try {
            assertThat(process.waitFor(100, TimeUnit.SECONDS))
                    .as("%s ends in time", builder.command())
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** The source tree's launcher, on the jars that this build has made. */
    List<String> mpjrun(Object... args) throws Exception {
        return quietly(Stream.concat(Stream.of(ROOT.resolve("bin/mpjrun")), Stream.of(args))
                .toArray());
    }

    /** The files under a folder of the source tree whose names end so. */
    static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT.resolve(folder))) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}
