package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Mpj;
import org.mpj.Op;

/** One world from several launchers. */
class ClientsTest {
    private final List<Run> runs = new ArrayList<>();
    private Run server;
    private String address;

    @AfterEach
    void endAll() {
        runs.forEach(Run::close);
    }

    private Run start(Stream<String> args) throws IOException {
        Run run = Run.start(Run.command(
                Stream.concat(Stream.of("--interface", "127.0.0.0/8"), args).toArray(String[]::new)));
        runs.add(run);
        return run;
    }

    private void serve(String... options) throws Exception {
        server = start(Stream.concat(Stream.of("--server", "2"), Stream.of(options)));
        address = "mpj:" + server.awaitLines("mpj:", 1).get(0);
    }

    private Run client(int number, int ranks, Class<?> main, String... options) throws IOException {
        return start(Stream.of(
                        List.of(
                                "--client",
                                "" + number,
                                address,
                                "-np",
                                "" + ranks,
                                "-cp",
                                Run.TEST_CLASSES.toString()),
                        List.of(options),
                        List.of(main.getName()))
                .flatMap(List::stream));
    }

    static final class Works {
        public static void main(String[] args) {
            Mpj.run(world -> {
                long[] ones = new long[300_000];
                Arrays.fill(ones, 1);
                world.allreduce(Buf.of(ones), Op.SUM);
                System.out.println(world.rank() + "/" + LongStream.of(ones).sum() / ones.length + " "
                        + Arrays.toString(world.split(world.rank() % 2, 0).allgather(world.rank())));
            });
        }
    }

    @Test
    void ranksFollowTheClientsNumbersWhateverTheirSettings(@TempDir Path folder) throws Exception {
        serve();
        Run second = client(1, 1, Works.class, "-Dmpj.fragment=1024", "-Dmpj.collective.allreduce=ring");
        address = Files.writeString(folder.resolve("address"), "\uFEFF" + address + "\r\n")
                .toString();
        Run first = client(0, 2, Works.class);

        assertThat(first.succeeds()).containsExactlyInAnyOrder("0/3 [0, 2]", "1/3 [1]");
        assertThat(second.succeeds()).containsExactly("2/3 [0, 2]");
        assertThat(server.succeeds()).hasSize(1);
    }

    /** Links through a relay are encrypted. TLS changes its keys after 128 GiB, and here after 64 KiB. */
    @Test
    @Tag("slow")
    void eachClientMayHaveARelay(@TempDir Path folder) throws Exception {
        String keyLimit = "-Djava.security.properties="
                + Files.writeString(folder.resolve("limit"), "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate 2^16\n");
        serve();
        Run first = client(0, 2, Works.class, "--relay", keyLimit);
        Run second = client(1, 2, Works.class, "--relay", keyLimit);

        assertThat(first.succeeds()).containsExactlyInAnyOrder("0/4 [0, 2]", "1/4 [1, 3]");
        assertThat(second.succeeds()).containsExactlyInAnyOrder("2/4 [0, 2]", "3/4 [1, 3]");
    }

    static final class Waits {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.barrier();
                System.out.println("pid " + ProcessHandle.current().pid());
                Run.hang();
            });
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aWrongClientIsToldWhyAndAKilledRankEndsEveryPart() throws Exception {
        serve();
        Run first = client(0, 1, Waits.class);
        Run second = client(1, 1, Waits.class);
        long pid = Long.parseLong(second.awaitLines("pid ", 1).get(0));

        assertFails(client(1, 1, Waits.class), 1, "client 1 has come already");
        assertFails(client(2, 1, Waits.class), 1, "there is no client 2");
        address = address.substring(0, address.length() - 64) + "0".repeat(64);
        assertFails(client(1, 1, Waits.class), 1, "it refused the key");

        first.noteProcesses();
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        for (Run part : List.of(first, second, server)) {
            assertFails(part, 137, "(client 1) was killed by signal 9");
        }
        first.awaitNoProcess(Run.PROMISE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKilledLauncherEndsTheOthers(boolean isServer) throws Exception {
        serve();
        Run first = client(0, 1, Waits.class);
        Run second = client(1, 1, Waits.class);
        first.awaitLines("pid ", 1);
        first.noteProcesses();
        (isServer ? server : second).process.destroyForcibly();

        assertFails(first, 1, isServer ? "lost the server" : "lost client 1");
        first.awaitNoProcess(Run.PROMISE);
    }

    @Test
    void eitherEndMayLimitTheWaitForAClient() throws Exception {
        serve("--join-timeout", "1");
        assertFails(server, 1, "clients 0-1 did not come within 1 s");

        serve();
        assertFails(client(0, 1, Works.class, "--join-timeout", "1"), 1, "client 1 did not come within 1 s");
        assertFails(server, 1, "client 1 did not come within 1 s");
    }

    private static void assertFails(Run run, int exitCode, String cause) throws InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.err()).contains(cause);
    }
}
