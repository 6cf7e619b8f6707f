package org.mpj.runtime.launch;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mpj.runtime.rank.RankMain;

/** The command line of a rank. It uses the agent's own JDK. */
final class JvmCommand {
    /** The part of the host's memory that the ranks' heaps may take together. */
    private static final double HEAP_PERCENT = 75;

    private JvmCommand() {}

    /** The defaults come first: of two options that disagree, the JVM obeys the later. */
    static List<String> of(Program program, int ranksOnHost, int cores) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:ActiveProcessorCount=" + Math.max(1, cores / ranksOnHost));
        command.add("-XX:MaxRAMPercentage=" + HEAP_PERCENT / ranksOnHost);
        // JVMs that start together race for each other's files in /tmp/hsperfdata, and warn. A killed one leaves its
        // own.
        command.add("-XX:+PerfDisableSharedMem");
        // The JVM's own messages would go to standard output.
        command.addAll(List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"));
        if (Runtime.version().feature() >= 24) {
            // Without these Netty warns, or takes slower paths.
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        command.addAll(program.jvmOptions());
        command.add("-cp");
        command.add(String.join(
                File.pathSeparator,
                program.classPath().stream().map(Path::toString).toList()));
        command.add(RankMain.class.getName());
        command.add(program.mainClass());
        command.addAll(program.arguments());
        return command;
    }
}
