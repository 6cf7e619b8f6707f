package org.mpj.shm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.mpj.spi.Contact;

/**
 * A process that is killed or stopped at any moment neither blocks the others nor corrupts their frames.
 *
 * <p>Two survivors, on threads of this JVM, exchange frames all the time. One child JVM after another exchanges frames with
 * both, and gets a signal at a random moment. Nobody's sleep has a time limit, so a lost wake-up misses a deadline.
 */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class KilledPeerTest {
    /** The profile {@code slow} makes it 200. For a long run: {@code mvn test -Dtest=KilledPeerTest -Dstress.kills=1000 -Dstress.seed=2}. */
    private static final int KILLS = Integer.getInteger("stress.kills", 40);

    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final int SMALL_RING = 16 << 10;
    private static final int LARGE_RING = 256 << 10;
    private static final int KILLED_BY_SIGKILL = 128 + 9;

    /** Enough for frames to go round the small ring several times. */
    private static final int FRAMES_OF_PROGRESS = 200;

    private final SplittableRandom random = new SplittableRandom(Long.getLong("stress.seed", 1));
    private final List<StreamingStation> survivors = new ArrayList<>();
    private final List<byte[]> addresses = new ArrayList<>();
    private final List<FutureTask<Void>> threads = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();
    private final List<UUID> killed = new ArrayList<>();
    private volatile boolean over;

    @BeforeEach
    void startSurvivors() throws Exception {
        survivors.add(new StreamingStation(SMALL_RING, 1, random.nextLong()));
        survivors.add(new StreamingStation(LARGE_RING, 1, random.nextLong()));
        survivors.get(0).transport.connect(survivors.get(1).contact());
        for (StreamingStation survivor : survivors) {
            addresses.add(survivor.transport.address(false));
            FutureTask<Void> thread = new FutureTask<>(() -> {
                survivor.sleepUntil(() -> {
                    survivor.send();
                    return over;
                });
                return null;
            });
            threads.add(thread);
            new Thread(thread, "survivor").start();
        }
    }

    @AfterEach
    void stopEverything() throws Exception {
        processes.forEach(Process::destroyForcibly);
        over = true;
        survivors.forEach(StreamingStation::wakeUp);
        for (FutureTask<Void> thread : threads) {
            thread.get(DEADLINE.toSeconds(), TimeUnit.SECONDS);
        }
        for (StreamingStation survivor : survivors) {
            survivor.close();
        }
    }

    @Test
    void survivorsOutliveKillsAtRandomMoments() throws Exception {
        for (int kill = 0; kill < KILLS; kill++) {
            Child child = new Child();
            child.runToARandomMoment();
            child.kill();
            awaitFramesBetweenSurvivors();
        }
        assertTheKilledLeftNothing();
    }

    /** While a child is stopped, another takes rings beside its rings. */
    @Test
    void survivorsOutliveStopsAtRandomMomentsAndTheStoppedPeerGoesOn() throws Exception {
        for (int round = 0; round < Math.max(1, KILLS / 40); round++) {
            Child child = new Child();
            child.runToARandomMoment();
            for (int stop = 0; stop < 10; stop++) {
                child.stop();
                awaitFramesBetweenSurvivors();
                if (stop == 0) {
                    Child other = new Child();
                    other.awaitFrames(FRAMES_OF_PROGRESS);
                    other.kill();
                }
                child.signal("CONT");
                child.awaitFrames(FRAMES_OF_PROGRESS);
            }
            child.stop();
            child.kill();
            awaitFramesBetweenSurvivors();
        }
        assertTheKilledLeftNothing();
    }

    private void awaitFramesBetweenSurvivors() throws Exception {
        awaitFrames(survivors.get(0), survivors.get(1).id(), FRAMES_OF_PROGRESS);
        awaitFrames(survivors.get(1), survivors.get(0).id(), 1);
    }

    private void awaitFrames(StreamingStation receiver, UUID sender, int frames) throws Exception {
        await("a link", () -> receiver.streams.containsKey(sender));
        StreamingStation.Stream stream = receiver.streams.get(sender);
        long enough = stream.received + frames;
        await("frames", () -> stream.received >= enough || stream.ending != null);
        assertThat(stream.ending).as("the end of a link to a live peer").isNull();
    }

    /** Each survivor has ended its links to the killed, unmapped their files, and freed their rings in its own. */
    private void assertTheKilledLeftNothing() throws Exception {
        for (int i = 0; i < survivors.size(); i++) {
            Map<UUID, StreamingStation.Stream> streams = survivors.get(i).streams;
            Segment segment = Segment.map(Address.parse(addresses.get(i))).orElseThrow();
            await("the rings of the killed to be free", () -> segment.ringsInUse() == 1);
            await(
                    "the links to end",
                    () -> streams.values().stream()
                                    .filter(stream -> stream.ending == null)
                                    .count()
                            == 1);
            assertThat(killed.stream().filter(streams::containsKey))
                    .isNotEmpty()
                    .extracting(id -> streams.get(id).ending)
                    .isSubsetOf("its process has ended", "its shared memory is gone");
        }
        awaitFramesBetweenSurvivors();
        await("the end of the killed peers' mappings", () -> {
            System.gc();
            return Mappings.of(killed).isEmpty();
        });
    }

    /** Fails at once if a survivor has. */
    private void await(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            for (FutureTask<Void> thread : threads) {
                if (thread.isDone()) {
                    thread.get();
                }
            }
            assertThat(System.nanoTime() - start)
                    .as("the wait for %s after %d kills", what, killed.size())
                    .isLessThan(DEADLINE.toNanos());
            LockSupport.parkNanos(200_000);
        }
    }

    /** A JVM that runs {@link ChildMain}. When the constructor returns, it is about to connect. */
    private final class Child {
        private final Process process;
        private final UUID id;

        Child() throws Exception {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-XX:-UsePerfData", // a killed JVM would leave that file behind
                            "-Xmx32m",
                            "-cp",
                            System.getProperty("java.class.path"),
                            ChildMain.class.getName())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            processes.add(process);
            DataOutputStream out = new DataOutputStream(process.getOutputStream());
            out.writeInt(random.nextBoolean() ? SMALL_RING : LARGE_RING);
            // With a window of 1 it sleeps and wakes the survivors often. With none it fills the rings.
            out.writeLong(random.nextBoolean() ? 1 : Long.MAX_VALUE);
            out.writeLong(random.nextLong());
            for (int i = 0; i < survivors.size(); i++) {
                out.writeUTF(survivors.get(i).id().toString());
                out.writeUTF(new String(addresses.get(i), UTF_8));
            }
            out.flush();
            id = UUID.fromString(
                    CompletableFuture.supplyAsync(this::readId).get(DEADLINE.toSeconds(), TimeUnit.SECONDS));
        }

        private String readId() {
            try {
                return new DataInputStream(process.getInputStream()).readUTF();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** One moment in four is while it connects, or soon after. The others are in the middle of its streams. */
        void runToARandomMoment() throws Exception {
            if (random.nextInt(4) > 0) {
                awaitFrames(1 + random.nextInt(FRAMES_OF_PROGRESS));
            }
            LockSupport.parkNanos(random.nextInt(5_000_000));
        }

        void awaitFrames(int frames) throws Exception {
            for (StreamingStation survivor : survivors) {
                KilledPeerTest.this.awaitFrames(survivor, id, frames);
            }
        }

        void kill() throws InterruptedException {
            process.destroyForcibly();
            assertThat(exitCode(process)).isEqualTo(KILLED_BY_SIGKILL);
            killed.add(id);
        }

        void stop() throws Exception {
            signal("STOP");
            Path status = Path.of("/proc/" + process.pid() + "/status");
            await("the child to stop", () -> Files.readString(status).contains("(stopped)"));
        }

        void signal(String name) throws IOException, InterruptedException {
            assertThat(process.isAlive()).isTrue();
            assertThat(exitCode(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start()))
                    .isZero();
        }
    }

    private static int exitCode(Process process) throws InterruptedException {
        assertThat(process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        return process.exitValue();
    }

    /** Streams to both survivors until it is killed, or until its input ends because the test's JVM has. */
    static final class ChildMain {
        public static void main(String[] args) throws IOException {
            DataInputStream in = new DataInputStream(System.in);
            StreamingStation station = new StreamingStation(in.readInt(), in.readLong(), in.readLong());
            List<Contact> survivors = List.of(readContact(in, station), readContact(in, station));
            Thread watcher = new Thread(ChildMain::exitWithTheTest);
            watcher.setDaemon(true);
            watcher.start();
            DataOutputStream out = new DataOutputStream(System.out);
            out.writeUTF(station.id().toString());
            out.flush();
            survivors.forEach(station.transport::connect);
            station.sleepUntil(() -> {
                station.send();
                return false;
            });
        }

        private static Contact readContact(DataInputStream in, StreamingStation own) throws IOException {
            UUID id = UUID.fromString(in.readUTF());
            byte[] address = in.readUTF().getBytes(UTF_8);
            return new Contact(id, own.host(), own.secret(), own.settings(), Map.of(ShmTransport.NAME, address));
        }

        private static void exitWithTheTest() {
            try {
                System.in.readAllBytes();
            } catch (IOException e) {
                // The input has ended either way.
            }
            Runtime.getRuntime().halt(1);
        }
    }
}
