package org.mpj.runtime.agent;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mpj.runtime.rank.RankMain;

/** The command lines of the JVMs that a job starts. */
public final class JvmCommand {
    /** The JVM's own messages would go to standard output. */
    public static final List<String> QUIET =
            List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr");

    /** The part of the host's memory that the ranks' heaps may take together. */
    private static final double HEAP_PERCENT = 75;

    private JvmCommand() {}

    /** The {@code java} of this JVM. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** A rank's command. The defaults come first: of two options that disagree, the JVM obeys the later. */
    static List<String> of(Program program, List<Path> classPath, int ranksOnHost, int cores) {
        List<String> command = new ArrayList<>(List.of(java()));
        command.add("-XX:ActiveProcessorCount=" + Math.max(1, cores / ranksOnHost));
        command.add("-XX:MaxRAMPercentage=" + HEAP_PERCENT / ranksOnHost);
        // JVMs that start together race for each other's files in /tmp/hsperfdata, and warn. A killed one leaves its
        // own.
        command.add("-XX:+PerfDisableSharedMem");
        command.addAll(QUIET);
        command.addAll(CompilerHints.options());
        if (Runtime.version().feature() >= 24) {
            // Without these Netty warns, or takes slower paths.
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        command.addAll(tail(program, classPath));
        return command;
    }

    /** The part of a rank's command that is the same on every host. */
    public static List<String> tail(Program program, List<Path> classPath) {
        List<String> words = new ArrayList<>(program.jvmOptions());
        words.addAll(List.of("-cp", join(classPath), RankMain.class.getName(), program.mainClass()));
        words.addAll(program.arguments());
        return words;
    }

    /** A class path as {@code java} takes it. */
    public static String join(List<Path> entries) {
        return String.join(
                File.pathSeparator, entries.stream().map(Path::toString).toList());
    }
}
