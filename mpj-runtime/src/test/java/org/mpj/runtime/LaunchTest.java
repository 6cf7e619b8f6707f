package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.runtime.control.Daemons;

/** {@link Mpj#launch}, called by a program under plain {@code java}. */
class LaunchTest {
    @TempDir
    Path folder;

    static final class Describes {
        public static void main(String[] args) {
            boolean debugged = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                    .anyMatch(option -> option.contains("jdwp"));
            Mpj.run(world -> System.out.println(List.of(
                    world.rank() + "/" + world.size(),
                    world.job().parent().isPresent(),
                    debugged,
                    List.of(args),
                    System.getProperty("word"),
                    System.getProperty("mpj.eager.limit"),
                    String.valueOf(System.getenv("COLOUR")),
                    Path.of("").toAbsolutePath().getFileName())));
        }
    }

    static final class TwoPrograms {
        public static void main(String[] args) {
            System.setProperty("mpj.eager.limit", "100");
            Launch second = Launch.of(Describes.class)
                    .args("a b", "c")
                    .hosts("localhost")
                    .environment("COLOUR", "red")
                    .jvmOptions("-Dword=own")
                    .directory(Path.of("inner"));
            System.out.println(
                    "code " + Mpj.launch(Launch.of(Describes.class).ranks(2).and(second)));
        }
    }

    @Test
    void theRanksInheritFromTheCallerAndHonourTheLaunch() throws Exception {
        Path outer = Files.createDirectories(folder.resolve("outer/inner")).getParent();
        ProcessBuilder command = Run.java(TwoPrograms.class).directory(outer.toFile());
        command.command()
                .addAll(
                        1,
                        List.of(
                                "-Dword=inherited",
                                "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0"));

        assertThat(Run.finish(command).succeeds())
                .containsExactlyInAnyOrder(
                        "[0/3, false, false, [], inherited, 100, null, outer]",
                        "[1/3, false, false, [], inherited, 100, null, outer]",
                        "[2/3, false, false, [a b, c], own, 100, red, inner]",
                        "code 0");
    }

