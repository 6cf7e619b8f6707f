package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes in the calls of Open MPI's {@code File}, on two ranks in real JVMs. */
class OpenMpiFileTest {
    private static final int NEW = MPI.MODE_CREATE | MPI.MODE_RDWR;

    @Test
    void aMistakeOnOneRankIsAnErrorOnAllAndShiftsNoLaterCall(@TempDir Path folder) throws Exception {
        assertThat(Jobs.run(folder, "--api", "openmpi", "-np", "2", Mistakes.class.getName()))
                .startsWith("0");
    }

    private static void assertFails(int errorClass, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
    }

    static final class Mistakes {
        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            refusals(world, world.getRank());
            differentMethods(world, world.getRank());
            twoThreads(world, world.getRank());
            appendingToReadOnly(world);
            MPI.Finalize();
        }

        private static void assertInStep(File file, int rank, int value) throws MPIException {
            file.writeAtAll(rank, new int[] {value + rank}, 1, MPI.INT);
            int[] all = new int[3];
            file.readAtAll(0, all, 3, MPI.INT);
            assertThat(all).containsExactly(value, value + 1, 0);
        }

        private static void refusals(Intracomm world, int rank) throws MPIException {
            assertFails(MPI.ERR_AMODE, () -> new File(world, "refusals", rank == 1 ? MPI.MODE_CREATE : NEW));
            assertFails(MPI.ERR_ARG, () -> new File(world, rank == 0 ? "a\0b" : "refusals", NEW));
            File file = new File(world, "refusals", NEW);
            file.setView(0, MPI.INT, MPI.INT, "native");
            assertFails(MPI.ERR_COUNT, () -> file.writeAll(new int[1], rank == 1 ? -1 : 1, MPI.INT));
            assertInStep(file, rank, 10);
            assertFails(MPI.ERR_BUFFER, () -> file.readAtAllBegin(0, new int[rank], 1, MPI.INT));
            assertInStep(file, rank, 20);
            assertFails(MPI.ERR_ARG, () -> file.writeAtAll((long) rank << 62, new int[1], 1, MPI.INT));
            assertInStep(file, rank, 30);
            assertThatThrownBy(() -> file.setSize(-rank)).hasMessageContaining("the size is negative");
            assertInStep(file, rank, 40);
            assertFails(MPI.ERR_ARG, () -> file.writeAt(1L << 62, new int[1], 1, MPI.INT));
            file.close();
        }

        private static void differentMethods(Intracomm world, int rank) throws MPIException {
            File file = new File(world, "methods", NEW);
            file.setView(0, MPI.INT, MPI.INT, "native");
            assertFails(MPI.ERR_NOT_SAME, rank == 0 ? () -> file.preallocate(100) : file::sync);
            assertInStep(file, rank, 10);
            assertThatThrownBy(rank == 0 ? file::close : () -> file.readAll(new int[1], 1, MPI.INT))
                    .hasMessage("rank 0 called close, but rank 1 called readAll");
            assertThatThrownBy(file::close).hasMessageContaining("out of step");
        }

        private static void twoThreads(Intracomm world, int rank) throws Exception {
            File file = new File(world, "threads", NEW);
            if (rank == 0) {
                FutureTask<Throwable> first = new FutureTask<>(() -> catchThrowable(file::sync));
                Thread thread = new Thread(first);
                thread.start();
                while (Stream.of(thread.getStackTrace())
                        .noneMatch(frame -> frame.getMethodName().equals("allreduce"))) {
                    Thread.onSpinWait();
                }
                assertThatThrownBy(file::sync).hasMessageContaining("open the file once for each thread");
                world.barrier();
                assertThat(first.get()).isNull();
            } else {
                world.barrier();
                file.sync();
                assertThatThrownBy(file::sync).hasMessageContaining("two threads of rank 0");
            }
            assertThatThrownBy(file::close).hasMessageContaining("two threads of rank 0");
        }

        private static void appendingToReadOnly(Intracomm world) throws MPIException {
            File file = new File(world, "refusals", MPI.MODE_RDONLY | MPI.MODE_APPEND);
            assertThat(file.getPosition()).isEqualTo(8);
            assertThatThrownBy(() -> file.write(new int[1], 1, MPI.INT)).hasMessageContaining("without WRITE");
            file.close();
        }
    }
}
