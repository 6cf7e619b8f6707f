package org.mpj.runtime;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.MainMethod;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.pmi.ForeignLauncher;

/**
 * What {@code mpjava} runs: a program in this JVM, with the logging that a rank has. Its arguments are the user's class
 * path, a class or {@code -jar} and a jar, and the program's arguments.
 */
public final class Mpjava {
    static final String LOGBACK_FILE = "logback.configurationFile";

    private static volatile boolean failed;

    private Mpjava() {}

    /** Runs the program, and throws what it throws. */
    public static void main(String[] args) throws Throwable {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ForeignLauncher.reportIfAbsent(System.getenv(), failed), "mpj-shutdown"));
        try {
            run(args);
        } catch (Throwable e) {
            failed = true;
            throw e;
        }
    }

    private static void run(String[] args) throws Throwable {
        boolean jar = args[1].equals("-jar");
        MainMethod main;
        try {
            refuseDamaged(args);
            main = MainMethod.find(
                    (jar ? EntryPoint.ofJar(Path.of(args[2])) : EntryPoint.ofClass(args[1])).mainClass(),
                    ClassLoader.getSystemClassLoader());
        } catch (LaunchException | CannotStartException e) {
            System.err.println("mpjava: " + e.getMessage());
            failed = true;
            System.exit(1);
            return;
        }
        if (RankClassPath.hasLoggingProvider(ClassPaths.parse(args[0]))) {
            // The program's provider comes first on the class path, and SLF4J would warn that there is a second.
            System.clearProperty("slf4j.provider");
            System.setProperty("slf4j.internal.verbosity", "error");
        } else {
            System.getProperties().putIfAbsent(LOGBACK_FILE, "org/mpj/runtime/mpjava-logback.xml");
        }
        main.invoke(Arrays.copyOfRange(args, jar ? 3 : 2, args.length));
    }

    private static void refuseDamaged(String[] args) throws LaunchException {
        Optional<String> damaged = Encoding.own().damaged(Stream.of(args));
        if (damaged.isPresent()) {
            throw new LaunchException(damaged.get());
        }
    }
}