    static final class Fails {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 1 && args[0].equals("throw")) {
                    throw new IllegalStateException("boom");
                } else if (world.rank() == 1) {
                    System.exit(7);
                }
                world.barrier();
            });
        }
    }

    static final class LaunchesFailure {
        public static void main(String[] args) {
            System.out.println("code "
                    + Mpj.launch(Launch.of(args[0]).ranks(2).args(args[1]).hosts(args[2])));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "org.mpj.runtime.LaunchTest$Fails, throw, localhost, 1, rank 1 threw java.lang.IllegalStateException: boom",
        "org.mpj.runtime.LaunchTest$Fails, exit, localhost, 7, rank 1 exited with code 7",
        "Absent, none, localhost, 1, cannot find the class Absent",
        "Absent, none, localhost:many, 2, many"
    })
    void aFailureCostsOneMessageAndTheCallerGoesOn(String main, String how, String host, int code, String message)
            throws Exception {
        Run run = Run.finish(Run.java(LaunchesFailure.class, main, how, host));

        assertThat(run.exitCode()).isZero();
        assertThat(run.out().lines()).containsExactly("code " + code);
        assertThat(run.err())
                .startsWith("mpjrun: ")
                .containsOnlyOnce("mpjrun: ")
                .contains(message);
    }

    static final class LaunchesItself {
        public static void main(String[] args) {
            // The count of arguments bounds the recursion, should the check fail.
            if (args.length < 2) {
                System.exit(Mpj.launch(Launch.of(LaunchesItself.class)
                        .args("x ".repeat(args.length + 1).split(" "))));
            }
        }
    }

    @Test
    void aMainThatLaunchesItselfIsRefused() throws Exception {
        Run run = Run.finish(Run.java(LaunchesItself.class));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err())
                .startsWith("mpjrun: rank 0 threw java.lang.IllegalStateException: a rank cannot call Mpj.launch");
    }

    static final class Counts {
        public static void main(String[] args) {
            Mpj.run(world -> System.out.println(world.allreduce(1, Op.SUM)));
        }
    }

    static final class Repeats {
        public static void main(String[] args) {
            PrintStream out = System.out;
            ByteArrayOutputStream captured = new ByteArrayOutputStream();
            System.setOut(new PrintStream(captured, false, UTF_8));
            Launch one = Launch.of(Counts.class);
            CompletableFuture<Integer> other = CompletableFuture.supplyAsync(() -> Mpj.launch(one.ranks(3)));
            List<Integer> codes = List.of(Mpj.launch(one.ranks(2)), other.join(), Mpj.launch(one));
            out.println(codes + " " + captured.toString(UTF_8).lines().sorted().toList() + " " + leftOver());
        }
    }

    @Test
    void jobsRunTogetherAndInTurnAndLeaveNothing() throws Exception {
        assertThat(Run.finish(Run.java(Repeats.class)).succeeds()).containsExactly("[0, 0, 0] [1, 2, 2, 3, 3, 3] []");
    }

    static final class Remote {
        public static void main(String[] args) {
            System.out.println(Mpj.launch(Launch.of(Counts.class).ranks(2).hosts("a", "b")) + " " + leftOver());
        }
    }

    /** The caller's standard input stays open, and its {@code ssh} stays on this machine. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aJobOnOtherHostsLeavesNothing() throws Exception {
        Path ssh =
                Files.writeString(folder.resolve("ssh"), "#!/bin/sh\nfor last do :; done\nexec /bin/sh -c \"$last\"\n");
        assertThat(ssh.toFile().setExecutable(true)).isTrue();
        ProcessBuilder command = Run.java(Remote.class);
        command.command().add(1, "-Djdk.net.hosts.file=" + Files.createFile(folder.resolve("names")));
        command.environment().put("PATH", folder.toString());

        assertThat(Run.finish(command).succeeds()).containsExactly("2", "2", "0 []");
    }

    static final class Hangs {
        public static void main(String[] args) {
            Mpj.run(world -> {
                System.out.println("running");
                Run.hang();
            });
        }
    }

    /** Its argument says how it stops the job, once the file of the second argument exists. */
    static final class Stops {
        public static void main(String[] args) {
            Thread main = Thread.currentThread();
            Daemons.start("stopper", () -> {
                while (!Files.exists(Path.of(args[1]))) {
                    Thread.sleep(10);
                }
                if (args[0].equals("exit")) {
                    System.exit(3);
                }
                main.interrupt();
            });
            int code = Mpj.launch(Launch.of(Hangs.class).ranks(2));
            System.out.println("ended " + code + " " + Thread.interrupted() + " " + leftOver());
        }
    }

    @Test
    void anInterruptEndsTheRanks() throws Exception {
        assertThat(stop("interrupt", 0).out().lines()).endsWith("ended 130 true []");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theCallersExitEndsTheRanks() throws Exception {
        assertThat(stop("exit", 3).err()).startsWith("mpjrun: interrupted");
    }

    private Run stop(String how, int exitCode) throws Exception {
        Path go = folder.resolve("go");
        try (Run run = Run.start(Run.java(Stops.class, how, go.toString()))) {
            run.awaitLines("running", 2);
            List<ProcessHandle> ranks = run.noteProcesses();
            Files.createFile(go);

            assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
            assertThat(ranks).hasSize(2).noneMatch(ProcessHandle::isAlive);
            return run;
        }
    }

    /** Joins through a class loader that has its own copy of the library. */
    static final class Isolates {
        public static void main(String[] args) throws IOException, ReflectiveOperationException {
            List<URL> urls = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                urls.add(Path.of(entry).toUri().toURL());
            }
            try (URLClassLoader loader =
                    new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
                loader.loadClass(Mpj.class.getName()).getMethod("init").invoke(null);
            }
        }
    }

    @Test
    void aRankThatLoadsASecondCopyOfTheLibraryIsNoWorldOfOne() throws Exception {
        Run run = Run.finish(1, Isolates.class);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("has loaded a second copy of MPJ");
    }

    /** This JVM's child processes, and the library's threads. */
    private static List<Object> leftOver() {
        List<Object> left = new ArrayList<>(
                Run.withoutConsoles(ProcessHandle.current().children()).toList());
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("mpj-"))
                .forEach(left::add);
        return left;
    }
}
