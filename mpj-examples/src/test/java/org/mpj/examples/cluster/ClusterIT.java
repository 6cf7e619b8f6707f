package org.mpj.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.examples.cluster.Cluster.MPJAVA;
import static org.mpj.examples.cluster.Cluster.MPJRUN;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on several hosts, through real sshd, Slurm and mpiexec. */
class ClusterIT extends OnCluster {
    private static final String CENSUS = Programs.command(Programs.Census.class);
    private static final String CHATTER = Programs.command(Programs.Chatter.class);

    @BeforeAll
    static void prepare() throws Exception {
        cluster.startSlurm();
        Files.writeString(cluster.folder.resolve("hosts"), "a slots=2\r\nb:2\r\nc\r\nc\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SampleSort 1000000", "Life"})
    void anExampleChecksItsResultAcrossHosts(String example) throws Exception {
        assertThat(cluster.run("head", MPJRUN + " --hostfile hosts org.mpj.examples." + example))
                .isNotBlank();
    }

    @Test
    void ranksShareMemoryWithinAHostAndUseIpv6AndAPortRangeBetweenHosts() throws Exception {
        cluster.filter("b", "iifname eth0 tcp flags syn / syn,ack tcp dport != { 22, 20000-20001 } drop");
        cluster.filter("b", "meta nfproto ipv4 tcp dport 20000-20001 drop");
        assertThat(cluster.run("a", MPJRUN + " -H a:2,b --interface fd77::/64 --port-range 20000-20001" + CENSUS))
                .isEqualTo("a:2 a:2 b:1\n");
    }

    @Test
    void aPathIsFoundWhenTheFirstAddressIsDead() throws Exception {
        cluster.filter("b", "ip6 saddr fd77::2 drop");
        cluster.filter("c", "ip saddr 10.77.0.2 drop");
        assertThat(cluster.run("head", MPJRUN + " -H a,b,c" + CENSUS)).isEqualTo("a:1 b:1 c:1\n");
    }

