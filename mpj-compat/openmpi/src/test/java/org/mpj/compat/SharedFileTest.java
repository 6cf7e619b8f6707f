package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mpj.compat.OpenMpiTest.assertFails;

import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shared pointer and the atomic mode of Open MPI's {@code File}, on three ranks in real JVMs. */
class SharedFileTest {
    private static final int RANKS = 3;
    private static final int NEW = MPI.MODE_CREATE | MPI.MODE_RDWR;

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void ranksShareAPointerAndTheirAtomicWritesNeverMix(String transport, @TempDir Path folder) throws Exception {
        assertThat(Jobs.run(
                        folder,
                        "--api",
                        "openmpi",
                        "--transport",
                        transport,
                        "-np",
                        "" + RANKS,
                        Program.class.getName()))
                .isEqualTo("0");
    }

    static final class Program {
        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            eachRecordIsWrittenAndReadOnce(world, world.getRank());
            orderedCallsGoByRank(world, world.getRank());
            aSequentialFileTakesViewsAtThePointer(world, world.getRank());
            mistakesLeaveThePointer(world, world.getRank());
            theEndIsAWholeItemAfterTheLastByte(world);
            atomicWritesNeverMix(world, world.getRank());
            MPI.Finalize();
        }

        private static Datatype everyOtherInt() throws MPIException {
            return Datatype.createResized(MPI.INT, 0, 8);
        }

        private static void eachRecordIsWrittenAndReadOnce(Intracomm world, int rank) throws MPIException {
            int each = 20;
            File file = new File(world, "records", NEW);
            file.setView(6, MPI.INT, everyOtherInt(), "native");
            assertThat(file.getByteOffset(3)).isEqualTo(30);
            for (int id = rank * each; id < (rank + 1) * each; id += 2) {
                file.writeShared(new int[] {id, -id}, 2, MPI.INT);
                file.iWriteShared(MPI.newIntBuffer(2).put(id + 1).put(-id - 1), 2, MPI.INT)
                        .waitFor();
            }
            file.sync();
            assertThat(file.getPositionShared()).isEqualTo(2L * each * RANKS);
            assertThat(file.getPosition()).isZero();

            file.seekShared(0, MPI.SEEK_SET);
            int[] reads = new int[each * RANKS];
            IntBuffer record = MPI.newIntBuffer(2);
            while (file.iReadShared(record, 2, MPI.INT).waitStatus().getCount(MPI.INT) == 2) {
                assertThat(record.get(1)).isEqualTo(-record.get(0));
                reads[record.get(0)]++;
            }
            world.allReduce(reads, reads.length, MPI.INT, MPI.SUM);
            assertThat(reads).containsOnly(1);
            file.close();
        }

        private static void orderedCallsGoByRank(Intracomm world, int rank) throws MPIException {
            File file = new File(world, "ordered", NEW);
            file.setView(0, MPI.INT, MPI.INT, "native");
            int[] own = {rank, rank};
            file.writeOrdered(own, rank, MPI.INT);
            file.writeOrderedBegin(own, 1, MPI.INT);
            assertThat(file.writeOrderedEnd(own).getCount(MPI.INT)).isEqualTo(1);
            int[] all = new int[6];
            file.readAtAll(0, all, 6, MPI.INT);
            assertThat(all).containsExactly(1, 2, 2, 0, 1, 2);

            file.seekShared(-4, MPI.SEEK_END);
            file.seekShared(-1, MPI.SEEK_CUR);
            int[] two = {-1, -1};
            file.readOrderedBegin(two, 2, MPI.INT);
            assertThat(file.readOrderedEnd(two).getCount(MPI.INT)).isEqualTo(rank == 2 ? 1 : 2);
            assertThat(two).isEqualTo(new int[][] {{2, 2}, {0, 1}, {2, -1}}[rank]);
            file.setView(4, MPI.INT, MPI.INT, "native");
            assertThat(file.getPositionShared()).isZero();
            file.close();
        }

        private static void aSequentialFileTakesViewsAtThePointer(Intracomm world, int rank) throws MPIException {
            File file = new File(world, "ordered", MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL);
            assertThat(file.getPositionShared()).isEqualTo(24);
            world.barrier();
            file.writeShared(new byte[4], 4, MPI.BYTE);
            file.setView(MPI.DISPLACEMENT_CURRENT, MPI.LONG, MPI.LONG, "native");
            assertThat(file.getView().getDisp()).isEqualTo(36);
            file.writeOrdered(new long[] {rank}, 1, MPI.LONG);
            assertThat(file.getSize()).isEqualTo(60);
            assertFails(MPI.ERR_ACCESS, () -> file.readShared(new long[1], 1, MPI.LONG));
            file.close();
        }

        private static void mistakesLeaveThePointer(Intracomm world, int rank) throws MPIException {
            assertFails(MPI.ERR_AMODE, () -> new File(world, "ordered", MPI.MODE_RDWR | MPI.MODE_SEQUENTIAL));
            File file = new File(world, "ordered", MPI.MODE_RDONLY);
            file.setView(0, MPI.INT, MPI.INT, "native");
            file.seekShared(2, MPI.SEEK_SET);
            assertFails(MPI.ERR_READ_ONLY, () -> file.writeShared(new int[1], 1, MPI.INT));
            assertFails(MPI.ERR_TYPE, () -> file.readShared(new byte[1], 1, MPI.BYTE));
            assertFails(MPI.ERR_COUNT, () -> file.readOrdered(new int[1], 1 - rank, MPI.INT));
            assertFails(MPI.ERR_ARG, () -> file.seekShared(-3, MPI.SEEK_CUR));
            assertFails(MPI.ERR_NOT_SAME, () -> file.seekShared(rank, MPI.SEEK_SET));
            assertFails(MPI.ERR_NOT_SAME, () -> file.setAtomicity(rank == 0));
            assertFails(MPI.ERR_ARG, () -> file.setView(MPI.DISPLACEMENT_CURRENT, MPI.INT, MPI.INT, "native"));
            assertThat(file.getPositionShared()).isEqualTo(2);
            file.close();
        }

        private static void theEndIsAWholeItemAfterTheLastByte(Intracomm world) throws MPIException {
            File file = new File(world, "ragged", NEW);
            file.setSize(6);
            file.setView(0, MPI.INT, MPI.INT, "native");
            file.seek(0, MPI.SEEK_END);
            file.seekShared(0, MPI.SEEK_END);
            assertThat(file.getPosition()).isEqualTo(2);
            assertThat(file.getPositionShared()).isEqualTo(2);
            file.writeOrdered(new int[1], 1, MPI.INT);
            assertThat(file.getSize()).isEqualTo(4L * (2 + RANKS));
            file.close();
        }

        /** Each value is a piece of its own, and so takes a system call. */
        private static void atomicWritesNeverMix(Intracomm world, int rank) throws MPIException {
            File file = new File(world, "atomic", NEW);
            file.setView(0, MPI.INT, everyOtherInt(), "native");
            assertThat(file.getAtomicity()).isFalse();
            file.setAtomicity(true);
            assertThat(file.getAtomicity()).isTrue();
            int[] values = new int[1000];
            for (int round = 1; round <= 10; round++) {
                Arrays.fill(values, RANKS * round + rank);
                file.writeAt(0, values, values.length, MPI.INT);
                file.readAt(0, values, values.length, MPI.INT);
                assertThat(IntStream.of(values).distinct()).hasSize(1);
            }
            file.close();
        }
    }
}
