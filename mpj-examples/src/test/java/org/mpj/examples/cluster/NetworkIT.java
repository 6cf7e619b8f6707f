package org.mpj.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.examples.cluster.Cluster.MPJAVA;
import static org.mpj.examples.cluster.Cluster.MPJRUN;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.spi.Handshake;

/** Where processes listen, how they choose a transport, cuts around a handshake, and tasks that never join. */
class NetworkIT extends OnCluster {
    private static final String SRUN =
            "srun --mpi=pmi2 --nodelist a,b --nodes 2 --distribution block --ntasks-per-node ";
    private static final String MPIEXEC = "mpiexec.mpich -launcher ssh -localhost 10.77.0.1 -hosts a,b -ppn ";
    private static final String COUNTS = MPJAVA + Programs.command(NetworkPrograms.Counts.class);
    private static final String NEVER_JOINS = MPJAVA + Programs.command(NetworkPrograms.NeverJoins.class);
    private static final String LISTENS = Programs.command(NetworkPrograms.Listens.class);
    private static final String IPV4 = " --interface 10.77.0.0/24";

    /** Those of IPv4, and of TCP with its timestamps. */
    private static final int HEADER_BYTES = 52;

    @BeforeAll
    static void prepare() throws Exception {
        cluster.startSlurm();
    }

    @Test
    void ranksPortsServersAndRelaysListenOnlyOnTheInterface() throws Exception {
        cluster.run("c", "ip address add fd77::2/64 dev eth0"); // a duplicate, which nobody can listen at
        Cluster.Task server = cluster.start("head", MPJRUN + IPV4 + " --server 2");
        String address = " mpj:" + server.awaitLine("mpj:");
        Cluster.Task relayed =
                cluster.start("b", MPJRUN + IPV4 + " --client 0" + address + " --relay -H a" + LISTENS + "seen");
        Cluster.Task direct =
                cluster.start("c", MPJRUN + " --interface eth0 --client 1" + address + " -np 1" + LISTENS + "seen");
        try {
            relayed.awaitLine("rank 0 listens");
            direct.awaitLine("rank 1 listens");
            for (String host : List.of("head", "a", "b")) {
                assertThat(listening(host)).as(host).containsOnly("127.0.0.1", Cluster.address(host));
            }
            assertThat(listening("c")).containsOnly("127.0.0.1", Cluster.address("c"), "fd77::4");
        } finally {
            cluster.run("c", "touch seen; ip address delete fd77::2/64 dev eth0");
        }
        for (Cluster.Task part : List.of(relayed, direct, server)) {
            part.succeeds();
        }
    }

    @Test
    void aSpawnedRankKeepsToTheInterfaceThatItsParentHasSet() throws Exception {
        Cluster.Task job =
                cluster.start("a", MPJAVA + Programs.command(NetworkPrograms.SpawnsListener.class) + "spawned");
        try {
            job.awaitLine("rank 1 listens");
            for (String host : List.of("a", "b")) {
                assertThat(listening(host)).as(host).containsOnly("127.0.0.1", Cluster.address(host));
            }
        } finally {
            cluster.run("a", "touch spawned");
        }
        job.succeeds();
    }

    /** The addresses at which the JVMs of a host listen for TCP. */
    private static List<String> listening(String host) throws Exception {
        return cluster.run(host, "ss -Hltnp | awk '/\"java\"/ { print $4 }'")
                .lines()
                .map(socket -> socket.replaceAll("\\[(::ffff:)?|]?:\\d+$", ""))
                .toList();
    }

    /** The one capability lets these users read the build, wherever it is. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--regid 1001 --inh-caps +dac_read_search --ambient-caps +dac_read_search | 2",
                "--regid 1002 --inh-caps +dac_read_search --ambient-caps +dac_read_search | 1",
                "--regid 1001 --inh-caps +dac_read_search,+net_raw --ambient-caps +dac_read_search,+net_raw | 1"
            })
    void twoJobsOfOneUserShareMemoryOnlyIfEachMayOpenTheOthers(String credentials, int files) throws Exception {
        String user = "setpriv --reuid 1001 --clear-groups ";
        String meets = " " + MPJRUN + " -np 1 --wdir /" + Programs.command(NetworkPrograms.Meets.class);
        Cluster.Task first = cluster.start(
                "a",
                "cd /; " + user + "--regid 1001 --inh-caps +dac_read_search --ambient-caps +dac_read_search" + meets);

        assertThat(cluster.run("a", "cd /; " + user + credentials + meets + first.awaitLine("port ")))
                .endsWith("sum 3 files " + files + "\n");
        assertThat(first.succeeds()).endsWith("sum 3 files " + files + "\n");
    }

    @Test
    void aCutRightAfterAHandshakeFailsAReceiveFromAnySource() throws Exception {
        cutAt(
                "b",
                "c",
                "tcp flags & psh == psh meta length != { %d, %d, %d }"
                        .formatted(
                                HEADER_BYTES + Handshake.CHALLENGE_BYTES,
                                HEADER_BYTES + Handshake.RESPONSE_BYTES,
                                HEADER_BYTES + Handshake.WELCOME_BYTES));

        assertThat(collectFrom(2)).contains("ANY_SOURCE", "world rank 2 on c is gone: its host does not answer");
    }

    /** The sender has a link and uses it, while the receiver's call is still unanswered. */
    @Test
    void aCutThatSwallowsAWelcomeFailsAReceiveFromAnySource() throws Exception {
        int welcome = HEADER_BYTES + Handshake.WELCOME_BYTES;
        cutAt("b", "a", "meta length %d quota over %d bytes".formatted(welcome, welcome + 1));

        assertThat(collectFrom(0)).contains("ANY_SOURCE", "world rank 0 on a is gone");
    }

