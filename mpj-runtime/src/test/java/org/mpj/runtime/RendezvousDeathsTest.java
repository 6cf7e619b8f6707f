package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Deaths in a world of several launchers. Launcher N starts rank N. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class RendezvousDeathsTest {
    private final List<Run> runs = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void endAll() {
        runs.forEach(Run::close);
    }

    private Run start(List<String> options) throws IOException {
        List<String> args = new ArrayList<>(List.of("--interface", "127.0.0.0/8"));
        args.addAll(options);
        runs.add(Run.start(Run.command(args.toArray(String[]::new))));
        return runs.get(runs.size() - 1);
    }

    private Run launcher(Class<?> main, String... options) throws IOException {
        List<String> args = new ArrayList<>(List.of(options));
        args.addAll(
                List.of("-np", "1", Victims.folderOption(folder), "-cp", Run.TEST_CLASSES.toString(), main.getName()));
        return start(args);
    }

    private List<Run> nodes(int count, Class<?> main) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "correct horse battery staple");
        String rendezvous;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            rendezvous = "--rendezvous=localhost:" + free.getLocalPort();
        }
        for (int node = 0; node < count; node++) {
            launcher(main, "--nodes=" + count, rendezvous, "--secret-file=" + secret, "--node-rank=" + node);
        }
        return List.copyOf(runs);
    }

    private String serve() throws Exception {
        return "mpj:" + start(List.of("--server", "2")).awaitLines("mpj:", 1).get(0);
    }

    @Test
    void everyNodeNamesADeadRankAndExitsWithZero() throws Exception {
        List<Run> nodes = nodes(3, Victims.Shrinks.class);
        Victims.process(nodes.get(1), 1, 1).destroyForcibly();

        for (Run node : nodes) {
            assertThat(node.exitCode()).as(node.err()).isZero();
            assertThat(node.err())
                    .contains("(node 1) was killed by signal 9", "the other ranks go on")
                    .hasLineCount(1);
        }
        assertThat(List.of(nodes.get(0).out(), nodes.get(2).out())).allMatch(out -> out.endsWith("sum 2\n"));
    }

    @Test
    void aNodeReplacesItsOwnRankAndAdoptsThatOfALostNode() throws Exception {
        List<Run> nodes = nodes(2, Victims.Counts.class);
        Victims.process(nodes.get(0), 0, 1);
        Victims.process(nodes.get(1), 1, 1).destroyForcibly();
        Victims.process(nodes.get(1), 1, 2);
        nodes.get(1).process.toHandle().destroyForcibly();
        nodes.get(1).awaitNoProcess(Run.PROMISE);
        Victims.process(nodes.get(0), 1, 1).destroyForcibly();
        Victims.process(nodes.get(0), 1, 2);
        Victims.release(folder);

        assertThat(Victims.survives(nodes.get(0))).endsWith("from step 5", "sum 90");
        assertThat(nodes.get(0).err().lines().filter(line -> line.startsWith("mpjrun: ")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("(node 1) was killed by signal 9"),
                        line -> assertThat(line).contains("lost node 1 (rank 1)"),
                        line -> assertThat(line)
                                .contains("was killed by signal 9")
                                .doesNotContain("node 1"));
        assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
    }

    @Test
    void theLossOfNodeZeroEndsTheJob() throws Exception {
        List<Run> nodes = nodes(2, Victims.Counts.class);
        Victims.process(nodes.get(0), 0, 1);
        Victims.process(nodes.get(1), 1, 1);
        nodes.get(0).process.toHandle().destroyForcibly();

        assertThat(nodes.get(1).exitCodeWithin(Run.PROMISE)).isEqualTo(1);
        assertThat(nodes.get(1).err()).startsWith("mpjrun: lost node 0: ").hasLineCount(1);
        for (Run node : nodes) {
            node.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    void aPoolSurvivesTheLossOfAClient() throws Exception {
        String address = serve();
        Run first = launcher(Victims.Squares.class, "--client", "0", address);
        Run second = launcher(Victims.Squares.class, "--client", "1", address);
        Victims.process(first, 0, 1);
        Victims.process(second, 1, 1);
        second.process.toHandle().destroyForcibly();
        second.awaitNoProcess(Run.PROMISE);
        Victims.release(folder);

        assertThat(Victims.survives(first)).containsExactly(Victims.Squares.SUM);
        assertThat(first.err()).startsWith("mpjrun: lost client 1 (rank 1): ").hasLineCount(1);
        assertThat(runs.get(0).exitCode()).isZero();
    }

    @Test
    void ranksOnBothSidesOfARelayAreReplaced() throws Exception {
        String address = serve();
        Run relayed = launcher(Victims.Counts.class, "--client", "0", address, "--relay");
        Run direct = launcher(Victims.Counts.class, "--client", "1", address);
        Victims.process(direct, 1, 1);
        Victims.process(relayed, 0, 1).destroyForcibly();
        Victims.process(relayed, 0, 2);
        Victims.process(direct, 1, 2).destroyForcibly();
        Victims.process(direct, 1, 3);
        Victims.release(folder);

        assertThat(Victims.survives(relayed)).containsExactly("from step 0", "from step 5", "from step 5", "sum 90");
        assertThat(Victims.survives(direct)).isEmpty();
        assertThat(direct.err()).contains("(client 0) was killed by signal 9").hasLineCount(2);
        assertThat(runs.get(0).exitCode()).isZero();
        assertThat(Victims.checkpoints(folder)).isEmptyDirectory();
    }
}