    @Test
    void hostsWithNoPathSayWhatTheyTried() throws Exception {
        cluster.block("b", "a");
        Cluster.Task job = cluster.start("head", MPJRUN + " -H a,b --silence-timeout 3" + CENSUS);
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err())
                .contains("tried ", "10.77.0.", "fd77:", "no answer in 3 s")
                .doesNotContain("172.17", "127.0");
    }

    @Test
    void aKilledRankIsNamedWithItsHost() throws Exception {
        Cluster.Task job = cluster.start("head", MPJRUN + " -H a,b,c" + CHATTER + "never");
        cluster.run("b", "kill -9 " + job.awaitLine("rank 1 is process "));
        assertThat(job.exitCode()).isEqualTo(137);
        assertThat(job.err())
                .startsWith("mpjrun: rank 1 on b was killed by signal 9")
                .hasLineCount(1);
    }

    @Test
    void aCutBetweenTwoHostsEndsTheJob() throws Exception {
        Cluster.Task job = startAndCut("a,b", CHATTER + "never");
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err())
                .containsOnlyOnce("mpjrun: ")
                .contains("rank 0 on a", "rank 1 on b", "its host does not answer");
    }

    @Test
    void aCutIsNamedWhenOnlyOneEndHasNoticedIt() throws Exception {
        Cluster.Task job = startAndCut("a,b", Programs.command(Programs.Waits.class));
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err())
                .containsOnlyOnce("mpjrun: ")
                .contains("rank 0 on a threw", "rank 1 on b threw", "its host does not answer");
    }

    @Test
    void aRankThatGivesUpALinkTellsTheOtherEndThoughItsBytesAreStuck() throws Exception {
        Cluster.Task job = startAndCut("a,b", Programs.command(Programs.SendsAndRests.class) + "cut");
        cluster.run("b", "touch cut");
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err())
                .startsWith("mpjrun: rank 1 on b could not be reached while rank 0 on a needed it")
                .contains("Connection reset");
    }

    /** Its kernel gives up, and only the reset of the keep-alive connection can tell the other rank. */
    @Test
    void aCutEndsTheJobThoughTheRankThatNoLongerHearsIsStopped() throws Exception {
        Cluster.Task job = startAndCut("a,b", Programs.command(Programs.SendsAndRests.class) + "send");
        cluster.run(
                "b",
                "touch send; until ss -Htn | awk '$3 > 5000 { found = 1 } END { exit !found }'; do sleep 0.01; done; kill -STOP "
                        + job.awaitLine("rank 1 is linked, as process "));

        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err()).contains("rank 1 on b could not be reached", "Connection reset");
    }

    @Test
    void aCutInOneDirectionEndsTheJobThoughAllResetsAreLost() throws Exception {
        cluster.filter("a", "iifname eth0 tcp flags rst drop");
        Cluster.Task job = startAndCut("a,b", CHATTER + "never");
        cluster.run("b", "kill -STOP " + job.awaitLine("rank 1 is process "));

        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err()).contains("rank 1 on b could not be reached", "its host does not answer");
    }

    @Test
    void aCutThatSwallowsAMessageFailsAReceiveFromAnySource() throws Exception {
        Cluster.Task job = startAndCut("a,b,c", Programs.command(Programs.Farm.class) + "work");
        cluster.run("a", "touch work");
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err()).contains("ANY_SOURCE", "world rank 0 on a is gone: its host does not answer");
    }

    /** Starts ranks 0 and 1 on a and b. Once they are linked, b hears nothing from a, while a still hears b. */
    private static Cluster.Task startAndCut(String hosts, String program) throws Exception {
        Cluster.Task job = cluster.start("head", MPJRUN + " -H " + hosts + " --silence-timeout 3" + program);
        job.awaitLine("rank 0 is ");
        job.awaitLine("rank 1 is ");
        cluster.block("b", "a");
        return job;
    }

    @Test
    void aHostThatTheLauncherLosesEndsItsOwnRanks() throws Exception {
        Cluster.Task job = cluster.start("head", MPJRUN + " -H a,b --silence-timeout 3" + CHATTER + "never");
        job.awaitLine("rank 1 is process ");
        cluster.block("b", "head");
        cluster.block("head", "b");
        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err())
                .startsWith("mpjrun: lost host b (rank 1): it has been silent for 3 s")
                .containsOnlyOnce("mpjrun: ");
    }

    @Test
    void aLongPauseOfARankAndAShortOneOfTheNetworkHarmNothing() throws Exception {
        Cluster.Task job = cluster.start("head", MPJRUN + " -H a,b --silence-timeout 5" + CHATTER + "enough");
        String pid = job.awaitLine("rank 1 is process ");
        cluster.block("b", "a");
        cluster.run(
                "b",
                "sleep 1; nft flush ruleset; kill -STOP " + pid + "; sleep 7; kill -CONT " + pid + "; touch enough");
        job.succeeds();
        assertThat(job.err()).isEmpty();
    }

    @Test
    void ranksAreSpawnedOnHostsThatTheJobDidNotHave() throws Exception {
        String grows = Programs.command(Programs.Grows.class);
        assertThat(cluster.run("head", MPJRUN + " -H a:2" + grows + "b c")).isEqualTo("[a, a, b, c]\n");
        assertThat(cluster.run("a", MPJAVA + grows + "a b")).isEqualTo("[a, a, b]\n");
    }

    @Test
    void aRelayJoinsRanksThatHaveNoRouteToEachOther() throws Exception {
        cluster.block("a", "c");
        cluster.block("c", "a");
        List<Cluster.Task> parts = startRelayed(Programs.command(Programs.Flood.class));

        assertThat(parts.get(1).succeeds()).isEqualTo("a true\n");
        assertThat(parts.get(2).succeeds()).isEqualTo("c true\n");
        parts.get(0).succeeds();
    }

    @Test
    void aCutBehindARelayEndsEveryPart() throws Exception {
        List<Cluster.Task> parts = startRelayed(CHATTER + "never");
        parts.get(2).awaitLine("rank 1 is process ");
        cluster.block("b", "c");

        for (Cluster.Task part : parts) {
            assertThat(part.exitCode()).isEqualTo(1);
            assertThat(part.err()).contains("rank 1 on c");
        }
    }

    /** A server, a client whose rank is behind a relay with little memory, and a plain client. */
    private static List<Cluster.Task> startRelayed(String program) throws Exception {
        String mpjrun = MPJRUN + " --silence-timeout 3";
        Cluster.Task server = cluster.start("head", mpjrun + " --server 2");
        String address = " mpj:" + server.awaitLine("mpj:");
        return List.of(
                server,
                cluster.start(
                        "b",
                        "JDK_JAVA_OPTIONS='-Xmx32m -XX:MaxDirectMemorySize=8m' " + mpjrun + " --client 0" + address
                                + " --relay -H a" + program),
                cluster.start("c", mpjrun + " --client 1" + address + " -np 1" + program));
    }

    @Test
    void srunEndsTheJobWhenARankIsKilled() throws Exception {
        Cluster.Task job = cluster.start(
                "head",
                "srun --mpi=pmi2 --kill-on-bad-exit --nodelist a,b --nodes 2 --ntasks 2 " + MPJAVA + CHATTER + "never");
        cluster.run("b", "kill -9 " + job.awaitLine("rank 1 is process "));

        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains("b: task 1: Killed");
    }

    @Test
    void aBatchScriptNeedsNeitherHostsNorCountsNorSsh() throws Exception {
        Files.writeString(
                cluster.folder.resolve("batch"),
                "#!/bin/sh\nset -e\n" + MPJRUN + CENSUS + "\n" + MPJAVA + CENSUS + "\n");
        cluster.filter("b", "tcp dport 22 reject");
        assertThat(
                        cluster.run(
                                "head",
                                "sbatch --quiet --wait --nodelist a,b --nodes 2 --ntasks-per-node 2 --output batch.out batch || true; cat batch.out"))
                .isEqualTo("a:2 a:2 b:2 b:2\na:0\n");
    }

    /** SRUN_CPUS_PER_TASK does to Slurm 22.05 what sbatch's own variables do to later versions. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -w a -n 2 --cpus-per-task 2 --gpus-per-task 1 | a:4:0,1 a:4:0,1
            -w a -n 2 --ntasks-per-gpu 1                  | a:2:0,1 a:2:0,1
            -w a,b -N 2 -n 2 --gpus 8                     | a:1:0,1,2,3 b:1:0,1,2,3
            -w a -n 1 -c 2 : -w b -n 2 --gpus-per-task 1  | a:2:none b:2:0,1 b:2:0,1
            """)
    void theRanksOfANodeGetAllThatTheJobHasThere(String request, String granted) throws Exception {
        Files.writeString(
                cluster.folder.resolve("batch"), """
                #!/bin/sh
                export SRUN_CPUS_PER_TASK=1 SLURM_EXACT=1 SLURM_DEBUG=2 SLURM_STDOUTMODE=lost SRUN_OUTPUT=lost
                """ + MPJRUN + Programs.command(Programs.Granted.class) + "\n");
        assertThat(cluster.run(
                        "head",
                        "sbatch --quiet --wait --output batch.out " + request + " batch || true; cat batch.out"))
                .isEqualTo(granted + "\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun --mpi=pmi2 --nodelist a,b --nodes 2 --ntasks-per-node 2 ",
                "mpiexec.mpich -launcher ssh -localhost 10.77.0.1 -hosts a:2,b:2 -np 4 "
            })
    void anotherLauncherStartsTheRanksThroughPmi(String launcher) throws Exception {
        assertThat(cluster.run("head", launcher + MPJAVA + CENSUS)).isEqualTo("a:2 a:2 b:2 b:2\n");
        Cluster.Task job = cluster.start("head", launcher + MPJAVA + Programs.command(Programs.Throws.class));
        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains("rank 1 on a threw java.lang.IllegalStateException: boom");
    }

    @Test
    void aRankThatEndsWithoutJoiningEndsThoseThatWaitForIt() throws Exception {
        Cluster.Task job = cluster.start(
                "a", "mpiexec.mpich -launcher fork -np 2 " + MPJAVA + CENSUS + " : -np 1 " + MPJAVA + " NoSuch");
        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains("cannot find the class NoSuch", "rank 2 has ended without joining");
    }

    @Test
    void pmiWorksThroughAPortToo() throws Exception {
        assertThat(cluster.run("a", "mpiexec.mpich -launcher fork -pmi-port -np 2 " + MPJAVA + CENSUS))
                .isEqualTo("a:2 a:2\n");
    }

    @Test
    void srunWithoutPmiIsRefused() throws Exception {
        Cluster.Task job = cluster.start("head", "srun --mpi=none -n 2 " + MPJAVA + CENSUS);
        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains("SLURM_STEP_NUM_TASKS=2");
    }
}