    private static String collectFrom(int sender) throws Exception {
        Cluster.Task job = cluster.start(
                "head",
                MPJRUN + " -H a,b,c --silence-timeout 3 --timeout 60" + IPV4
                        + Programs.command(NetworkPrograms.Collects.class) + sender);
        assertThat(job.exitCode()).as(job.err()).isEqualTo(1);
        return job.err();
    }

    @Test
    void aCutInTheMiddleOfAHandshakeEndsTheJob() throws Exception {
        String response = "meta length " + (HEADER_BYTES + Handshake.RESPONSE_BYTES);
        cutAt("a", "b", response);
        cluster.filter("b", "ip saddr " + Cluster.address("a") + " tcp flags fin,rst drop");
        Cluster.Task job = cluster.start(
                "head",
                MPJRUN + " -H b,a --silence-timeout 3 --timeout 60" + IPV4
                        + Programs.command(NetworkPrograms.Calls.class));

        assertThat(job.exitCode()).as(job.err()).isEqualTo(1);
        assertThat(job.err()).contains("no answer in 3 s");
    }

    /** The relay on c has admitted rank 0, and its own handshake with rank 1 is cut. The launchers still hear each other. */
    @Test
    void aCutInTheMiddleOfAHandshakeBehindARelayEndsTheJob() throws Exception {
        cutAt("a", "c", "tcp dport != 22 meta length " + (HEADER_BYTES + Handshake.RESPONSE_BYTES));
        cluster.run("a", "nft insert rule inet wall input tcp dport 22 accept");
        String mpjrun = MPJRUN + " --silence-timeout 3" + IPV4;
        String program = " --timeout 40" + Programs.command(NetworkPrograms.Calls.class);
        Cluster.Task server = cluster.start("head", mpjrun + " --server 2");
        String address = " mpj:" + server.awaitLine("mpj:");
        Cluster.Task caller = cluster.start("b", mpjrun + " --client 0" + address + " -np 1" + program);
        Cluster.Task relayed = cluster.start("c", mpjrun + " --client 1" + address + " --relay -H a" + program);

        assertThat(List.of(server.exitCode(), caller.exitCode(), relayed.exitCode()))
                .containsOnly(1);
        assertThat(relayed.err()).contains("the relay cannot reach rank 1 on a", "no answer in 3 s");
    }

    /** Makes a host drop all that another sends it, from the first packet on that fits a rule of nftables. */
    private static void cutAt(String host, String sender, String rule) throws Exception {
        cluster.run(host, "nft 'add table inet wall; add set inet wall cut { type ipv4_addr; flags dynamic; }'");
        cluster.filter(host, "ip saddr " + Cluster.address(sender) + " " + rule + " add @cut { ip saddr }");
        cluster.filter(host, "ip saddr @cut drop");
    }

    @ParameterizedTest
    @ValueSource(strings = {SRUN, MPIEXEC})
    void tasksThatNeverJoinWaitForNobody(String launcher) throws Exception {
        assertThat(tasks(launcher, 2, "0|3) exec " + NEVER_JOINS + ";; 1) " + NEVER_JOINS + "; true")
                        .succeeds())
                .isEqualTo("alone\n".repeat(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {SRUN, MPIEXEC})
    void aTaskMayRunAnotherProgramBeforeTheOneThatJoins(String launcher) throws Exception {
        assertThat(tasks(launcher, 2, "0|3) " + NEVER_JOINS + "; " + COUNTS + ";; *) " + COUNTS)
                        .succeeds()
                        .lines())
                .containsExactlyInAnyOrder("alone", "alone", "4", "4", "4", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {SRUN, MPIEXEC})
    void aTaskThatEndsWithoutJoiningEndsThoseThatWaitForIt(String launcher) throws Exception {
        String others = ";; *) exec " + COUNTS;
        String ended = UUID.randomUUID().toString();
        fails(tasks(launcher, 1, "1) exec " + NEVER_JOINS + others), "rank 1 has ended without joining");
        fails(
                tasks(
                        launcher,
                        1,
                        "1) " + MPJAVA + " NoSuch; touch " + ended + ";; *) until [ -e " + ended
                                + " ]; do sleep 0.1; done; exec " + COUNTS),
                "rank 1 has ended without joining");
        fails(tasks(launcher, 2, "1) true" + others), "rank 0 on a waits for a task on its host that has ended");
    }

    private static void fails(Cluster.Task job, String message) throws Exception {
        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains(message);
    }

    /** Starts tasks on a and b. Each runs a script, in which these are the cases for its rank. */
    private static Cluster.Task tasks(String launcher, int perHost, String cases) throws Exception {
        Path script = Files.writeString(
                Files.createTempFile(cluster.folder, "task", ""), "case $PMI_RANK in " + cases + ";; esac\n");
        return cluster.start("head", launcher + perHost + " -n " + 2 * perHost + " sh " + script);
    }
}
