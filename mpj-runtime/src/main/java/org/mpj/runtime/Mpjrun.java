package org.mpj.runtime;

import static org.mpj.runtime.ClassPaths.concat;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.mpj.internal.report.DebugLog;
import org.mpj.runtime.agent.Encoding;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.control.Version;
import org.mpj.runtime.launch.AppContext;
import org.mpj.runtime.launch.Coordinator;
import org.mpj.runtime.launch.RendezvousClient;
import org.mpj.runtime.launch.RendezvousNode;
import org.mpj.runtime.rank.Logging;

/** The {@code mpjrun} command. Its own class path is the library of the ranks. */
public final class Mpjrun {
    static final int BAD_USAGE = 2;

    private boolean signalled;

    private Mpjrun() {}

    /** Runs the command, and exits with the job's code. */
    public static void main(String[] args) throws InterruptedException {
        Mpjrun mpjrun = new Mpjrun();
        int exitCode;
        try {
            checkDecoded(Stream.of(args));
            exitCode = mpjrun.run(Options.parse(args));
        } catch (UsageException e) {
            System.err.println("mpjrun: " + e.getMessage());
            exitCode = BAD_USAGE;
        } catch (LaunchException e) {
            System.err.println("mpjrun: " + e.getMessage());
            exitCode = 1;
        } catch (IOException | InvalidPathException e) {
            System.err.println("mpjrun: cannot start the job: " + e);
            exitCode = 1;
        }
        if (!mpjrun.signalled) { // otherwise the JVM is exiting already, with the signal's code
            ExitCode.exit(exitCode);
        }
    }

    private int run(Options options) throws UsageException, LaunchException, IOException, InterruptedException {
        setUpLogging(options.programs.get(0));
        if (options.help) {
            System.out.print(Options.usage());
        } else if (options.version) {
            System.out.println("mpjrun " + Version.current());
        } else if (options.printClassPath) {
            System.out.println(JvmCommand.join(concat(options.api.classPath(), ClassPaths.library())));
        } else if (options.join.server != null) {
            return options.join.serve(options.network());
        } else {
            return launch(options);
        }
        return 0;
    }

    private int launch(Options options) throws UsageException, LaunchException, IOException, InterruptedException {
        checkDecoded(Stream.of(System.getProperty("user.dir")));
        RendezvousNode node = options.join.toNode();
        // A node takes no hosts from a scheduler, since each of those runs a node of its own.
        HostPlan plan = HostPlan.of(options, node != null ? Map.of() : System.getenv());

        if (ClassPaths.isHosted()) {
            plan.agentStarter.withholdInput();
        }

        boolean multiHost = options.join.isClient()
                || plan.hosts.stream().flatMap(List::stream).distinct().count() > 1;
        List<AppContext> parts = new ArrayList<>();
        for (int i = 0; i < options.programs.size(); i++) {
            parts.add(new AppContext(
                    program(
                            options.programs.get(i),
                            options,
                            plan.hosts.stream().map(List::size).toList(),
                            multiHost),
                    plan.hosts.get(i)));
        }
        for (AppContext part : parts) {
            checkDecoded(part.program().texts()); // for the values of -x, and the jars that a wildcard has found
            Optional<String> misread = Encoding.forProcesses()
                    .problem(part.program().environment().values().stream(), Encoding.own(), "the launcher's host");
            if (misread.isPresent()) {
                throw new UsageException(misread.get());
            }
        }
        parts = options.watch.withDebuggers(
                parts, options.join.isClient(), note -> System.err.println("mpjrun: " + note));
        if (options.dryRun) {
            if (node != null) {
                System.out.println("node " + node.number() + " of " + node.nodes()
                        + "; the ranks below are counted from its first");
            }
            DryRun.print(parts, plan.agentStarter, System.out);
            return 0;
        }
        Coordinator coordinator = new Coordinator(
                plan.agentStarter,
                plan.pool,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                options.watch.monitoring(node == null ? "" : "-node" + node.number()));
        RendezvousClient client =
                options.join.connectToServer(node, options.network(), Duration.ofSeconds(options.startSeconds));
        // Where the output is stuck, a remote shell may be left.
        JobRunner runner = new JobRunner(
                coordinator, () -> ProcessHandle.current().children().forEach(ProcessHandle::destroy));
        int exitCode = runner.run(parts, client);
        signalled = runner.isJvmExiting();
        return exitCode;
    }

    /** The launcher logs at the level of the first program. */
    private static void setUpLogging(ProgramOptions first) {
        Logging.install();
        Logging.setPrefix("mpjrun");
        first.property(DebugLog.LEVEL_PROPERTY).ifPresent(level -> System.setProperty(DebugLog.LEVEL_PROPERTY, level));
    }

    private static void checkDecoded(Stream<String> texts) throws UsageException {
        Optional<String> problem = Encoding.own().damaged(texts);
        if (problem.isPresent()) {
            throw new UsageException(problem.get());
        }
    }

    private static Program program(ProgramOptions own, Options job, List<Integer> ranks, boolean multiHost)
            throws LaunchException, IOException {
        String classPath = own.classPath();
        // The older API comes first, since old scripts put the library that it replaces on the class path.
        List<Path> api = job.api.classPath();
        List<Path> user = classPath == null ? List.of() : ClassPaths.parse(classPath);
        List<Path> library = ClassPaths.library();
        EntryPoint entry = entryPoint(own, concat(api, user), library);
        RankClassPath setup = RankClassPath.choose(
                concat(api, concat(entry.classPath(), user)), library, own.jvmOptions(), multiHost);
        List<String> jvmOptions = new ArrayList<>(concat(setup.jvmOptions(), entry.jvmOptions()));
        if (own.module) {
            jvmOptions.add("--module-path="
                    + JvmCommand.join(setup.classPath().stream()
                            .filter(path ->
                                    !user.contains(path) || entry.classPath().contains(path) || library.contains(path))
                            .toList()));
        }
        job.properties().forEach((property, value) -> jvmOptions.add("-D" + property + "=" + value));
        jvmOptions.addAll(job.api.jvmOptions(ranks));
        return new Program(
                entry.mainClass(),
                own.arguments(),
                setup.classPath(),
                setup.classPath().stream().filter(Files::exists).toList(),
                entry.compiled(),
                concat(jvmOptions, own.jvmOptions()),
                own.environment(),
                own.directory(),
                job.transport);
    }

    private static EntryPoint entryPoint(ProgramOptions own, List<Path> classPath, List<Path> library)
            throws LaunchException, IOException {
        String name = own.program();
        if (own.module) {
            return EntryPoint.ofModule(
                    name, own.modulePath == null ? List.of() : ClassPaths.modulesOn(own.modulePath), library);
        } else if (own.jar) {
            return EntryPoint.ofJar(Path.of(name));
        }
        return name.endsWith(".java")
                ? SourceFile.compile(Path.of(name), concat(classPath, library))
                : EntryPoint.ofClass(name);
    }
}
