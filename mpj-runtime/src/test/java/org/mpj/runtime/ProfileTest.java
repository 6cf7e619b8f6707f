package org.mpj.runtime;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Launch;
import org.mpj.Mpj;
import org.mpj.Op;
import org.mpj.io.ParallelFile;
import org.mpj.resilience.TaskPool;
import org.mpj.rma.Window;
import org.mpj.topology.Cartesian;

/** {@code mpjrun --profile}. The programs sleep where a test needs time of one kind, and no bound is an upper one on time. */
class ProfileTest {
    private static final long PAUSE_NANOS = 400_000_000;
    private static final double PAUSE_SECONDS = PAUSE_NANOS / 1e9;

    @TempDir
    Path folder;

    private static ProfileText profile(int ranks, Class<?> main, String... args) throws Exception {
        String[] all = Stream.concat(Stream.of("--profile"), Stream.of(args)).toArray(String[]::new);
        Run run = Run.finish(ranks, main, all);
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err()).startsWith("mpjrun: profile of ");
        return new ProfileText(run.err());
    }

    /** Takes at least {@link #PAUSE_NANOS}. */
    static void pause() {
        long end = System.nanoTime() + PAUSE_NANOS;
        for (long left = PAUSE_NANOS; left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    @Test
    void aRowIsACallAsItWasWrittenWithItsLineAndItsExactCounts() throws Exception {
        Path source = Files.writeString(folder.resolve("Lines.java"), """
                import java.util.List;
                import org.mpj.*;
                public class Lines {
                    public static void main(String[] args) {
                        Mpj.run(world -> {
                            int peer = 1 - world.rank();
                            for (int i = 0; i < 5000; i++) {
                                world.allreduce(1.0, Op.SUM);
                            }
                            world.allreduce(Buf.of(new int[25]), Op.SUM);
                            Communicator part = world.split(0, 0);
                            Request send = world.isend(Buf.of(new long[10]), peer, 0);
                            List.of(send, world.irecv(Buf.of(new long[99]), peer, 0)).forEach(Request::await);
                            Runnable bound = part::barrier;
                            bound.run();
                            Comm.class.getMethod("bcast", Buf.class, int.class).invoke(world, Buf.of(new byte[3]), 0);
                            try {
                                world.recvInt(7, 0);
                            } catch (IllegalArgumentException expected) {
                                world.persistent().allreduce(Buf.of(new int[2]), Op.SUM);
                            }
                        });
                    }
                }
                """);
        Run run = Run.finish(Run.command("-np", "2", "--profile", source.toString()));
        ProfileText profile = new ProfileText(run.err());

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(profile.calls().stream().distinct().flatMap(call -> profile.rows(call).stream()))
                .extracting(row -> String.join(" ", row.get("call"), row.get("at"), row.get("calls"), row.get("bytes")))
                .containsExactlyInAnyOrder(
                        "init (in MPJ) 2 0 B",
                        "allreduce Lines.java:8 10,000 80.0 kB",
                        "allreduce Lines.java:10 2 200 B",
                        "split Lines.java:11 2 128 B",
                        "isend Lines.java:12 2 160 B",
                        "irecv Lines.java:13 2 0 B",
                        "await Lines.java:13 4 160 B",
                        "barrier Lines.java:14 2 0 B",
                        "bcast Lines.java:16 2 6 B",
                        "recvInt Lines.java:18 2 0 B",
                        "allreduce Lines.java:20 2 0 B",
                        "close (in MPJ) 2 0 B");
    }

    static final class SlowCodec implements Codec<String> {
        @Override
        public byte[] encode(String value) {
            pause();
            return new byte[1000];
        }

        @Override
        public String decode(ByteBuffer bytes) {
            return "";
        }
    }

    static final class SpendsTime {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try (var unused = Mpj.region("late")) {
                    if (world.rank() == 0) {
                        world.sendrecv(Buf.of(new int[1]), 1, 0, Buf.of(new int[1]), 1, 0);
                    } else {
                        world.recvInt(0, 0);
                        try (var inner = Mpj.region("work")) {
                            pause();
                        }
                        world.send(1, 0, 0);
                    }
                }
                world.barrier();
                world.objects(new SlowCodec()).alltoall(Collections.nCopies(2, ""));
                Op<int[]> slow = Op.of(Datatype.INT, (a, i, b, j, items) -> pause());
                world.allreduce(Buf.of(new int[1]), slow);
                System.gc();
            });
        }
    }

    @Test
    void waitingMovingEncodingAndTheProgramsOwnTimeAreToldApart() throws Exception {
        ProfileText profile = profile(2, SpendsTime.class);

        assertThat(profile.number("sendrecv", "max")).isGreaterThanOrEqualTo(PAUSE_SECONDS);
        assertThat(profile.number("sendrecv", "wait")).isGreaterThan(profile.number("sendrecv", "move"));
        assertThat(profile.row("alltoall")).containsEntry("calls", "2");
        assertThat(profile.number("alltoall", "encode")).isGreaterThan(profile.number("alltoall", "move"));
        assertThat(profile.number("allreduce", "move")).isGreaterThan(profile.number("allreduce", "wait"));
        assertThat(profile.row("work"))
                .containsEntry("ranks", "1")
                .containsEntry("slowest", "1")
                .containsEntry("wait", "0%");
        assertThat(profile.number("late", "mean")).isGreaterThanOrEqualTo(PAUSE_SECONDS);
        assertThat(profile.row("late")).containsEntry("bytes", "16 B");
        for (String rank : List.of("0", "1")) {
            assertThat(profile.number(rank, "encode")).isGreaterThanOrEqualTo(2 * PAUSE_SECONDS);
            assertThat(profile.number(rank, "GC")).isPositive();
            assertThat(profile.number(rank, "JIT")).isPositive();
        }
    }

    static final class UsesEveryModule {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try (Window<double[]> window = Window.allocate(world, Datatype.DOUBLE, 10)) {
                    window.put(Buf.of(new double[10]), 1 - world.rank(), 0);
                    window.fence();
                    window.getDouble(1 - world.rank(), 0);
                    window.fence();
                }
                try (ParallelFile file = ParallelFile.open(world, Path.of(args[0]), CREATE, WRITE)) {
                    file.writeAtAll(400L * world.rank(), Buf.of(new int[100]));
                }
                Cartesian.over(world)
                        .dims(2)
                        .create()
                        .exchangeHalo(Buf.of(new double[6]).shaped(6), 1);
                Codec<Integer> codec = Codec.of(Integer.class);
                TaskPool.of(world, codec, codec)
                        .map(IntStream.range(0, 4).boxed().toList(), task -> {
                            try (var unused = Mpj.region("task")) {
                                return task;
                            }
                        });
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void windowsFilesGridsAndPoolsShowWithoutTheirSteps(String transport) throws Exception {
        ProfileText profile = profile(
                2,
                UsesEveryModule.class,
                "--transport=" + transport,
                folder.resolve("file").toString());

        assertThat(profile.calls())
                .containsOnly(
                        "init",
                        "allocate",
                        "put",
                        "fence",
                        "getDouble",
                        "close",
                        "open",
                        "writeAtAll",
                        "create",
                        "exchangeHalo",
                        "map");
        assertThat(profile.row("put")).containsEntry("bytes", "160 B");
        assertThat(profile.row("getDouble")).containsEntry("calls", "2").containsEntry("bytes", "16 B");
        assertThat(profile.row("writeAtAll")).containsEntry("calls", "2");
        assertThat(profile.row("map")).containsEntry("calls", "2");
        assertThat(profile.row("task")).containsEntry("calls", "4");
    }

    static final class Hangs {
        public static void main(String[] args) {
            Mpj.run(world -> {
                try (var unused = Mpj.region("for ever")) {
                    world.recvInt(Comm.ANY_SOURCE, 0);
                }
            });
        }
    }

    @Test
    void aJobThatIsEndedCountsTheCallsAndRegionsThatItIsIn() throws Exception {
        Run run = Run.finish(2, Hangs.class, "--profile", "--detect-deadlocks");
        ProfileText profile = new ProfileText(run.err());

        assertThat(run.err()).containsPattern("recvInt\\(source ANY_SOURCE, tag 0\\).* at ProfileTest.java:\\d+");
        assertThat(profile.row("recvInt")).containsEntry("ranks", "2");
        assertThat(profile.number("recvInt", "wait")).isGreaterThan(50);
        assertThat(profile.number("for ever", "max")).isGreaterThanOrEqualTo(profile.number("recvInt", "max"));
    }

    @Test
    @Tag("slow")
    void itWorksAcrossHostsAndAfterATimeout() throws Exception {
        Run run = Run.finish(new FakeSsh(folder)
                .command(FakeSsh.LOG_IN, "-H", "a:2,b", "--profile", "--timeout", "10", Hangs.class.getName()));

        assertThat(run.exitCode()).as(run.err()).isEqualTo(124);
        assertThat(new ProfileText(run.err()).row("recvInt")).containsEntry("ranks", "3");
    }

    static final class Sums {
        public static void main(String[] args) {
            Mpj.run(world -> IntStream.range(0, 3).forEach(i -> world.allreduce(i, Op.SUM)));
        }
    }

    static final class Spawns {
        public static void main(String[] args) {
            Mpj.run(world -> world.spawn(Launch.of(Sums.class).ranks(2), 0).close());
        }
    }

    @Test
    void spawnedRanksAreProfiledToo() throws Exception {
        ProfileText profile = profile(1, Spawns.class);

        assertThat(profile.row("spawn")).containsEntry("calls", "1").containsEntry("wait", "100%");
        assertThat(profile.row("allreduce")).containsEntry("calls", "6");
        assertThat(profile.rows("1.1")).hasSize(1);
    }

    @Test
    void aClassGetsNoNewMethodThatReflectionOrItsInitialisationWouldNotice() throws Exception {
        Path source = Files.writeString(folder.resolve("Early.java"), """
                import org.mpj.*;
                public class Early {
                    static {
                        try (Job job = Mpj.init()) {
                            Thread other = new Thread(job.world()::barrier);
                            other.start();
                            other.join();
                        } catch (InterruptedException e) {
                            throw new IllegalStateException(e);
                        }
                    }
                    public static void main(String[] args) {
                        System.out.println(Early.class.getDeclaredMethods().length);
                    }
                }
                """);
        Run run = Run.finish(Run.command("-np", "1", "--profile", source.toString()));

        assertThat(run.out().lines()).as(run.err()).containsExactly("1");
        assertThat(new ProfileText(run.err()).row("barrier")).containsEntry("at", "Early.java:5");
    }

    private static final String ODD_NAME = "\"},</script>\n\u001b[2J%s$1";

    static final class NamesRegions {
        public static void main(String[] args) {
            try (var unused = Mpj.region(ODD_NAME)) {
                Mpj.run(Communicator::barrier);
            }
        }
    }

    @Test
    void aTraceHasRegionsAndLinesAndNamesStayText() throws Exception {
        Path file = folder.resolve("run.json");
        Run run = Run.finish(1, NamesRegions.class, "--trace=" + file);

        assertThat(new ProfileText(run.err()).rows("\"},</script>\\u000a\\u001b[2J%s$1"))
                .hasSize(1);
        assertThat(WatchTest.events(file, "B"))
                .hasSameSizeAs(WatchTest.events(file, "E"))
                .satisfies(events ->
                        assertThat(events.get(0).get("name").getAsString()).isEqualTo(ODD_NAME))
                .filteredOn(event -> event.get("name").getAsString().equals("barrier"))
                .singleElement()
                .satisfies(event -> assertThat(
                                event.getAsJsonObject("args").get("at").getAsString())
                        .matches("ProfileTest.java:\\d+"));
    }

    @Test
    void withoutTheOptionARegionDoesNothing() throws Exception {
        assertThat(Run.finish(1, NamesRegions.class).succeeds()).isEmpty();
    }
}
