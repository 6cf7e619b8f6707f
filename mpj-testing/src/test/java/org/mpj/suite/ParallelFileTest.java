package org.mpj.suite;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.Status;
import org.mpj.io.ParallelFile;

/** Files that ranks read and write together. */
class ParallelFileTest {
    @TempDir
    Path folder;

    private Path path() {
        return folder.resolve("data");
    }

    /** The grid is several windows long, and its tiles are uneven. */
    @EverySetup
    void tilesWrittenOnFourRanksReadBackOnThree(Setup setup) throws IOException {
        int rows = 1201;
        int columns = 701;
        setup.run(4, comm -> {
            int[] start = {comm.rank() / 2 * 600, comm.rank() % 2 * 300};
            int[] size = {start[0] == 0 ? 600 : 601, start[1] == 0 ? 300 : 401};
            double[] tile = new double[size[0] * size[1]];
            Arrays.setAll(tile, i -> (start[0] + i / size[1]) * columns + start[1] + i % size[1]);
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE_NEW, WRITE)) {
                file.setView(3, Datatype.DOUBLE.subarray(new int[] {rows, columns}, size, start));
                file.writeAll(Buf.of(tile));
            }
        });
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path())).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(bytes.capacity()).isEqualTo(3 + 8 * rows * columns);
        assertThat(IntStream.range(0, rows * columns).filter(i -> bytes.getDouble(3 + 8 * i) != i))
                .isEmpty();

        setup.run(3, comm -> {
            double[] mine = new double[rows * columns / 3 + 5];
            try (ParallelFile file = ParallelFile.open(comm, path())) {
                file.setView(3 + 8L * comm.rank(), Datatype.DOUBLE.resized(0, 24));
                int count = (int) file.readAll(Buf.of(mine)).count(Datatype.DOUBLE);
                assertThat(count).isEqualTo((rows * columns - comm.rank() + 2) / 3);
                assertThat(IntStream.range(0, mine.length)
                                .filter(i -> mine[i] != (i < count ? 3 * i + comm.rank() : 0)))
                        .isEmpty();
            }
        });
    }

    @Test
    void aByteOffsetSkipsTheGapsOfTheView() {
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, WRITE)) {
                assertThat(file.byteOffset(7)).isEqualTo(7);
                file.setView(
                        100, Datatype.INT.indexed(new int[] {2}, new int[] {1}).resized(0, 20));
                assertThat(IntStream.of(0, 7, 8, 20).mapToLong(file::byteOffset))
                        .containsExactly(104L, 111L, 124L, 148L);
                assertThatThrownBy(() -> file.byteOffset(-1)).hasMessageContaining("negative");
                assertThatThrownBy(() -> file.byteOffset(1L << 61)).hasMessageContaining("beyond the longest file");
            }
        });
    }

    @Property(tries = 40, seed = "1")
    void anyInterleavingAgreesWithAModelAndLeavesTheGapsAlone(@ForAll long seed, @ForAll boolean collective)
            throws IOException {
        Random random = new Random(seed);
        int ranks = random.nextInt(1, 5);
        int block = 1 << random.nextInt(2, 19) | random.nextInt(4);
        int period = block * (ranks + random.nextInt(2));
        int[] positions = random.ints(ranks, 0, 2 * block).toArray();
        int[] lengths = random.ints(ranks, 0, Math.min(2000 * block, 1_500_000))
                .map(length -> length % 7 == 0 ? 0 : length)
                .toArray();
        byte[] expected =
                Samples.bytes(((2 * block + Arrays.stream(lengths).max().orElseThrow()) / block + 1) * period, seed);
        Path path = Files.write(Files.createTempFile("parallel", null), expected);
        for (int rank = 0; rank < ranks; rank++) {
            byte[] data = Samples.bytes(lengths[rank], rank);
            for (int i = 0; i < data.length; i++) {
                expected[(positions[rank] + i) / block * period + rank * block + (positions[rank] + i) % block] =
                        data[i];
            }
        }
        try {
            Wire.MEMORY.world().with("mpj.io.piece", 1 << 20).run(ranks, comm -> {
                int rank = comm.rank();
                byte[] back = new byte[lengths[rank]];
                try (ParallelFile file = ParallelFile.open(comm, path, READ, WRITE)) {
                    file.setView(
                            (long) rank * block, Datatype.BYTE.contiguous(block).resized(0, period));
                    if (collective) {
                        file.writeAtAll(positions[rank], Buf.of(Samples.bytes(back.length, rank)));
                        file.readAtAll(positions[rank], Buf.of(back));
                    } else {
                        file.writeAt(positions[rank], Buf.of(Samples.bytes(back.length, rank)));
                        file.readAt(positions[rank], Buf.of(back));
                    }
                }
                Samples.assertSame(back, Samples.bytes(back.length, rank));
            });
            Samples.assertSame(Files.readAllBytes(path), expected);
        } finally {
            Files.delete(path);
        }
    }

    @Test
    void offsetsPassTwoGigabytes() {
        long stride = 3L << 30;
        Wire.MEMORY.world().run(2, comm -> {
            try (ParallelFile file =
                    ParallelFile.open(comm, path(), CREATE_NEW, SPARSE, READ, WRITE, DELETE_ON_CLOSE)) {
                file.setView(4L * comm.rank(), Datatype.INT.resized(0, stride));
                file.writeAll(Samples.of(comm.rank(), 10 + comm.rank(), 20 + comm.rank()));
                assertThat(file.size()).isEqualTo(2 * stride + 8);
                file.setView(0, Datatype.BYTE);
                int[] pair = new int[2];
                file.readAt(2 * stride, Buf.of(pair));
                assertThat(pair).containsExactly(20, 21);
            }
        });
        assertThat(path()).doesNotExist();
    }

    @Test
    void positionsSizesAndShortReads() {
        Wire.MEMORY.world().run(2, comm -> {
            Thread.currentThread().interrupt();
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, READ, WRITE)) {
                file.seek(8L * comm.rank());
                file.write(Samples.of(comm.rank()));
                file.writeAll(Samples.of(7));
                assertThat(file.position()).isEqualTo(8L * comm.rank() + 8);
                file.setSize(14);
                file.sync();
                int[] all = {-1, -1, -1, -1};
                file.seek(0);
                assertThat(file.read(Buf.of(all)).elements()).isEqualTo(3);
                assertThat(all).containsExactly(0, 7, 1, -1);
                assertThat(file.readAll(Buf.of(all)).bytes()).isZero();
                file.setSize(100);
                assertThat(file.size()).isEqualTo(100);
                assertThatThrownBy(() -> file.setSize(comm.rank())).hasMessageEndingWith("but rank 1 passed 1");
                Runnable mixed =
                        comm.rank() == 0 ? () -> file.readAll(Samples.of(0)) : () -> file.writeAll(Samples.of(0));
                assertThatThrownBy(mixed::run).hasMessageEndingWith("some ranks read while others write");
            }
            try (ParallelFile file = ParallelFile.open(comm, path(), APPEND)) {
                assertThat(file.position()).isEqualTo(100);
                assertThatThrownBy(() -> file.read(Samples.of(0))).hasMessageEndingWith("opened without READ");
                assertThatThrownBy(() -> file.writeAt(Long.MAX_VALUE, Samples.of(0)))
                        .hasMessageContaining("beyond the longest file");
                assertThatThrownBy(() -> file.setView(0, Datatype.INT.indexed(new int[] {1, 1}, new int[] {1, 0})))
                        .hasMessageContaining("must follow each other");
            }
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void aFileThatCannotBeOpenedIsAnErrorOnEveryRank() throws IOException {
        Files.createFile(path());
        Wire.MEMORY.world().run(3, comm -> {
            assertThatThrownBy(() -> ParallelFile.open(comm, folder.resolve("missing/data"), CREATE, WRITE))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContainingAll("NoSuchFileException", "missing");
            assertThatThrownBy(() -> ParallelFile.open(comm, comm.rank() == 2 ? folder.resolve("other") : path()))
                    .hasMessageContainingAll("but rank 2 passed", "other");
            assertThatThrownBy(() -> ParallelFile.open(comm, path(), CREATE)).hasMessageContaining("need WRITE too");
            assertThatThrownBy(() -> ParallelFile.open(comm, path(), CREATE_NEW, WRITE))
                    .hasMessageContaining("FileAlreadyExists");
        });
    }

    /** Only one rank touches the disk, whether the pieces are merged or not. */
    @ParameterizedTest
    @ValueSource(ints = {4, 12})
    void aFullDiskIsAnErrorOnEveryRank(int stride) {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.isWritable(full));
        Wire.MEMORY.world().run(3, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, full, WRITE)) {
                file.setView(4L * comm.rank(), Datatype.INT.resized(0, stride));
                assertThatThrownBy(() -> file.writeAll(Buf.of(new int[comm.rank() == 1 ? 1000 : 0])))
                        .isInstanceOf(MpjException.class)
                        .hasMessageContaining("No space left");
            }
        });
    }

    @Test
    void aPositionWithinAValueOfTheViewIsRefused() {
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, WRITE)) {
                file.setView(0, Datatype.DOUBLE);
                assertThatThrownBy(() -> file.writeAt(10, Buf.of(new double[10])))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith("positions count bytes");
                assertThat(file.size()).isZero();
            }
        });
    }

    @Test
    void aShortReadOfMixedTypesStopsAfterTheLastWholeValue() {
        Datatype<byte[]> pair = Datatype.struct(new long[] {1, 1}, new long[] {0, 4}, Datatype.INT, Datatype.DOUBLE);
        int[] ends = {0, 4, 12, 16, 24};
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, READ, WRITE)) {
                for (int size = 0, values = 0; size <= 24; size++) {
                    values += size == ends[values + 1] ? 1 : 0;
                    file.setSize(size);
                    byte[] memory = new byte[24];
                    Arrays.fill(memory, (byte) 1);
                    Status status = file.readAt(0, Buf.of(memory).as(pair.resized(0, 12), 2));
                    assertThat(status.elements()).isEqualTo(values);
                    assertThat(status.bytes()).isEqualTo(ends[values]);
                    assertThat(Arrays.copyOfRange(memory, ends[values], 24)).doesNotContain((byte) 0);
                }
            }
        });
    }

    @Test
    void theEndOfAViewWithHugeGapsIsFound() {
        Wire.MEMORY.world().run(1, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, WRITE)) {
                file.setSize(1 << 20);
                file.setView(8, Datatype.INT.resized(0, 1L << 50));
                assertThat(file.end()).isEqualTo(4);
            }
        });
    }

    @Test
    void ranksMayWriteTheSameValuesToTheSamePieces() {
        Wire.MEMORY.world().run(3, comm -> {
            try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, READ, WRITE)) {
                file.setView(0, Datatype.INT.resized(0, 8));
                file.writeAtAll(0, Samples.of(1, 2, 3, 4));
                int[] back = new int[4];
                file.readAtAll(0, Buf.of(back));
                assertThat(back).containsExactly(1, 2, 3, 4);
            }
        });
    }

    /** The files stay reachable, so a garbage collection cannot make it pass. */
    @Test
    void closedFilesKeepNoDirectMemory() {
        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .findFirst()
                .orElseThrow();
        Wire.MEMORY.world().run(2, comm -> {
            long before = direct.getMemoryUsed();
            List<ParallelFile> closed = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                try (ParallelFile file = ParallelFile.open(comm, path(), CREATE, READ, WRITE)) {
                    file.setView(4L * comm.rank(), Datatype.INT.resized(0, 8));
                    file.writeAll(Samples.of(1, 2, 3));
                    file.readAt(0, Samples.of(0));
                    closed.add(file);
                }
            }
            assertThat(direct.getMemoryUsed() - before).isLessThan(32 << 20);
            assertThat(closed).hasSize(100);
        });
    }

    /** Each rank sees the name lead to another file, as on hosts with a disk each. */
    @Test
    void ranksMayReadCopiesOfAFileButNotWriteThem() throws IOException {
        assumeTrue(folder.getFileSystem().supportedFileAttributeViews().contains("unix"));
        Files.write(path(), new byte[] {1});
        NfsClient first = new NfsClient("ext4");
        NfsClient second = new NfsClient("ext4");
        second.names.put(path(), Files.write(folder.resolve("copy"), new byte[] {2}));
        Wire.MEMORY.world().run(2, comm -> {
            Path path = (comm.rank() == 0 ? first : second).see(path());
            assertThatThrownBy(() -> ParallelFile.open(comm, path, CREATE, WRITE))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("is not the file that rank 0 has opened");
            try (ParallelFile file = ParallelFile.open(comm, path)) {
                byte[] value = new byte[1];
                file.readAll(Buf.of(value));
                assertThat(value).containsExactly(comm.rank() + 1);
            }
        });
    }
}
