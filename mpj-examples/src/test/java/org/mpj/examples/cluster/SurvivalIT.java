package org.mpj.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.examples.cluster.Cluster.MPJAVA;
import static org.mpj.examples.cluster.Cluster.MPJRUN;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Jobs that lose a host or a link, and go on. A pool, a loop of ULFM's calls and a resilient job run side by side, to share the wait. */
class SurvivalIT extends OnCluster {
    private static final List<Class<?>> PROGRAMS =
            List.of(SurvivalPrograms.Pool.class, SurvivalPrograms.Ulfm.class, SurvivalPrograms.Restarts.class);

    private final List<Cluster.Task> jobs = new ArrayList<>();

    /** The jobs end once this file exists. */
    private Path enough;

    private Path temporary;

    @BeforeEach
    void chooseFiles() throws IOException {
        Path folder = Files.createTempDirectory(cluster.folder, "test");
        enough = folder.resolve("enough");
        temporary = Files.createDirectory(folder.resolve("tmp"));
    }

    @AfterEach
    void letJobsEnd() throws IOException {
        Files.write(enough, new byte[0]);
    }

    private String program(Class<?> main) {
        return " -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + temporary + Programs.command(main) + enough;
    }

    /** Starts each program over ssh, with these hosts for its ranks, and waits until all are at work. */
    private void startAll(String... hosts) throws Exception {
        for (Class<?> main : PROGRAMS) {
            // TLS is most of a rank's start, so only the job that makes new links after a loss has it.
            String tls = main.equals(SurvivalPrograms.Restarts.class) ? "" : " --plaintext";
            String options = tls + " --silence-timeout 3 -H " + String.join(",", hosts);
            Cluster.Task job = cluster.start("head", MPJRUN + options + program(main));
            jobs.add(job);
            for (int rank = 0; rank < hosts.length; rank++) {
                job.awaitLine("rank " + rank + " on " + hosts[rank] + " is process ");
            }
        }
    }

    /** Signals the jobs' agents on b, and then their ranks there. Returns the ids of those processes. */
    private String signalHostB(String signal) throws Exception {
        List<String> ranks = new ArrayList<>();
        for (Cluster.Task job : jobs) {
            job.out()
                    .lines()
                    .filter(line -> line.contains(" on b is process "))
                    .forEach(line -> ranks.add(line.substring(line.lastIndexOf(' ') + 1)));
        }
        String all = cluster.run("b", "ps -o ppid= -p " + String.join(",", ranks) + " | sort -u | xargs")
                        .strip()
                + " " + String.join(" ", ranks);
        cluster.run("b", "kill -" + signal + " " + all);
        return all;
    }

    /** Waits until every launcher has said this, and the last job, which is the resilient one, works again. */
    private void awaitRecovery(String message) throws Exception {
        for (Cluster.Task job : jobs) {
            job.awaitError(message);
        }
        Cluster.Task resilient = jobs.get(jobs.size() - 1);
        resilient.awaitError("all ranks begin again");
        resilient.awaitError("mpj: resuming from ");
    }

    /** Lets the jobs end, each with one message. */
    private void assertAllSurvive() throws Exception {
        Files.write(enough, new byte[0]);
        for (Cluster.Task job : jobs) {
            assertThat(job.succeeds()).containsOnlyOnce(SurvivalPrograms.RIGHT);
            assertThat(job.err()).containsOnlyOnce("mpjrun: ");
        }
        assertNoStrayFile();
    }

    private void assertNoStrayFile() throws Exception {
        cluster.awaitNoJava();
        assertThat(Path.of(enough + ".checkpoints")).isEmptyDirectory();
        assertThat(temporary).isEmptyDirectory();
    }

    private String lastOutput() throws IOException {
        return jobs.get(jobs.size() - 1).out();
    }

    @Test
    void aHostWhoseProcessesAreKilledIsSurvivedAndItsRanksAreSpreadOverTheOthers() throws Exception {
        startAll("a", "b", "b", "c");
        signalHostB("KILL");
        awaitRecovery("mpjrun: lost host b (ranks 1-2): ");

        assertAllSurvive();
        assertThat(lastOutput()).containsPattern("rank [12] on a").containsPattern("rank [12] on c");
    }

