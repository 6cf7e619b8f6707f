package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Mpj;

/** One world from the same command on every node. */
class NodesTest {
    private static final String SECRET = "correct horse battery staple";

    private final List<Run> runs = new ArrayList<>();

    @TempDir
    Path folder;

    private Path secret;
    private String rendezvous;

    @BeforeEach
    void choose() throws IOException {
        secret = Files.writeString(folder.resolve("secret"), SECRET + "\n");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            rendezvous = "localhost:" + free.getLocalPort();
        }
    }

    @AfterEach
    void endAll() {
        runs.forEach(Run::close);
    }

    /** Its number comes as it does in Kubernetes. */
    private Run node(int number, int nodes, Class<?> main, String... options) throws IOException {
        List<String> args = new ArrayList<>(List.of("--interface", "127.0.0.0/8", "--nodes", "" + nodes));
        args.addAll(List.of("--rendezvous", rendezvous, "--secret-file", secret.toString()));
        args.addAll(List.of(options));
        args.addAll(List.of("-np", "1", "-cp", Run.TEST_CLASSES.toString(), main.getName()));
        ProcessBuilder command = Run.command(args.toArray(String[]::new));
        command.environment().put("JOB_COMPLETION_INDEX", "" + number);
        runs.add(Run.start(command));
        return runs.get(runs.size() - 1);
    }

    private Run waitingNode(int number, int nodes, String sign) throws Exception {
        Run node = node(number, nodes, ClientsTest.Works.class, "-Dmpj.log.level=debug");
        node.await(sign, () -> node.err().contains(sign));
        return node;
    }

    @Test
    void nodesComeInAnyOrderAndAWrongOneMayTryAgain() throws Exception {
        Run last = waitingNode(2, 3, "waiting for node 0 at");
        Run first = waitingNode(0, 3, "waiting for node 1");

        assertFails(node(2, 3, ClientsTest.Works.class), 1, "node 2 has come already");
        assertFails(node(0, 3, ClientsTest.Works.class), 1, "another node 0");
        assertFails(
                node(1, 3, ClientsTest.Works.class, "--plaintext"), 1, "it encrypts, but this process has --plaintext");
        secret = Files.writeString(folder.resolve("other"), SECRET + "s");
        assertFails(node(1, 3, ClientsTest.Works.class), 1, "it refused the key");
        secret = Files.writeString(folder.resolve("windows"), "\uFEFF" + SECRET + "\r\n", StandardCharsets.UTF_16LE);

        assertThat(node(7, 3, ClientsTest.Works.class, "--node-rank", "1").succeeds())
                .containsExactly("1/3 [1]");
        assertThat(List.of(first.exitCode(), last.exitCode())).containsOnly(0);
        assertThat(first.out() + last.out()).isEqualToIgnoringNewLines("0/3 [0, 2]2/3 [0, 2]");
        assertThat(first.err() + last.err())
                .doesNotContain(SecretFile.read(secret).reveal());
    }

    @Test
    void nodesThatDisagreeOnTheirNumberAllEnd() throws Exception {
        for (Run node : List.of(node(0, 2, ClientsTest.Works.class), node(1, 3, ClientsTest.Works.class))) {
            assertFails(node, 1, "node 1 has --nodes 3, but node 0 has --nodes 2");
        }
    }

    @Test
    void aMissingNodeIsNamed() throws Exception {
        assertFails(
                node(1, 2, ClientsTest.Works.class, "--join-timeout", "1"),
                1,
                "node 0 at " + rendezvous + " did not answer within 1 s");
        assertFails(node(0, 3, ClientsTest.Works.class, "--join-timeout", "3"), 1, "nodes 1-2 did not come within 3 s");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aNodeThatIsEndedWhileItWaitsSaysWhatFor() throws Exception {
        Run timed = node(1, 2, ClientsTest.Works.class, "--timeout", "2");
        assertThat(timed.exitCode()).isEqualTo(124);
        assertThat(timed.err()).contains("no rank had started, while waiting for node 0 at " + rendezvous);

        Run first = waitingNode(0, 3, "waiting for nodes 1-2");
        first.process.toHandle().destroy();
        assertThat(first.exitCode()).isEqualTo(143);
        assertThat(first.err()).contains("interrupted; no rank had started, while waiting for nodes 1-2");
    }

    @Test
    void eachNodePrintsTheProfileOfAllRanks() throws Exception {
        for (Run node : List.of(
                node(0, 2, ProfileTest.Sums.class, "--profile"), node(1, 2, ProfileTest.Sums.class, "--profile"))) {
            assertThat(node.exitCode()).as(node.err()).isZero();
            assertThat(new ProfileText(node.err()).row("allreduce"))
                    .containsEntry("ranks", "2")
                    .containsEntry("calls", "6");
        }
    }

    @Test
    void eachNodeWritesATraceOfItsOwn() throws Exception {
        String trace = folder.resolve("trace.json").toString();
        for (Run node : List.of(
                node(0, 2, ClientsTest.Works.class, "--trace", trace),
                node(1, 2, ClientsTest.Works.class, "--trace", trace))) {
            assertThat(node.exitCode()).as(node.err()).isZero();
        }

        assertThat(folder.resolve("trace-node0.json")).content().contains("rank 0 on");
        assertThat(folder.resolve("trace-node1.json")).content().contains("rank 1 on");
    }

    static final class Deadlocks {
        public static void main(String[] args) {
            Mpj.run(world -> world.recv(Buf.of(new int[1]), 1 - world.rank(), 9));
        }
    }

    @Test
    @Tag("slow")
    void aTimeoutOnOneNodeShowsTheRanksOfTheOtherToo() throws Exception {
        Run first = node(0, 2, Deadlocks.class);
        node(1, 2, Deadlocks.class, "--timeout", "10");

        assertThat(first.exitCode()).isEqualTo(124);
        assertThat(first.err()).contains("recv(source 0, tag 9)", "recv(source 1, tag 9)");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aKilledNodeEndsTheOther(int killed) throws Exception {
        List<Run> nodes = List.of(node(0, 2, ClientsTest.Waits.class), node(1, 2, ClientsTest.Waits.class));
        for (Run node : nodes) {
            node.awaitLines("pid ", 1);
            node.noteProcesses();
        }

        nodes.get(killed).process.destroyForcibly();

        assertFails(nodes.get(1 - killed), 1, "lost node " + killed);
        for (Run node : nodes) {
            node.awaitNoProcess(Run.PROMISE);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --nodes 2 --rendezvous a:1 --node-rank 0                       | --nodes needs --secret-file
            --nodes 2 --rendezvous a:1 --node-rank 0 --secret-file @nosuch | cannot read the secret file
            --nodes 2 --rendezvous a:1 --node-rank 0 --secret-file @       | cannot read the secret file
            --nodes 2 --rendezvous a:1 --node-rank 0 --secret-file @empty  | is empty
            --nodes 2 --rendezvous a:1 --node-rank 0 --secret-file @short  | has only 6, and needs at least 16 characters
            --nodes 2 --rendezvous a:1 --node-rank 0 --secret-file @huge   | too large
            --nodes 2 --rendezvous a:1 --node-rank 2 --secret-file @secret | it must be from 0 to 1
            --nodes 2 --rendezvous a:1 --node-rank -1 --secret-file @secret | it must be from 0 to 1
            --nodes 2 --rendezvous a:1 --secret-file @secret               | --node-rank
            --nodes 2 --rendezvous a --node-rank 0 --secret-file @secret   | must be like node0:29500
            --nodes 2 --rendezvous a:0 --node-rank 0 --secret-file @secret | a port from 1 to 65535
            --nodes 2 --node-rank 0 --secret-file @secret                  | --nodes needs --rendezvous
            --nodes 0 --rendezvous a:1 --node-rank 0 --secret-file @secret | --nodes must be from 1
            --rendezvous a:1 --node-rank 0 --secret-file @secret           | --nodes N
            --nodes 2 --client 0 x                                         | give one or the other
            """)
    void badInputIsRefusedBeforeAnythingStarts(String options, String cause) throws IOException {
        Files.writeString(folder.resolve("empty"), "\r\n");
        Files.writeString(folder.resolve("short"), "secret\n");
        Files.write(folder.resolve("huge"), new byte[1 << 20]);
        String[] args = Stream.of((options + " -np 1 Main").split(" "))
                .map(word -> word.replace("@", folder + "/"))
                .toArray(String[]::new);

        assertThatThrownBy(() -> Options.parse(args).join.node.toNode(Map.of(), Duration.ZERO))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(cause);
    }

    private static void assertFails(Run run, int exitCode, String cause) throws InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
        assertThat(run.err()).contains(cause).hasLineCount(1);
    }
}
