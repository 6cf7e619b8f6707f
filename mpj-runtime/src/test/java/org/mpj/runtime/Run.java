package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.mpj.runtime.agent.JvmCommand;
import org.mpj.runtime.control.Daemons;

/** One run of the real launcher, in a JVM of its own. Every wait has a deadline, and closing kills what is left. */
final class Run implements AutoCloseable {
    static final Path TEST_CLASSES = testClasses();

    /** The time within which a job that fails or is signalled must be gone. */
    static final Duration PROMISE = Duration.ofSeconds(5);

    private static final Duration DEADLINE = Duration.ofSeconds(60);

    final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers = new ArrayList<>();
    private final List<ProcessHandle> noted = new ArrayList<>();

    /** Starts the launcher, and leaves its standard output unread. */
    Run(ProcessBuilder command) throws IOException {
        process = command.start();
        read(process.getErrorStream(), err);
    }

    /** The launcher with these arguments. Its class path has the library, but not the tests. */
    static ProcessBuilder command(String... args) {
        List<String> library = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty() && !Path.of(entry).equals(TEST_CLASSES))
                .toList();
        List<String> command = new ArrayList<>(List.of(
                JvmCommand.java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                String.join(File.pathSeparator, library),
                Mpjrun.class.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    /** The launcher for a test program. Arguments that start with a dash are the launcher's. */
    static ProcessBuilder command(int ranks, Class<?> main, String... args) {
        List<String> all = new ArrayList<>(List.of("-np", "" + ranks, "-cp", TEST_CLASSES.toString()));
        Stream.of(args).filter(arg -> arg.startsWith("-")).forEach(all::add);
        all.add(main.getName());
        Stream.of(args).filter(arg -> !arg.startsWith("-")).forEach(all::add);
        return command(all.toArray(String[]::new));
    }

    /** A test program under plain {@code java}. */
    static ProcessBuilder java(Class<?> main, String... args) {
        List<String> command = new ArrayList<>(List.of(
                JvmCommand.java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Dmpj.interface=127.0.0.0/8",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(args));
        return new ProcessBuilder(command);
    }

    static Run start(ProcessBuilder command) throws IOException {
        Run run = new Run(command);
        run.read(run.process.getInputStream(), run.out);
        return run;
    }

    static Run start(int ranks, Class<?> main, String... args) throws IOException {
        return start(command(ranks, main, args));
    }

    static Run finish(ProcessBuilder command) throws Exception {
        try (Run run = start(command)) {
            run.exitCode();
            return run;
        }
    }

    static Run finish(int ranks, Class<?> main, String... args) throws Exception {
        return finish(command(ranks, main, args));
    }

    /** For test programs that do not join the job. */
    static int rank() {
        return Integer.parseInt(System.getenv("MPJ_RANK"));
    }

    /** Leaves out the console's process, which Windows adds as a child of each JVM. */
    static Stream<ProcessHandle> withoutConsoles(Stream<ProcessHandle> processes) {
        return processes.filter(process -> !process.info().command().orElse("").endsWith("conhost.exe"));
    }

    /** For test programs: blocks until the JVM is ended. */
    static void hang() throws InterruptedException {
        Thread.sleep(DEADLINE.multipliedBy(2).toMillis());
    }

    int exitCode() throws InterruptedException {
        return exitCodeWithin(DEADLINE);
    }

    int exitCodeWithin(Duration limit) throws InterruptedException {
        assertThat(process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS))
                .as("mpjrun ends within %s; its errors: %s", limit, err())
                .isTrue();
        for (Thread reader : readers) {
            reader.join(DEADLINE.toMillis());
        }
        return process.exitValue();
    }

    /** Checks that the job succeeds without a word on standard error, and returns its lines. */
    List<String> succeeds() throws InterruptedException {
        assertThat(exitCode()).as(err()).isZero();
        assertThat(err()).isEmpty();
        return out().lines().toList();
    }

    String out() {
        return text(out);
    }

    byte[] outBytes() {
        return out.toByteArray();
    }

    String err() {
        return text(err);
    }

    private static String text(ByteArrayOutputStream stream) {
        return stream.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }

    /** Waits until {@code count} lines of standard output start with {@code prefix}, and returns their rest. */
    List<String> awaitLines(String prefix, int count) throws InterruptedException {
        await(count + " lines of \"" + prefix + "\"", () -> after(prefix).size() >= count);
        return after(prefix);
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException {
        await(what, DEADLINE, condition);
    }

    /** Remembers the launcher's descendants as they are now, for {@link #awaitNoProcess}. */
    List<ProcessHandle> noteProcesses() {
        List<ProcessHandle> now = withoutConsoles(process.descendants()).toList();
        noted.addAll(now);
        return now;
    }

    /** A process without a command is dead, and only waits to be reaped. */
    void awaitNoProcess(Duration limit) throws InterruptedException {
        assertThat(noted).isNotEmpty();
        await(
                "the end of " + noted,
                limit,
                () -> noted.stream()
                        .noneMatch(handle ->
                                handle.isAlive() && handle.info().command().isPresent()));
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            noteProcesses();
            process.destroyForcibly();
        }
        noted.forEach(ProcessHandle::destroyForcibly);
    }

    private void await(String what, Duration limit, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new AssertionError("waited " + limit + " for " + what + "\n" + out() + err());
            }
            Thread.sleep(5);
        }
    }

    private List<String> after(String prefix) {
        return out().lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    private void read(InputStream source, ByteArrayOutputStream target) {
        readers.add(Daemons.start("test-reader", () -> {
            try {
                source.transferTo(target);
            } catch (IOException e) {
                // The run was closed.
            }
        }));
    }

    private static Path testClasses() {
        try {
            return Path.of(Run.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
