package org.mpj.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Buf;
import org.mpj.Mpj;

/** The files behind shared memory, as a job of real processes uses them. */
@EnabledOnOs(OS.LINUX)
class SharedFilesTest {
    @TempDir
    Path directory;

    static final class Exchange {
        public static void main(String[] args) {
            Mpj.run(world -> {
                int[] in = new int[20_000 * world.size()];
                int[] out = new int[in.length];
                Arrays.fill(out, world.rank());
                world.alltoall(Buf.of(out), Buf.of(in));
                if (IntStream.range(0, in.length).anyMatch(i -> in[i] != i / 20_000)) {
                    throw new AssertionError("wrong data");
                }
                System.out.println("ready " + ProcessHandle.current().pid());
                while (args.length > 0) {
                    world.barrier();
                }
            });
        }
    }

    @Test
    void theFilesArePrivateAndNoneOutlivesKilledProcesses() throws Exception {
        try (Run run = Run.start(2, Exchange.class, "-Dmpj.shm.directory=" + directory, "forever")) {
            String pid = run.awaitLines("ready ", 2).get(0);
            try (Stream<Path> descriptors = Files.list(Path.of("/proc", pid, "fd"))) {
                Path file = descriptors
                        .filter(this::leadsToTheDirectory)
                        .findFirst()
                        .orElseThrow();
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo("rw-------");
            }
            List<ProcessHandle> ranks = run.noteProcesses();
            run.process.destroyForcibly();
            ranks.forEach(ProcessHandle::destroyForcibly);
            run.awaitNoProcess(Run.PROMISE);
            assertThat(directory).isEmptyDirectory();
        }
    }

    /** Ends as a rank does that is killed between making a file and deleting it. */
    public static final class LeavesAFile {
        public static void main(String[] args) throws IOException {
            Files.createFile(Path.of(args[0], "mpj-" + UUID.randomUUID()));
            Runtime.getRuntime().halt(137);
        }
    }

    @Test
    void theLauncherRemovesTheEmptyFileOfAKilledRankAndNoOther() throws Exception {
        Path otherName = Files.createFile(directory.resolve("mpj-notes"));
        Path withData = Files.writeString(directory.resolve("mpj-" + UUID.randomUUID()), "data");

        Run run = Run.finish(1, LeavesAFile.class, "-Dmpj.shm.directory=" + directory, directory.toString());

        assertThat(run.exitCode()).as(run.err()).isEqualTo(137);
        assertThat(directory.toFile().listFiles()).containsExactlyInAnyOrder(otherName.toFile(), withData.toFile());
    }

    @Test
    void aRankRemovesTheEmptyFileOfAnEarlierJob() throws Exception {
        Path left = Files.createFile(directory.resolve("mpj-" + UUID.randomUUID()));
        try (Run run = Run.start(2, Exchange.class, "-Dmpj.shm.directory=" + directory, "forever")) {
            run.awaitLines("ready ", 2);
            assertThat(left).doesNotExist();
        }
    }

    private boolean leadsToTheDirectory(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).startsWith(directory.toRealPath());
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    @Test
    void withNoDirectoryTheJobSaysSoOnceAndUsesTcp() throws Exception {
        String property = "-Dmpj.shm.directory=" + directory.resolve("missing");
        assertFallsBack(Run.finish(3, Exchange.class, property), 3, "missing");

        Run forced = Run.finish(2, Exchange.class, property, "--transport=shm");
        assertThat(forced.exitCode()).isEqualTo(1);
        assertThat(forced.err()).contains("cannot join the job: cannot make a file");
    }

    /** The small one has room for one rank's file, so the job mixes transports. */
    @ParameterizedTest
    @CsvSource({"size=100k, No space left", "ro, Read-only"})
    @Tag("slow")
    void withATinyOrReadOnlyFilesystemLikewise(String mountOptions, String reason) throws Exception {
        assertFallsBack(onOwnFilesystem(mountOptions, 3), 3, reason);
    }

    @Test
    @Tag("slow")
    void sixteenRanksFitInAContainers64MiB() throws Exception {
        assertThat(onOwnFilesystem("size=64m", 16).succeeds()).hasSize(16);
    }

    private static void assertFallsBack(Run run, int ranks, String reason) throws InterruptedException {
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.out()).hasLineCount(ranks);
        assertThat(run.err().strip()).hasLineCount(1).contains("using tcp instead of shm", reason);
    }

    private Run onOwnFilesystem(String mountOptions, int ranks) throws Exception {
        return new SmallFilesystem(directory, mountOptions)
                .finish(Run.command(ranks, Exchange.class, "-Dmpj.shm.directory=" + directory));
    }
}
