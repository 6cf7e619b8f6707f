package org.mpj.runtime;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.mpj.internal.job.CannotStartException;
import org.mpj.internal.job.MainMethod;
import org.mpj.internal.job.Memberships;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.pmi.ForeignLauncher;

/**
 * What {@code mpjava} runs: a program in this JVM. Its arguments are a class or {@code -jar} and a jar, and the program's
 * arguments.
 */
public final class Mpjava {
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
        boolean jar = args[0].equals("-jar");
        MainMethod main;
        try {
            refuseDamaged(args);
            main = MainMethod.find(
                    (jar ? EntryPoint.ofJar(Path.of(args[1])) : EntryPoint.ofClass(args[0])).mainClass(),
                    ClassLoader.getSystemClassLoader());
        } catch (LaunchException | CannotStartException e) {
            System.err.println("mpjava: " + e.getMessage());
            failed = true;
            System.exit(1);
            return;
        }
        Memberships.setCommand(Arrays.copyOfRange(args, jar ? 1 : 0, args.length));
        main.invoke(Arrays.copyOfRange(args, jar ? 2 : 1, args.length));
    }

    private static void refuseDamaged(String[] args) throws LaunchException {
        Optional<String> damaged = Encoding.own()
                .damaged(Stream.concat(Stream.of(System.getProperty("java.class.path")), Stream.of(args)));
        if (damaged.isPresent()) {
            throw new LaunchException(damaged.get());
        }
    }
}