    @Test
    void aHostWhoseLinkIsCutIsSurvivedAndEndsItsOwnRanks() throws Exception {
        startAll("a", "b", "c");
        cluster.run("head", "ip link set to-b nomaster");
        try {
            awaitRecovery("mpjrun: "); // a rank may miss the host before the launcher does
            assertAllSurvive();
        } finally {
            cluster.run("head", "ip link set to-b master net");
        }
        assertThat(lastOutput()).containsPattern("rank 1 on [ac]");
    }

    @Test
    void aFrozenHostThatComesBackIsShutOut() throws Exception {
        startAll("a", "b", "c");
        String frozen = signalHostB("STOP");
        try {
            awaitRecovery("mpjrun: lost host b (rank 1): it has been silent for 3 s");
        } finally {
            cluster.run("b", "kill -CONT " + frozen);
        }
        cluster.awaitNoJava("b");

        assertAllSurvive();
        assertThat(lastOutput()).containsPattern("rank 1 on [ac]");
    }

    @Test
    void aCutBetweenTwoLiveHostsCostsOneRank() throws Exception {
        startAll("a", "b", "c");
        cluster.block("a", "b");
        cluster.block("b", "a");
        Files.createFile(enough); // so the pool is about to end when it misses its worker
        awaitRecovery("mpjrun: ended a rank that is cut off");

        assertAllSurvive();
        assertThat(jobs.get(0).err()).as("the pool needs its rank 0").contains("cut off (rank 1)");
    }

    /** The batch script runs on a, and writes to the files of sbatch. */
    @Test
    void aBatchJobWithNoKillSurvivesANodeThatSlurmTakesDown() throws Exception {
        cluster.startSlurm();
        Files.writeString(
                cluster.folder.resolve("batch"),
                "#!/bin/sh\n" + MPJRUN + program(SurvivalPrograms.Restarts.class) + "\n");
        Cluster.Task job = cluster.start(
                "head",
                "sbatch --quiet --wait --no-kill --nodes 3 --ntasks-per-node 1 --open-mode append"
                        + " --output $(readlink /proc/$$/fd/1) --error $(readlink /proc/$$/fd/2) batch");
        jobs.add(job);
        job.awaitLine("rank 1 on b is process ");
        signalHostB("KILL");
        cluster.run("head", "scontrol update nodename=b state=down reason=lost");
        awaitRecovery("mpjrun: lost host b (rank 1): ");

        assertAllSurvive();
        assertThat(lastOutput()).containsPattern("rank 1 on [ac]");
    }

    private Cluster.Task underPmi(Class<?> main) throws IOException {
        return cluster.start("a", "mpiexec.mpich -launcher fork -np 2 " + MPJAVA + program(main));
    }

    @Test
    void underPmiToleratingFailuresIsRefusedWhileThePoolAndCheckpointsWarn() throws Exception {
        String why = "this job's launcher ends the job when a rank dies; start it with mpjrun";
        Files.createFile(enough);

        Cluster.Task ulfm = underPmi(SurvivalPrograms.Ulfm.class);
        assertThat(ulfm.exitCode()).isNotZero();
        assertThat(ulfm.err()).contains("UnsupportedOperationException", "tolerateFailures", why);

        Cluster.Task pool = underPmi(SurvivalPrograms.Pool.class);
        assertThat(pool.succeeds()).contains(SurvivalPrograms.RIGHT);
        assertThat(pool.err()).contains("WARN", "cannot survive a death", why).hasLineCount(1);

        Cluster.Task resilient = underPmi(SurvivalPrograms.Restarts.class);
        assertThat(resilient.succeeds()).contains(SurvivalPrograms.RIGHT);
        assertThat(resilient.err()).contains("WARN", "a death ends this job").hasLineCount(1);
        assertNoStrayFile();
    }
}
