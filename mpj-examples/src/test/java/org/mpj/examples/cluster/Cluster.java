package org.mpj.examples.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Hosts made of namespaces, on a network that reaches nothing else. Needs root.
 *
 * <pre>
 * head 10.77.0.1 --+-- a 10.77.0.2        each host also has fd77::N, a container bridge with 172.17.0.1,
 *                  +-- b 10.77.0.3        and a name that it resolves to 127.0.1.1
 *                  +-- c 10.77.0.4
 * </pre>
 *
 * The first process of each host reads a pipe from this JVM, so all of them end with it.
 */
final class Cluster implements AutoCloseable {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    static final String MPJRUN = ROOT.resolve("bin/mpjrun").toString();
    static final String MPJAVA = ROOT.resolve("bin/mpjava").toString();
    static final String PROGRAMS =
            Path.of("target/test-classes").toAbsolutePath().toString();
    static final List<String> NODES = List.of("a", "b", "c");

    private static final List<String> HOSTS = List.of("head", "a", "b", "c");
    private static final Duration DEADLINE = Duration.ofSeconds(90);

    final Path folder;
    private final Map<String, Process> hosts = new LinkedHashMap<>();
    private final Map<String, Long> firstProcesses = new HashMap<>();

    Cluster(Path folder) throws Exception {
        this.folder = folder;
        for (String host : HOSTS) {
            boot(host);
        }
        run("head", "ip link add net type bridge; ip link set net up");
        for (String host : HOSTS) {
            wire(host);
        }
        run("head", "ssh-keygen -q -t ed25519 -N '' -f key");
        Files.writeString(folder.resolve("ssh_config"), """
                IdentityFile %s/key
                StrictHostKeyChecking no
                UserKnownHostsFile /dev/null
                LogLevel ERROR
                KexAlgorithms curve25519-sha256
                """.formatted(folder));
        for (String host : HOSTS) {
            // An empty home keeps this machine's own login scripts and keys out of it.
            run(host, """
                    mount --bind ssh_config /etc/ssh/ssh_config
                    mount -t tmpfs none /run; mkdir /run/sshd /run/home
                    /usr/sbin/sshd -f /dev/null -h $PWD/key -o AuthorizedKeysFile=$PWD/key.pub -o StrictModes=no -o SetEnv=HOME=/run/home
                    """);
        }
        for (String host : HOSTS) {
            await("sshd on " + host, () -> !run(host, "ss -Hltn 'sport = 22'").isBlank());
        }
    }

