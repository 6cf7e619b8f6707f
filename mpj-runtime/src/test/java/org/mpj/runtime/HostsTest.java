package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.spi.Machine;

/** Jobs whose ranks are started through a remote shell. */
@DisabledOnOs(OS.WINDOWS)
class HostsTest {
    private FakeSsh ssh;

    @BeforeEach
    void makeTheShell(@TempDir Path folder) {
        ssh = new FakeSsh(folder);
    }

    static final class Echo {
        public static void main(String[] args) {
            Mpj.run(world -> System.out.println(world.rank() + "/" + world.allreduce(1, Op.SUM) + " "
                    + world.job().hostName() + " " + List.of(args) + " " + System.getenv("WORD") + " "
                    + System.getProperty("word")));
        }
    }

    @Test
    void textArrivesUnchangedThroughOneLoginForEachHost() throws Exception {
        String word = "a 'b' \"$HOME\" `c` \\ !";
        String echo = Echo.class.getName();
        ProcessBuilder command = ssh.command(
                "printf 'Welcome'\n" + FakeSsh.LOG_IN,
                "-H",
                "a:2,b",
                "-x",
                "WORD=" + word,
                "-Dword=" + word,
                "-np",
                "1",
                echo,
                word,
                "",
                ":",
                "x",
                ":",
                "-np",
                "2",
                "-Dword=own",
                "-Dmpj.collective.allreduce=ring",
                echo);
        assertThat(Run.finish(command).succeeds())
                .containsExactlyInAnyOrder(
                        "0/3 a [" + word + ", , :, x] " + word + " " + word,
                        "1/3 a [] " + word + " own",
                        "2/3 b [] " + word + " own");
        assertThat(ssh.logins()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void thisHostIsNeverLoggedInTo() throws Exception {
        String name = Machine.name();
        String hosts = "localhost,127.0.0.1,alias," + name + "," + name.replaceFirst("\\..*", "");
        assertThat(Run.finish(ssh.command("exit 9", "-H", hosts, "--dry-run", "Main"))
                        .succeeds())
                .contains("rank 4: " + name)
                .filteredOn(line -> line.startsWith("host "))
                .containsExactly("host " + name + ": local");
    }

    @Test
    void aDryRunShowsThePlacementAndStartsNothing() throws Exception {
        List<String> lines = Run.finish(ssh.command(
                        "exit 9",
                        "-H",
                        "a,me@b",
                        "--ranks-per-host",
                        "2",
                        "--map-by",
                        "host",
                        "--dry-run",
                        "Main",
                        "a b"))
                .succeeds();
        assertThat(lines).startsWith("rank 0: a", "rank 1: b", "rank 2: a", "rank 3: b");
        assertThat(lines.get(5)).startsWith("host b: /bin/sh ").contains(" me@b 'exec ");
        assertThat(lines.get(6)).startsWith("program of ranks 0-3: ").endsWith(" Main 'a b'");
        assertThat(ssh.logins()).isEmpty();
    }

    @Test
    void aSourceFileRunsAndStreamsPassBothWays() throws Exception {
        Path source = Files.writeString(ssh.folder().resolve("Cat.java"), """
                class Cat {
                    public static void main(String[] args) throws Exception {
                        System.in.transferTo(System.out);
                    }
                }
                """);
        String text = IntStream.range(0, 500_000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        Path input = Files.writeString(ssh.folder().resolve("input"), text);
        Run run = Run.finish(
                ssh.command(FakeSsh.LOG_IN, "-H", "a:2", source.toString()).redirectInput(input.toFile()));
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().equals(text)).as("the output is the input").isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            echo Permission denied >&2; exit 255     | exited with code 255     | Permission denied
            echo Trying >&2; exec sleep 100          | no answer in 1 s         | Trying
            echo MPJ agent 0.0.1; exec sleep 100     | it has MPJ 0.0.1         | but the launcher has
            """)
    void aLoginThatFailsIsReportedWithItsHost(String script, String cause, String detail) throws Exception {
        Run run = Run.finish(
                ssh.command(script, "-H", "b:2", "--start-timeout", script.contains("Trying") ? "1" : "60", "Main"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err())
                .startsWith("mpjrun: cannot start on host b (ranks 0-1): ")
                .contains(cause, detail);
        assertThat(ssh.logins()).containsExactly("b");
    }

    @Test
    void lsfGivesTheHostsOfAJob() throws Exception {
        ProcessBuilder command = ssh.command(FakeSsh.LOG_IN, Echo.class.getName());
        command.environment().put("LSB_MCPU_HOSTS", "a 2 b 1 ");
        assertThat(Run.finish(command).succeeds())
                .containsExactlyInAnyOrder("0/3 a [] null null", "1/3 a [] null null", "2/3 b [] null null");
    }

    @Test
    void gridEngineStartsAgentsThroughQrshUnlessSshIsGiven() throws Exception {
        Path qrsh =
                Files.createDirectories(ssh.folder().resolve("bin/lx-amd64")).resolve("qrsh");
        Files.writeString(qrsh, "#!/bin/sh\n[ \"$1 $2\" = '-inherit -V' ] && shift 2 && " + FakeSsh.LOG_IN + "\n");
        assertThat(qrsh.toFile().setExecutable(true)).isTrue();
        Path hostfile = Files.writeString(ssh.folder().resolve("pe_hostfile"), "b 1 all.q@b UNDEFINED\n");
        ProcessBuilder command = ssh.command(FakeSsh.LOG_IN, Echo.class.getName());
        command.environment()
                .putAll(Map.of(
                        "PE_HOSTFILE",
                        hostfile.toString(),
                        "SGE_RSH_COMMAND",
                        "builtin",
                        "SGE_ROOT",
                        ssh.folder().toString(),
                        "ARC",
                        "lx-amd64"));
        assertThat(Run.finish(command).succeeds()).containsExactly("0/1 b [] null null");
        assertThat(ssh.logins()).containsExactly("b");

        int option = command.command().indexOf("--ssh");
        command.command().subList(option, option + 2).clear();
        assertThat(Run.finish(command).succeeds()).containsExactly("0/1 b [] null null");
        assertThat(ssh.logins()).containsExactly("b");
    }

    /** The script has the number of its attempt on its host in {@code $n}. */
    private ProcessBuilder underKubeflow(String hosts, String script, String... args) throws IOException {
        Path hostfile = Files.writeString(ssh.folder().resolve("hostfile"), hosts);
        ProcessBuilder command = ssh.command("n=$(grep -cx \"$1\" \"$0.log\")\n" + script, args);
        command.environment().putAll(Map.of("K_MPI_JOB_ROLE", "launcher", "HYDRA_HOST_FILE", hostfile.toString()));
        return command;
    }

    @Test
    void underKubeflowALoginIsRetriedUntilTheWorkerIsUp() throws Exception {
        Run run = Run.finish(underKubeflow(
                "pi-launcher.pi.ns.svc:1\nb:1\n",
                "[ $n -gt 5 ] || { echo Refused $n >&2; exit 255; }\n" + FakeSsh.LOG_IN,
                Echo.class.getName()));
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out().lines())
                .containsExactlyInAnyOrder("0/2 " + Machine.name() + " [] null null", "1/2 b [] null null");
        assertThat(run.err()).isEqualTo("mpjrun: waiting up to 300 s for host b\n    Refused 5\n");
        assertThat(ssh.logins()).hasSize(6).containsOnly("b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo Refused >&2; exit 255", "[ $n -gt 2 ] && exec sleep 100; echo Refused >&2; exit 255"})
    void underKubeflowTheStartLimitGivesTheLastError(String later) throws Exception {
        Run run = Run.finish(underKubeflow(
                "b:1\n",
                "[ $n = 1 ] && { echo Unknown name >&2; exit 255; }\n" + later,
                "--start-timeout",
                "4",
                "Main"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err())
                .startsWith("mpjrun: cannot start on host b (rank 0): no answer in 4 s (--start-timeout)")
                .endsWith("\n    Refused\n")
                .hasLineCount(2);
    }

    @Test
    void underKubeflowAnotherFailureEndsTheJobAndItsRetries() throws Exception {
        Run run = Run.finish(underKubeflow("a:1\nb:1\n", "[ $1 = a ] && exit 255; echo No java >&2; exit 127", "Main"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("cannot start on host b", "exited with code 127", "No java");
        assertThat(ssh.logins()).containsOnlyOnce("b");
    }

    @Test
    void aClassPathEntryThatAHostLacksIsReported() throws Exception {
        Path entry = Files.createDirectory(ssh.folder().resolve("classes"));
        Run run = Run.finish(ssh.command(
                "rmdir '" + entry + "'\n" + FakeSsh.LOG_IN,
                "-H",
                "b",
                "-np",
                "1",
                Echo.class.getName(),
                ":",
                "-np",
                "1",
                "-cp",
                entry.toString(),
                "Main"));
        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).isEqualTo("mpjrun: host b lacks " + entry + ", which is on the class path\n");
    }

    static final class Waits {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.barrier();
                ProcessHandle self = ProcessHandle.current();
                System.out.println("pids" + world.rank() + " " + self.pid() + " "
                        + self.parent().orElseThrow().pid());
                world.recv(Buf.of(new int[1]), 1 - world.rank(), 0);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"0, rank 1 on b was killed by signal 9", "1, lost host b (rank 1): its connection has ended"})
    void aKilledRankOrAgentEndsTheJobEverywhere(int victim, String headline) throws Exception {
        try (Run run = Run.start(ssh.command(FakeSsh.LOG_IN, "-H", "a,b", Waits.class.getName()))) {
            long pid = Long.parseLong(run.awaitLines("pids1 ", 1).get(0).split(" ", -1)[victim]);
            run.noteProcesses();
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            assertThat(run.exitCode()).isNotZero();
            assertThat(run.err()).startsWith("mpjrun: " + headline).containsOnlyOnce("mpjrun: ");
            run.awaitNoProcess(Run.PROMISE);
        }
    }

    @Test
    void aKilledLauncherLeavesNothingOnAnyHost() throws Exception {
        try (Run run = Run.start(ssh.command(FakeSsh.LOG_IN, "-H", "a,b", Waits.class.getName()))) {
            run.awaitLines("pids", 2);
            assertThat(run.noteProcesses()).hasSize(4);
            run.process.destroyForcibly();
            run.awaitNoProcess(Run.PROMISE);
        }
    }
}
