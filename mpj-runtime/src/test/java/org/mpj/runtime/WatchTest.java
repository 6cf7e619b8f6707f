package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Mpj;
import org.mpj.Op;

/** What the launcher tells of a job that hangs, and of one that runs. */
class WatchTest {
    @TempDir
    Path folder;

    /** Rank 2 computes for as many milliseconds as the argument says. Then all are stuck. */
    static final class Stuck {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<int[]> cell = Buf.of(new int[1]);
                if (world.rank() == 2) {
                    Thread.sleep(Long.parseLong(args[0]));
                    System.out.println("awake");
                    world.barrier();
                }
                world.send(cell, 1 - world.rank(), 1);
                world.recv(cell, 1 - world.rank(), 2);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void aDeadlockIsFoundOnceNoRankCanGoOn(String transport) throws Exception {
        Run run = Run.finish(3, Stuck.class, "--detect-deadlocks", "--transport=" + transport, "1500");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).isEqualToIgnoringNewLines("awake");
        assertThat(run.err())
                .startsWith("mpjrun: deadlock")
                .contains(
                        "rank 0: recv(source 1, tag 2) on \"world\" at WatchTest.java:",
                        "rank 2: barrier on \"world\"",
                        "0 -> 1 -> 0",
                        "near miss");
    }

    /** Rank 0 waits for a thread that no survey sees, and that waits for a line of input. */
    static final class SeemsStuck {
        public static void main(String[] args) {
            Mpj.run(world -> {
                Buf<int[]> cell = Buf.of(new int[1]);
                if (world.rank() == 1) {
                    world.recv(cell, 0, 5);
                    world.send(cell, 0, 6);
                    return;
                }
                Thread.sleep(4000);
                System.err.println("awake");
                ThreadGroup outside = Thread.currentThread().getThreadGroup().getParent();
                new Thread(outside, () -> {
                            new Scanner(System.in, UTF_8).nextLine();
                            world.send(cell, 1, 5);
                        })
                        .start();
                world.recv(cell, 1, 6);
            });
        }
    }

    @Test
    @Tag("slow")
    void byDefaultADeadlockIsReportedAndTheJobGoesOn() throws Exception {
        try (Run run = Run.start(2, SeemsStuck.class)) {
            run.await("the report", () -> run.err().contains("the job goes on"));
            assertThat(run.err())
                    .startsWith("awake\nmpjrun: deadlock")
                    .contains(
                            "rank 0: recv(source 1, tag 6)",
                            "rank 1: recv(source 0, tag 5) on \"world\" at WatchTest.java:");
            run.process.getOutputStream().write('\n');
            run.process.getOutputStream().close();
            assertThat(run.exitCode()).as(run.err()).isZero();
            assertThat(run.err()).containsOnlyOnce("mpjrun:");
        }
    }

    @Test
    @Tag("slow")
    void theTimeoutSaysWhatEachRankDoesAndTheTraceSurvivesIt() throws Exception {
        Path file = folder.resolve("run.json");
        Run run = Run.finish(3, Stuck.class, "--timeout=10", "--strict", "--trace=" + file, "60000");

        assertThat(run.exitCode()).isEqualTo(124);
        assertThat(run.err()).contains("rank 0: send(dest 1, tag 1) on \"world\"", "rank 2: sleeps", "0 -> 1 -> 0");
        assertThat(events(file, "B"))
                .filteredOn(event -> event.get("name").getAsString().equals("send"))
                .hasSize(2);
    }

    static final class Rounds {
        public static void main(String[] args) {
            Mpj.run(world -> {
                world.setName("\"</script>\n\u00e9");
                Buf<byte[]> data = Buf.of(new byte[1000]);
                for (int round = 0; round < 1000; round++) {
                    world.sendrecv(data, (world.rank() + 1) % world.size(), 5, data, Comm.ANY_SOURCE, 5);
                }
            });
        }
    }

    static List<JsonObject> events(Path file, String phase) throws IOException {
        return JsonParser.parseString(Files.readString(file))
                .getAsJsonObject()
                .getAsJsonArray("traceEvents")
                .asList()
                .stream()
                .map(JsonElement::getAsJsonObject)
                .filter(event -> event.get("ph").getAsString().equals(phase))
                .toList();
    }

    static Map<String, Double> flows(Path file, String phase) throws IOException {
        return events(file, phase).stream()
                .collect(Collectors.toMap(
                        event -> event.get("id").getAsString(),
                        event -> event.get("ts").getAsDouble()));
    }

