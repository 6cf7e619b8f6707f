package org.mpj.runtime;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.Program;
import picocli.CommandLine.ParameterException;

/** The {@code mpjrun} command. Its own class path becomes the end of the ranks'. */
public final class Mpjrun {
    private static final int BAD_USAGE = 2;

    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean signalled;

    private Mpjrun() {}

    /** Runs the command, and exits with the job's code. */
    public static void main(String[] args) throws InterruptedException {
        Mpjrun mpjrun = new Mpjrun();
        int exitCode;
        try {
            exitCode = mpjrun.run(Options.parse(args));
        } catch (ParameterException e) {
            System.err.println(
                    "mpjrun: " + e.getMessage() + "\nJVM options other than -D and -X follow -J. See mpjrun --help.");
            exitCode = BAD_USAGE;
        } catch (LaunchException e) {
            System.err.println("mpjrun: " + e.getMessage());
            exitCode = 1;
        } catch (IOException | InvalidPathException e) {
            System.err.println("mpjrun: cannot start the job: " + e);
            exitCode = 1;
        } finally {
            mpjrun.finished.countDown();
        }
        if (!mpjrun.signalled) { // otherwise the JVM is exiting already, with the signal's code
            System.exit(exitCode);
        }
    }

    private int run(Options options) throws LaunchException, IOException, InterruptedException {
        if (options.help()) {
            System.out.print(Options.usage());
        } else if (options.version()) {
            String version = Mpjrun.class.getPackage().getImplementationVersion();
            System.out.println("mpjrun " + Objects.requireNonNullElse(version, "(not packaged)"));
        } else if (options.printClassPath()) {
            System.out.println(ClassPaths.join(RankSetup.withoutLogback(ClassPaths.library())));
        } else {
            return launch(options);
        }
        return 0;
    }

    private int launch(Options options) throws LaunchException, IOException, InterruptedException {
        Coordinator coordinator = new Coordinator(options.ranks(), options.tagOutput(), options.timeLimit());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> endOnSignal(coordinator), "mpj-shutdown"));
        String classPath = options.classPath();
        List<Path> user = classPath == null ? List.of() : ClassPaths.parse(classPath);
        String name = options.program();
        if (options.jar()) {
            return coordinator.run(program(EntryPoint.ofJar(Path.of(name)), user, options));
        }
        if (!name.endsWith(".java")) {
            return coordinator.run(program(EntryPoint.ofClass(name), user, options));
        }
        try (SourceFile source = new SourceFile(Path.of(name))) {
            return coordinator.run(program(source.compile(concat(user, ClassPaths.library())), user, options));
        }
    }

    private static Program program(EntryPoint entry, List<Path> user, Options options) throws IOException {
        RankSetup setup = RankSetup.choose(concat(entry.classPath(), user), ClassPaths.library());
        return new Program(
                entry.mainClass(),
                options.arguments(),
                setup.classPath(),
                concat(concat(setup.jvmOptions(), entry.jvmOptions()), options.jvmOptions()),
                options.environment(),
                options.directory(),
                options.transport());
    }

    /** Holds the JVM's shutdown until the main thread has ended the job and cleaned up. */
    private void endOnSignal(Coordinator coordinator) {
        signalled = true;
        coordinator.interrupt();
        try {
            finished.await(Coordinator.TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
