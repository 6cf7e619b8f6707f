package org.mpj.suite;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.io.ParallelFile;

/** Parallel files on hosts whose caches are not coherent. To MPJ, all ranks are on one host. */
class NfsTest {
    private final List<NfsClient> hosts = List.of(new NfsClient("nfs4"), new NfsClient("nfs"));

    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("data");
    }

    private Path pathOf(Communicator comm) {
        return hosts.get(comm.rank() % 2).see(path());
    }

    private static int[] onServer(Path path) throws IOException {
        IntBuffer content = ByteBuffer.wrap(Files.readAllBytes(path))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer();
        int[] values = new int[content.remaining()];
        content.get(values);
        return values;
    }

    private static int[] counting(int first, int count) {
        return IntStream.range(first, first + count).toArray();
    }

    private void assertAllWasLocked() {
        assertThat(hosts).allSatisfy(host -> assertThat(host.unlockedAccesses).hasValue(0));
    }

    /** Blocks of one int are merged. With one block for each rank, none are. */
    @ParameterizedTest
    @CsvSource({"false,1,20", "true,1,20", "false,700,1", "true,700,1", "false,3000,4", "true,3000,4"})
    void ranksThatSharePagesLoseNothingAndSeeEachOthersWrites(boolean collective, int block, int blocks)
            throws IOException {
        int ranks = 3;
        int total = ranks * block * blocks;
        Wire.MEMORY.world().run(ranks, comm -> {
            try (ParallelFile writer = ParallelFile.open(comm, pathOf(comm), CREATE, WRITE);
                    ParallelFile reader = ParallelFile.open(comm, pathOf(comm))) {
                Datatype<int[]> layout = Datatype.INT.contiguous(block).resized(0, 4L * block * ranks);
                int next = (comm.rank() + 1) % ranks;
                writer.setView(4L * block * comm.rank(), layout);
                reader.setView(4L * block * next, layout);
                for (int first : new int[] {1_000_000, 1}) {
                    int[] mine = new int[block * blocks];
                    Arrays.setAll(mine, i -> first + (i / block * ranks + comm.rank()) * block + i % block);
                    int[] theirs = new int[mine.length];
                    if (collective) {
                        writer.writeAtAll(0, Buf.of(mine));
                        reader.readAtAll(0, Buf.of(theirs));
                    } else {
                        writer.writeAt(0, Buf.of(mine));
                        writer.sync();
                        reader.readAt(0, Buf.of(theirs));
                    }
                    Arrays.setAll(mine, i -> mine[i] + (next - comm.rank()) * block);
                    Samples.assertSame(theirs, mine);
                    comm.barrier();
                }
            }
        });
        Samples.assertSame(onServer(path()), counting(1, total));
        assertAllWasLocked();
    }

    @Test
    void everyHostSeesTheSizeChange() {
        Wire.MEMORY.world().run(2, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), CREATE, READ, WRITE)) {
                file.writeAtAll(400, comm.rank() == 1 ? Samples.of(7) : Samples.NOTHING);
                assertThat(file.size()).isEqualTo(404);
                file.setSize(8);
                int[] value = {-1};
                assertThat(file.readAt(400, Buf.of(value)).bytes()).isZero();
                file.setSize(500);
                file.readAt(400, Buf.of(value));
                assertThat(value).containsExactly(0);
                file.setSize(12);
            }
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), APPEND)) {
                assertThat(file.position()).isEqualTo(12);
            }
        });
        assertAllWasLocked();
    }

    @Test
    void aHostFindsAFileAndAFolderThatItHasJustMissed() throws IOException {
        Path real = folder.resolve("new/data");
        hosts.forEach(host -> assertThat(Files.exists(host.see(real))).isFalse());
        Files.createDirectory(real.getParent());
        Wire.MEMORY.world().run(2, comm -> {
            try (ParallelFile file =
                    ParallelFile.open(comm, hosts.get(comm.rank()).see(real), CREATE_NEW, WRITE)) {
                file.writeAtAll(4L * comm.rank(), Samples.of(comm.rank() + 1));
            }
        });
        assertThat(onServer(real)).containsExactly(1, 2);
    }

    /** Their locks overlap, which the JDK refuses. Each thread opens and closes the file while the others use it. */
    @Test
    void threadsOfOneProcessShareAFileThatEachHasOpened() throws IOException {
        Files.write(path(), new byte[4 * 80]);
        Wire.MEMORY.world().run(4, comm -> {
            for (int i = comm.rank(); i < 80; i += 4) {
                try (ParallelFile file = ParallelFile.open(comm.job().self(), pathOf(comm), READ, WRITE)) {
                    file.writeAt(4L * i, Samples.of(i + 1));
                    int[] all = new int[80];
                    file.readAt(0, Buf.of(all));
                    assertThat(all[i]).isEqualTo(i + 1);
                }
            }
        });
        assertThat(onServer(path())).isEqualTo(counting(1, 80));
        assertAllWasLocked();
    }

    @Test
    void interruptsInEveryAccessEndNoCall() {
        Wire.MEMORY.world().run(1, comm -> {
            Thread caller = Thread.currentThread();
            hosts.get(0).beforeAccess = lock -> caller.interrupt();
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), CREATE, READ, WRITE)) {
                file.setView(0, Datatype.INT.resized(0, 8));
                file.writeAt(0, Samples.of(1, 2, 3, 4));
                assertThat(Thread.interrupted()).isTrue();
                int[] back = new int[4];
                file.readAt(0, Buf.of(back));
                assertThat(Thread.interrupted()).isTrue();
                assertThat(back).containsExactly(1, 2, 3, 4);
            }
        });
        assertAllWasLocked();
    }

    /** As when the program closes a stream of the same file. Another host then writes to the same page. */
    @Test
    void aWriteThatLosesItsLockChangesOnlyItsOwnBytes() throws IOException {
        Files.write(path(), new byte[8]);
        hosts.get(0).beforeAccess = lock -> {
            requireNonNull(lock).release();
            Files.write(path(), new byte[] {0, 0, 0, 0, 2, 0, 0, 0});
        };
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), WRITE)) {
                file.writeAt(0, Samples.of(1));
            }
        });
        assertThat(onServer(path())).containsExactly(1, 2);
    }

    @Test
    void plainReadsAfterAWriteSeeWhatAnotherHostWroteMeanwhile() throws IOException {
        Files.write(path(), new byte[2]);
        hosts.get(0).beforeAccess = lock -> Files.write(path(), new byte[] {0, 2});
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), WRITE)) {
                file.writeAt(0, Buf.of(new byte[] {1}));
            }
        });
        hosts.get(0).beforeAccess = lock -> {};
        ByteBuffer content = ByteBuffer.allocate(2);
        try (FileChannel plain = FileChannel.open(hosts.get(0).see(path()))) {
            assertThat(plain.read(content, 0)).isEqualTo(2);
        }
        assertThat(content.array()).containsExactly(1, 2);
    }

    @Test
    void aCallWaitsForAnotherProcessButNotForItsOwn() throws IOException {
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, pathOf(comm), CREATE, WRITE)) {
                hosts.get(0).conflicts.set(3);
                file.writeAt(0, Samples.of(1));
                assertThat(hosts.get(0).conflicts).hasValue(0);
                try (FileChannel own = FileChannel.open(path(), WRITE);
                        FileLock lock = own.lock()) {
                    assertThatThrownBy(() -> file.writeAt(0, Samples.of(2)))
                            .isInstanceOf(MpjException.class)
                            .hasMessageContaining("this program holds a FileLock");
                    assertThat(lock.isValid()).isTrue();
                }
            }
        });
        assertThat(onServer(path())).containsExactly(1);
        assertAllWasLocked();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMountThatRefusesLocksFailsTheOpeningOnEveryRankAndLeavesNothing(int refusing) {
        hosts.get(refusing).refusesLocks = true;
        Wire.MEMORY
                .world()
                .run(
                        2,
                        comm -> assertThatThrownBy(() -> ParallelFile.open(comm, pathOf(comm), CREATE_NEW, WRITE))
                                .isInstanceOf(MpjException.class)
                                .hasMessageContainingAll("type nfs", "was refused (No locks available)"));
        assertThat(path()).doesNotExist();
        assertThat(hosts).allSatisfy(host -> assertThat(host.openChannels).hasValue(0));
    }

    @ParameterizedTest
    @CsvSource({"ext4,false", "NTFS,false", "lustre,false", "fuse.sshfs,true", "autofs,true"})
    void onlyCoherentFilesystemsAreSparedTheLocks(String type, boolean locked) {
        NfsClient host = new NfsClient(type);
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, host.see(path()), CREATE, READ, WRITE)) {
                file.writeAt(0, Samples.of(1));
                file.readAll(Samples.of(0));
                file.setSize(2);
            }
        });
        assertThat(host.locks.get() > 0).isEqualTo(locked);
    }
}
