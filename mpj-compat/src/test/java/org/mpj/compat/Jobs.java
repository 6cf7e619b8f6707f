package org.mpj.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mpj.runtime.Mpjrun;

/** Runs a test's program in real JVMs, since each API has one world for a JVM. */
final class Jobs {
    private Jobs() {}

    /** Returns the exit code, and then the output. The job has a deadline. */
    static String run(Path folder, String... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Mpjrun.class.getName(),
                "--timeout",
                "60",
                "--interface",
                "127.0.0.0/8",
                "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(args));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.waitFor() + output.replace(System.lineSeparator(), "\n");
    }

    static String run(String api, int ranks, Class<?> main) throws IOException, InterruptedException {
        return run(Path.of("."), "--api", api, "-np", "" + ranks, main.getName());
    }
}