    private void boot(String host) throws Exception {
        Process holder = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--uts",
                        "--pid",
                        "--kill-child",
                        "--mount-proc",
                        "bash",
                        "-c",
                        "echo; cat; true")
                .redirectErrorStream(true)
                .start();
        hosts.put(host, holder);
        assertThat(holder.inputReader(UTF_8).readLine()).as("what unshare said").isEmpty();
        firstProcesses.put(host, holder.children().findFirst().orElseThrow().pid());
        Files.write(
                folder.resolve("hosts." + host),
                Stream.concat(
                                Stream.of("127.0.0.1 localhost"),
                                HOSTS.stream()
                                        .map(each -> (each.equals(host) ? "127.0.1.1" : address(each)) + " " + each))
                        .toList());
        run(host, "hostname %1$s; mount --bind hosts.%1$s /etc/hosts; ip link set lo up".formatted(host));
    }

    private void wire(String host) throws Exception {
        finish(new ProcessBuilder(
                        "ip",
                        "link",
                        "add",
                        "to-" + host,
                        "netns",
                        "" + firstProcesses.get("head"),
                        "type",
                        "veth",
                        "peer",
                        "name",
                        "eth0",
                        "netns",
                        "" + firstProcesses.get(host)))
                .succeeds();
        run("head", "ip link set to-" + host + " master net up");
        run(host, """
                ip address add %s/24 dev eth0; ip address add fd77::%d/64 dev eth0 nodad; ip link set eth0 up
                ip link add docker0 type veth peer name container; ip address add 172.17.0.1/16 dev docker0
                ip link set docker0 up; ip link set container up
                """.formatted(address(host), HOSTS.indexOf(host) + 1));
    }

    static String address(String host) {
        return "10.77.0." + (HOSTS.indexOf(host) + 1);
    }

    /** Starts a controller on the head, and a node with 4 CPUs and 4 mock GPUs on each other host. */
    void startSlurm() throws Exception {
        Files.writeString(folder.resolve("slurm.conf"), """
                ClusterName=test
                SlurmctldHost=head(10.77.0.1)
                SlurmUser=root
                AuthInfo=socket=%1$s/munge.socket
                ProctrackType=proctrack/linuxproc
                TaskPlugin=task/none
                SelectType=select/cons_tres
                SelectTypeParameters=CR_CPU
                SlurmdParameters=config_overrides
                SchedulerParameters=batch_sched_delay=0,bf_interval=1
                GresTypes=gpu
                MailProg=/bin/true
                StateSaveLocation=/run/slurm
                SlurmdSpoolDir=/run/slurm
                SlurmctldLogFile=%1$s/slurmctld.log
                NodeName=a,b,c NodeAddr=10.77.0.2,10.77.0.3,10.77.0.4 CPUs=4 Gres=gpu:4
                PartitionName=all Nodes=a,b,c Default=YES
                """.formatted(folder));
        Files.writeString(folder.resolve("gres.conf"), "Name=gpu File=/run/gpu[0-3]\n");
        run("head", """
                mungekey --keyfile $PWD/munge.key
                munged --force --key-file $PWD/munge.key --socket $PWD/munge.socket --pid-file /run/munged.pid \
                  --log-file /run/munged.log --seed-file /run/munged.seed
                mkdir /run/slurm; slurmctld
                """);
        for (String node : NODES) {
            run(node, "mkdir /run/slurm; for i in 0 1 2 3; do mknod /run/gpu$i c 1 3; done; slurmd");
        }
        await(
                "idle nodes",
                () -> finish(command("head", "sinfo -h -o '%D %t'"))
                        .out()
                        .strip()
                        .equals("3 idle"));
    }

    /** Makes a host drop all that another sends it. */
    void block(String host, String sender) throws Exception {
        filter(host, "ip saddr " + address(sender) + " drop");
        filter(host, "ip6 saddr fd77::" + (HOSTS.indexOf(sender) + 1) + " drop");
    }

    /** Adds a rule of nftables for a host's incoming packets. */
    void filter(String host, String rule) throws Exception {
        run(
                host,
                "nft 'add table inet wall; add chain inet wall input { type filter hook input priority 0; }; add rule inet wall input "
                        + rule + "'");
    }

    void heal() throws Exception {
        for (String host : HOSTS) {
            run(host, "nft flush ruleset");
        }
    }

    void awaitNoJava() throws Exception {
        for (String host : HOSTS) {
            awaitNoJava(host);
        }
    }

    void awaitNoJava(String host) throws Exception {
        await(
                "the end of every JVM on " + host,
                () -> run(host, "pgrep -x -r R,S,D,T java || true").isEmpty());
    }

    /** Runs a script that must succeed, and returns its output. */
    String run(String host, String script) throws Exception {
        return finish(command(host, script)).succeeds();
    }

    Task start(String host, String script) throws IOException {
        return new Task(command(host, script));
    }

    private Task finish(ProcessBuilder command) throws Exception {
        Task task = new Task(command);
        task.exitCode();
        return task;
    }

    private ProcessBuilder command(String host, String script) {
        ProcessBuilder command = new ProcessBuilder(
                "nsenter",
                "--target",
                "" + firstProcesses.get(host),
                "--net",
                "--uts",
                "--pid",
                "--mount",
                "bash",
                "-ec",
                "cd \"$0\"\n" + script,
                folder.toString());
        command.environment()
                .putAll(Map.of(
                        "MPJ_NO_BUILD",
                        "1",
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SLURM_CONF",
                        folder + "/slurm.conf"));
        return command;
    }

    static void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            assertThat(System.nanoTime() - start).as("the wait for " + what).isLessThan(DEADLINE.toNanos());
            Thread.sleep(50);
        }
    }

    @Override
    public void close() throws IOException {
        for (Process holder : hosts.values()) {
            holder.getOutputStream().close();
        }
    }

    /** A command that runs on a host. */
    final class Task {
        private final Path out = Files.createTempFile(folder, "out", "");
        private final Path err = Files.createTempFile(folder, "err", "");
        private final Process process;

        private Task(ProcessBuilder command) throws IOException {
            process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            process.getOutputStream().close();
        }

        String out() throws IOException {
            return Files.readString(out);
        }

        String err() throws IOException {
            return Files.readString(err);
        }

        /** Waits for a line that starts with the prefix, and returns its rest. */
        String awaitLine(String prefix) throws Exception {
            await(prefix, () -> out().contains(prefix) || !process.isAlive());
            assertThat(out()).as(err()).contains(prefix);
            return out().lines()
                    .filter(line -> line.startsWith(prefix))
                    .findFirst()
                    .orElseThrow()
                    .substring(prefix.length());
        }

        void awaitError(String text) throws Exception {
            await(text, () -> err().contains(text) || !process.isAlive());
            assertThat(err()).contains(text);
        }

        int exitCode() throws Exception {
            assertThat(process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS))
                    .as("it ends; so far it said %s%s", out(), err())
                    .isTrue();
            return process.exitValue();
        }

        String succeeds() throws Exception {
            assertThat(exitCode()).as(err()).isZero();
            return out();
        }
    }
}
