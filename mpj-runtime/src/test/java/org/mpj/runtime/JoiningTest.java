package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.spi.Endpoint;
import org.mpj.spi.Transport;
import org.mpj.spi.TransportProvider;
import org.mpj.tcp.TcpTransportProvider;

/** Jobs that go well. */
class JoiningTest {
    @TempDir
    Path folder;

    /** Adds up its argument over the ranks, and prints the sum and its process id. */
    static final class Sum {
        public static void main(String[] args) {
            Mpj.run(world -> {
                System.out.println("sum " + world.allreduce(Integer.parseInt(args[0]), Op.SUM));
                System.out.println("pid " + ProcessHandle.current().pid());
            });
        }
    }

    @Test
    @Tag("slow")
    void fourJobsAtOnceStayApartAndLeaveNothing() throws Exception {
        List<Run> runs = new ArrayList<>();
        try {
            for (String term : List.of("1", "10", "100", "1000")) {
                runs.add(Run.start(Run.command(2, Sum.class, "-Djava.io.tmpdir=" + folder, term)
                        .directory(folder.toFile())));
            }
            List<String> sums = new ArrayList<>();
            for (Run run : runs) {
                assertThat(run.succeeds()).hasSize(4);
                sums.addAll(run.awaitLines("sum ", 2));
                assertThat(run.awaitLines("pid ", 2))
                        .allMatch(pid -> ProcessHandle.of(Long.parseLong(pid)).isEmpty());
            }

            assertThat(sums).containsExactly("2", "2", "20", "20", "200", "200", "2000", "2000");
            assertThat(folder).isEmptyDirectory();
        } finally {
            runs.forEach(Run::close);
        }
    }

    static final class Barriers {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.barrier();
                double start = Mpj.wtime();
                for (int round = 0; round < 1000; round++) {
                    world.barrier();
                }
                System.out.println(Mpj.wtime() - start);
            });
        }
    }

    @Test
    @Tag("slow")
    void eightRanksDoAThousandBarriersInSeconds() throws Exception {
        assertThat(Run.finish(8, Barriers.class).succeeds())
                .hasSize(8)
                .allSatisfy(seconds -> assertThat(Double.parseDouble(seconds)).isLessThan(20));
    }

    static final class Idle {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.barrier();
                Duration before = cpuTime();
                if (world.rank() == 0) {
                    Thread.sleep(10_000);
                }
                world.barrier();
                System.out.println(cpuTime().minus(before).toMillis());
            });
        }

        private static Duration cpuTime() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }

    @Test
    @Tag("slow")
    void aRankBlockedForTenSecondsUsesUnderATwentiethOfACore() throws Exception {
        assertThat(Run.finish(2, Idle.class).succeeds())
                .hasSize(2)
                .allSatisfy(millis -> assertThat(Long.parseLong(millis)).isLessThan(500));
    }

    static final class Again {
        public static void main(String[] args) {
            for (int round = 1; round <= 3; round++) {
                try (Job job = Mpj.init()) {
                    System.out.println(job.world().allreduce(round, Op.SUM));
                    if (round == 2) {
                        joinTwice();
                    }
                }
            }
        }

        private static void joinTwice() {
            try {
                Mpj.init().close();
            } catch (IllegalStateException e) {
                System.out.println("refused");
            }
        }
    }

    @Test
    void aProgramMayJoinAgainOnceItHasLeft() throws Exception {
        assertThat(Run.finish(2, Again.class, "--transport=tcp").succeeds())
                .containsExactlyInAnyOrder("2", "2", "4", "4", "refused", "refused", "6", "6");
    }

    static final class NeverCloses {
        public static void main(String[] args) {
            Communicator world = Mpj.init().world();
            int[] value = {world.rank() == 0 ? 42 : 0};
            if (world.rank() == 0) {
                world.send(Buf.of(value), 1, 0);
            } else {
                world.recv(Buf.of(value), 0, 0);
                System.out.println(value[0]);
            }
        }
    }

    @Test
    void aJobLeftOpenIsClosedAtExit() throws Exception {
        assertThat(Run.finish(2, NeverCloses.class).succeeds()).containsExactly("42");
    }

    static final class ExitsWhileListening {
        public static void main(String[] args) {
            Communicator world = Mpj.init().world();
            new Thread(() -> world.recv(Buf.of(new int[1]), world.rank(), 0)).start();
            System.out.println(world.allreduce(1, Op.SUM));
            System.exit(0);
        }
    }

    @Test
    void aReceiveThatTheExitCutsShortIsNoFailure() throws Exception {
        assertThat(Run.finish(2, ExitsWhileListening.class).succeeds()).containsExactly("2", "2");
    }

    static final class Waits {
        public static void main(String[] args) {
            Mpj.run(world -> {
                System.out.println("secret " + System.getenv("MPJ_SECRET"));
                System.out.println("port " + System.getenv("MPJ_AGENT_PORT"));
                System.in.read();
                world.barrier();
            });
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aStrangerCostsOneLineAndTheSecretIsOnNoCommandLine() throws Exception {
        try (Run run = Run.start(2, Waits.class)) {
            int port = Integer.parseInt(run.awaitLines("port ", 2).get(0));
            String secret = run.awaitLines("secret ", 2).get(0);
            assertThat(run.noteProcesses())
                    .hasSize(2)
                    .noneMatch(rank -> rank.info().commandLine().orElseThrow().contains(secret));
            try (Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                stranger.setSoTimeout(10_000);
                stranger.getOutputStream().write("GET / HTTP/1.1\r\n".getBytes(US_ASCII));
                stranger.getInputStream().readAllBytes();
            }
            run.process.getOutputStream().close();

            assertThat(run.exitCode()).isZero();
            assertThat(run.err()).startsWith("mpjrun: closed a connection").hasLineCount(1);
        }
    }

    public static final class Pigeon implements TransportProvider {
        @Override
        public String name() {
            return "pigeon";
        }

        @Override
        public Transport open(Endpoint endpoint) throws IOException {
            System.out.println("coo");
            return new TcpTransportProvider().open(endpoint);
        }
    }

    @Test
    void aTransportOfTheUsersIsFoundByName() throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(TransportProvider.class.getName()), Pigeon.class.getName());
        String classPath = folder + File.pathSeparator + Run.TEST_CLASSES;

        Run run = Run.finish(
                Run.command("-np", "1", "-cp", classPath, "--transport", "pigeon", Sum.class.getName(), "5"));

        assertThat(run.succeeds()).startsWith("coo", "sum 5");
    }

    static final class StartsJava {
        public static void main(String[] args) throws Exception {
            String java = ProcessHandle.current().info().command().orElseThrow();
            new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Sum.class.getName(), "5")
                    .inheritIO()
                    .start()
                    .waitFor();
        }
    }

    @Test
    void plainJavaIsAWorldOfOneEvenUnderARank() throws Exception {
        Run run = Run.finish(2, StartsJava.class);

        assertThat(run.exitCode()).isZero();
        assertThat(run.out().lines().filter(line -> line.startsWith("sum "))).containsExactly("sum 5", "sum 5");
    }
}
