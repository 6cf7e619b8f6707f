package org.mpj.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.examples.cluster.Cluster.MPJRUN;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.Launch;
import org.mpj.Mpj;

/** What a capture between hosts shows, and jobs that start with no ssh. */
class EncryptionIT extends OnCluster {
    private static final String MESSAGE = "attack at dawn";

    /** Every rank's properties travel with its address, over the connections of servers and ports. */
    private static final String PROPERTY = "mpj.silence.timeout";

    /** Rank 0 sends a text to all. With an argument, it first spawns a rank on that host. */
    static final class Announces {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Communicator all =
                        world.job().parent().map(parent -> parent.merge(true)).orElse(world);
                if (args.length > 0) {
                    all = world.spawn(Launch.of(Announces.class).hosts(args), 0).merge(false);
                }
                String text = all.objects(Codec.utf8()).bcast(all.rank() == 0 ? MESSAGE : null, 0);
                System.out.println(all.rank() + " of " + all.size() + ": " + text.equals(MESSAGE));
            });
        }
    }

    @BeforeAll
    static void prepare() throws Exception {
        cluster.run("head", "head -c 32 /dev/urandom | base64 >secret");
    }

    private static Cluster.Task node(String host, int number, String rest) throws IOException {
        return cluster.start(
                host,
                MPJRUN + " --nodes 2 --rendezvous a:7400 --secret-file secret --node-rank " + number + " " + rest);
    }

    @ParameterizedTest
    @CsvSource({"nodes, false", "nodes, true", "relay, false", "relay, true", "spawn, false", "spawn, true"})
    void aCaptureShowsMessagesAndControlRecordsOnlyWithPlaintext(String start, boolean plaintext) throws Exception {
        String options = " --silence-timeout 30" + (plaintext ? " --plaintext" : "");
        String program = Programs.command(Announces.class);
        Cluster.Task capture = cluster.start(
                "head", "echo pid $$; exec tcpdump -Z root --immediate-mode -B 65536 -U -ni to-b -w capture 2>&1");
        capture.awaitLine("tcpdump: listening");

        List<Cluster.Task> parts = new ArrayList<>();
        if (start.equals("nodes")) {
            parts.add(node("b", 1, options + " -np 1" + program));
            parts.add(node("a", 0, options + " -np 1" + program));
        } else if (start.equals("spawn")) {
            parts.add(cluster.start("a", MPJRUN + options + " -np 1" + program + "b"));
        } else {
            parts.add(cluster.start("head", MPJRUN + options + " --server 2"));
            String client = " mpj:" + parts.get(0).awaitLine("mpj:") + options + " -np 1";
            parts.add(cluster.start("b", MPJRUN + " --client 0" + client + " --relay" + program));
            parts.add(cluster.start("c", MPJRUN + " --client 1" + client + program));
        }
        StringBuilder out = new StringBuilder();
        for (Cluster.Task part : parts) {
            out.append(part.succeeds());
        }
        Path file = cluster.folder.resolve("capture");
        cluster.run("b", "(echo the last packet >/dev/udp/" + Cluster.address("a") + "/9)");
        Cluster.await(
                "the capture's end",
                () -> Files.readString(file, StandardCharsets.ISO_8859_1).contains("the last packet"));
        cluster.run("head", "kill " + capture.awaitLine("pid "));
        capture.succeeds();

        assertThat(out).contains("0 of 2: true", "1 of 2: true");
        String packets = Files.readString(file, StandardCharsets.ISO_8859_1);
        assertThat(List.of(packets.contains(MESSAGE), packets.contains(PROPERTY)))
                .containsOnly(plaintext);
    }

    @Test
    void aByteThatIsChangedOnTheWayEndsTheJob() throws Exception {
        Cluster.Task job =
                cluster.start("head", MPJRUN + " -H a,b" + Programs.command(Programs.Chatter.class) + "never");
        job.awaitLine("rank 1 is process ");

        cluster.filter("b", "ip saddr " + Cluster.address("a") + " meta length > 1000 @th,4000,16 set 0x5555");
        cluster.filter("b", "ip6 saddr fd77::2 meta length > 1000 @th,4000,16 set 0x5555");

        assertThat(job.exitCode()).isEqualTo(1);
        assertThat(job.err()).containsOnlyOnce("mpjrun: ").contains("a byte is changed on the way");
    }

    @Test
    void ranksThatDisagreeOnPlaintextFail() throws Exception {
        String task = Cluster.MPJAVA + " -Dmpj.plaintext=%s" + Programs.command(Announces.class);
        Cluster.Task job = cluster.start(
                "head",
                "mpiexec.mpich -launcher ssh -localhost 10.77.0.1 -hosts a,b -np 1 " + task.formatted(true)
                        + " : -np 1 " + task.formatted(false));

        assertThat(job.exitCode()).isNotZero();
        assertThat(job.err()).contains("--plaintext (mpj.plaintext); give that to all sides or to none");
    }

    @Test
    void aSecondNodeZeroIsRefused() throws Exception {
        String program = "-Dmpj.log.level=debug -np 1" + Programs.command(Announces.class);
        Cluster.Task first = node("a", 0, program);
        Cluster.await("node 0", () -> first.err().contains("1 of 2"));

        Cluster.Task second = node("c", 0, program);

        assertThat(second.exitCode()).isEqualTo(1);
        assertThat(second.err()).contains("node 0 has come already");
        node("b", 1, program).succeeds();
        first.succeeds();
    }

    /** Pod 1 starts first, and the name of pod 0 appears only later. Neither pod has an sshd that could be reached. */
    @Test
    void theCommandOfTheKubernetesJobRuns() throws Exception {
        String manifest = Files.readString(Cluster.ROOT.resolve("deploy/kubernetes/job.yaml"));
        String command = manifest.substring(manifest.indexOf("command:"))
                .lines()
                .skip(1)
                .map(String::strip)
                .takeWhile(line -> line.startsWith("- "))
                .map(line -> line.substring(2))
                .collect(Collectors.joining(" "));
        Files.writeString(cluster.folder.resolve("pod"), """
                mkdir -p etc$1/mpj; mount -t overlay -o lowerdir=etc$1:/etc none /etc
                mount -t tmpfs none /opt; ln -s %s /opt/mpj
                hostname mpj-$1; JOB_COMPLETION_INDEX=$1 exec %s
                """.formatted(Cluster.ROOT, command));
        for (int pod = 0; pod < 2; pod++) {
            cluster.filter(Cluster.NODES.get(pod), "tcp dport 22 reject");
            cluster.run(
                    "head",
                    "mkdir -p etc%1$d/mpj; cp secret etc%1$d/mpj; echo hosts: files >etc%1$d/nsswitch.conf; : >etc%1$d/hosts"
                            .formatted(pod));
        }
        String debug = "JDK_JAVA_OPTIONS=-Dmpj.log.level=debug ";
        Cluster.Task second = cluster.start("b", debug + "unshare --mount --uts sh -e pod 1");
        Cluster.Task first = cluster.start("a", "unshare --mount --uts sh -e pod 0");
        Cluster.await(
                "a failed look-up", () -> second.err().contains("waiting for node 0 at mpj-0.mpj:7400: mpj-0.mpj"));

        cluster.run("head", "echo " + Cluster.address("a") + " mpj-0.mpj | tee -a etc0/hosts >>etc1/hosts");

        assertThat(first.succeeds()).contains("4 ranks");
        second.succeeds();
    }
}