    @Test
    @Tag("slow")
    @DisabledOnOs(OS.WINDOWS)
    void aTraceOfTwoHostsHasEveryCallAndBothEndsOfEveryArrow() throws Exception {
        Path file = folder.resolve("run.json");
        Run run = Run.finish(new FakeSsh(folder)
                .command(FakeSsh.LOG_IN, "-H", "a:2,b", "--trace", file.toString(), Rounds.class.getName()));

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err()).containsPattern("(?m)^  2 .* 1,000 +1.00 MB$");
        assertThat(events(file, "M"))
                .extracting(event -> event.get("args").toString())
                .contains("{\"name\":\"rank 2 on b\"}");
        assertThat(events(file, "B"))
                .hasSameSizeAs(events(file, "E"))
                .filteredOn(event -> event.get("name").getAsString().equals("sendrecv"))
                .hasSize(3000)
                .allMatch(event -> event.getAsJsonObject("args")
                        .get("communicator")
                        .getAsString()
                        .equals("\"</script>\n\u00e9"));
        Map<String, Double> arrivals = flows(file, "f");
        assertThat(flows(file, "s")).hasSize(3000).containsOnlyKeys(arrivals.keySet());
    }

    static final class FloodsThenFails {
        public static void main(String[] args) {
            Mpj.run(world -> {
                if (world.rank() == 0) {
                    Files.writeString(
                            Path.of(args[0]),
                            Long.toString(ProcessHandle.current().pid()));
                }
                world.barrier();
                if (world.rank() == 0) {
                    while (true) {
                        System.out.println("x".repeat(10_000));
                    }
                }
                for (int round = 0; round < 40_000; round++) {
                    world.job().self().barrier();
                }
                world.job().abort(7);
            });
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void outputThatNobodyReadsHoldsUpNeitherATraceNorAFailure() throws Exception {
        Path pid = folder.resolve("pid");
        try (Run run = new Run(new FakeSsh(folder)
                .command(
                        FakeSsh.LOG_IN,
                        "-H",
                        "a:2",
                        "--trace",
                        folder.resolve("run.json").toString(),
                        FloodsThenFails.class.getName(),
                        pid.toString()))) {
            run.await("rank 0", () -> pid.toFile().length() > 0);
            long flooder = Long.parseLong(Files.readString(pid));
            run.await(
                    "the end of rank 0",
                    () -> ProcessHandle.of(flooder)
                            .flatMap(rank -> rank.info().command())
                            .isEmpty());

            run.process.getInputStream().transferTo(OutputStream.nullOutputStream());
            assertThat(run.exitCode()).as(run.err()).isEqualTo(7);
        }
    }

    @Test
    void onOneHostEveryArrowPointsForwardAndPastTheLimitOnlyTheTotalsGrow() throws Exception {
        Path file = folder.resolve("run.json");
        Run run = Run.finish(2, Rounds.class, "--trace=" + file, "-Dmpj.trace.limit=400");

        assertThat(run.err()).contains("1.00 MB", "end early");
        assertThat(events(file, "B")).hasSizeBetween(190, 210);
        Map<String, Double> departures = flows(file, "s");
        assertThat(flows(file, "f"))
                .hasSizeGreaterThan(190)
                .allSatisfy((id, time) -> assertThat(time).isGreaterThanOrEqualTo(departures.getOrDefault(id, 0.0)));
    }

    @Test
    void aTraceReplacesOnlyAnotherTrace() throws Exception {
        Path file = Files.writeString(folder.resolve("Program.java"), "class Program {}");
        Run refused = Run.finish(1, Greets.class, "--trace=" + file);

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("Program.java exists and is no trace");
        assertThat(file).hasContent("class Program {}");

        Files.delete(file);
        for (int run = 0; run < 2; run++) {
            assertThat(Run.finish(1, Greets.class, "--trace=" + file).exitCode())
                    .isZero();
        }
    }

    @Test
    void aTraceThatCannotBeWrittenFailsTheRun() throws Exception {
        Run run = Run.finish(1, Rounds.class, "--trace=" + folder.resolve("no/such.json"));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err()).contains("cannot write the trace", "such.json");
    }

    static final class Greets {
        public static void main(String[] args) {
            Mpj.run(world -> System.out.println("hello " + world.allreduce(1, Op.SUM)));
        }
    }

    @Test
    void aRankWaitsForItsDebugger() throws Exception {
        try (Run run = Run.start(2, Greets.class, "--debug=1:0")) {
            String port = run.awaitLines("Listening for transport dt_socket at address: ", 1)
                    .get(0);
            assertThat(run.out()).doesNotContain("hello");
            try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port))) {
                byte[] greeting = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
                debugger.getOutputStream().write(greeting);
                assertThat(debugger.getInputStream().readNBytes(greeting.length))
                        .isEqualTo(greeting);
                assertThat(debugger.getInputStream().read())
                        .as("the start of its first event")
                        .isNotNegative();
            }
            assertThat(run.exitCode()).isZero();
            assertThat(run.out().lines()).filteredOn("hello 2"::equals).hasSize(2);
        }
    }
}
