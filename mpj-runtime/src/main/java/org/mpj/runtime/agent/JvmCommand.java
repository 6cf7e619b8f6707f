package org.mpj.runtime.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.mpj.internal.profile.Profiler;
import org.mpj.runtime.instrument.ProfilingAgent;
import org.mpj.runtime.rank.RankMain;

/** The command lines of the JVMs that a job starts. */
public final class JvmCommand {
    /** The JVM's own messages would go to standard output. */
    public static final List<String> QUIET =
            List.of("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr");

    /** The part of the host's memory that the ranks' heaps may take together. */
    private static final double HEAP_PERCENT = 75;

    /** The JVM's own start of a heap, as a part of the host's memory. */
    private static final double USUAL_INITIAL_PERCENT = 100.0 / 64;

    /** How the options begin that size the heap or its generations. */
    private static final String[] HEAP_OPTIONS = {
        "-Xms",
        "-Xmx",
        "-Xmn",
        "-XX:New",
        "-XX:MaxNew",
        "-XX:Old",
        "-XX:MaxHeapSize",
        "-XX:MinHeapSize",
        "-XX:InitialHeap",
        "-XX:InitialRAM",
        "-XX:MaxRAM",
        "-XX:DefaultMaxRAM"
    };

    /**
     * The JDK's AES-GCM uses the processor's instructions only where C2 has compiled these callers. That would take 5,000 calls, during
     * which encrypted links carry some 30 MB/s. {@code bin/mpjava} has the same list.
     */
    private static final List<String> CIPHER_METHODS =
            List.of("GHASH::update", "CounterMode::crypt", "GaloisCounterMode::implGCMCrypt");

    private JvmCommand() {}

    /** The {@code java} of this JVM. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /**
     * A rank's command. The defaults come first: of two options that disagree, the JVM obeys the later.
     *
     * @param multiHost whether the job has other hosts
     */
    static List<String> of(
            Program program, UserOptions user, int ranksOnHost, int cores, boolean multiHost, TemporaryFiles files)
            throws IOException {
        List<String> arguments = new ArrayList<>(defaults(
                user,
                ranksOnHost,
                cores,
                Runtime.version().feature() < 25 ? MemoryLimit.read(Path.of("/proc")) : OptionalLong.empty()));
        if (multiHost) {
            arguments.add("-XX:CompileCommand=quiet");
            for (String method : CIPHER_METHODS) {
                arguments.add(
                        "-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider." + method + ",0.001");
                arguments.add("-XX:CompileCommand=dontinline,com.sun.crypto.provider." + method);
            }
        }
        if (Boolean.parseBoolean(user.property(Profiler.PROPERTY).orElse("false"))) {
            arguments.add("-javaagent:" + files.with(ProfilingAgent.jar()));
        }
        List<Path> classPath = new ArrayList<>();
        for (Path entry : program.classPath()) {
            classPath.add(entry.equals(Program.COMPILED) ? files.with(program.compiled()) : entry);
        }
        arguments.addAll(tail(program, classPath));
        if (ArgumentFile.isNeededFor(arguments)) {
            Path file =
                    files.with(ArgumentFile.content(arguments, Encoding.own().charset()));
            return List.of(java(), "@" + file);
        }
        arguments.add(0, java());
        return arguments;
    }

    /** @param memoryLimit in bytes, if the JVM would overlook it */
    static List<String> defaults(UserOptions user, int ranksOnHost, int cores, OptionalLong memoryLimit) {
        List<String> options = new ArrayList<>();
        if (!user.has("-XX:ActiveProcessorCount=")) {
            options.add("-XX:ActiveProcessorCount=" + Math.max(1, cores / ranksOnHost));
        }
        // The JVM itself ranks -Xmx above these two, wherever it is given.
        if (!user.has("-XX:MaxRAMPercentage=", "-XX:MaxRAMFraction=", "-XX:DefaultMaxRAMFraction=")) {
            options.add("-XX:MaxRAMPercentage=" + HEAP_PERCENT / ranksOnHost);
        }
        if (!user.has(HEAP_OPTIONS)) {
            // A rank makes little garbage, and touching a large young generation costs more than collecting.
            // The generation grows at the first full collection, unless the heap starts at its limit.
            options.add("-XX:NewSize=4m");
            options.add("-XX:InitialRAMPercentage=" + Math.min(USUAL_INITIAL_PERCENT, HEAP_PERCENT / ranksOnHost / 2));
        }
        if (memoryLimit.isPresent() && !user.has("-XX:MaxRAM=", "-XX:-UseContainerSupport")) {
            options.add("-XX:MaxRAM=" + memoryLimit.getAsLong());
        }
        // JVMs that start together race for each other's files in /tmp/hsperfdata, and warn.
        // A JVM that is killed leaves its file behind.
        if (!user.has("-XX:-PerfDisableSharedMem")) {
            options.add("-XX:+PerfDisableSharedMem");
        }
        if (!user.has("-Xlog", "-verbose", "-XX:-DisplayVMOutputToStderr", "-XX:+DisplayVMOutputToStdout")) {
            options.addAll(QUIET);
        }
        if (Runtime.version().feature() < 22) {
            // For the addresses of direct buffers.
            // Without them, a call copies its sending side in case the two sides overlap.
            options.add("--add-opens=java.base/java.nio=ALL-UNNAMED");
        }
        if (Runtime.version().feature() >= 24) {
            options.add("--enable-native-access=ALL-UNNAMED"); // Without it Netty takes slower paths.
        }
        return options;
    }

    /** The part of a rank's command that is the same on every host. */
    public static List<String> tail(Program program) {
        return tail(program, program.classPath());
    }

    private static List<String> tail(Program program, List<Path> classPath) {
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
