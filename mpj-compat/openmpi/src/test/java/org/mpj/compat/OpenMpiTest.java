package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.CartComm;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.UserFunction;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs for Open MPI's Java API, each in real JVMs, since the API has one world for each. */
class OpenMpiTest {
    @TempDir
    Path folder;

    /** Returns the exit code, and then the output. */
    private String run(int ranks, Class<?> main) throws Exception {
        return Jobs.run(folder, "--api", "openmpi", "-np", "" + ranks, main.getName());
    }

    static void assertFails(int errorClass, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
    }

    static final class Habits {
        private static final IntBuffer EARLY = MPI.newIntBuffer(6);

        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            synchronized (MPI.COMM_WORLD) {
                FutureTask<Void> all = new FutureTask<>(() -> {
                    Intracomm world = MPI.COMM_WORLD;
                    buffers(world, world.getRank());
                    reductions(world, world.getRank());
                    communicators(world, world.getRank());
                    files(world, world.getRank());
                    errors(world);
                    failedRequests(world, world.getRank());
                    return null;
                });
                new Thread(all).start();
                all.get();
            }
            MPI.Finalize();
            assertThatThrownBy(MPI.COMM_WORLD::barrier).isInstanceOf(MPIException.class);
        }

        private static void buffers(Intracomm world, int rank) throws MPIException {
            EARLY.put(new int[] {rank, 10, 20}).limit(4);
            Request[] requests = {MPI.REQUEST_NULL, world.iRecv(MPI.slice(EARLY, 4), 9, MPI.INT, MPI.ANY_SOURCE, 1)};
            world.send(EARLY, 2, MPI.INT, (rank + 1) % 3, 1);
            Status status = Request.waitAnyStatus(requests);
            assertThat(List.of(
                            status.getIndex(),
                            status.getCount(MPI.INT),
                            status.getCount(MPI.LONG),
                            EARLY.position(),
                            EARLY.limit()))
                    .containsExactly(1, 2, 1, 3, 4);
            assertThat(Request.waitSome(requests)).isNull();
            assertThat(MPI.slice(EARLY, 4).get(0)).isEqualTo((rank + 2) % 3);

            ByteBuffer bytes = MPI.newByteBuffer(16).putDouble(8, rank);
            int[] halves = new int[4];
            world.bcast(bytes, 2, MPI.DOUBLE, 2);
            world.sendRecv(bytes, 2, MPI.DOUBLE, rank, 0, halves, 2, MPI.DOUBLE, rank, 0);
            assertThat(halves).containsExactly(0, 0, 0, (int) (Double.doubleToLongBits(2) >>> 32));

            IntBuffer four = MPI.newIntBuffer(4).put(new int[] {0, 1, 2, 3});
            world.sendRecv(
                    MPI.slice(MPI.slice(four, 1), 2),
                    1,
                    Datatype.createVector(4, 1, -1, MPI.INT),
                    rank,
                    0,
                    halves,
                    4,
                    MPI.INT,
                    rank,
                    0);
            assertThat(halves).containsExactly(3, 2, 1, 0);

            int[] all = {-1, -1, -1};
            all[rank] = rank;
            world.allGather(all, 1, MPI.INT);
            world.gather(null, 0, MPI.INT, null, 0, MPI.INT, 0);
            assertThat(all).containsExactly(0, 1, 2);
        }

        private static void reductions(Intracomm world, int rank) throws MPIException {
            ByteBuffer pair = MPI.newByteBuffer(MPI.doubleInt.getExtent());
            DoubleInt.Data data = MPI.doubleInt.getData(pair);
            data.putValue(rank % 2);
            data.putIndex(rank);
            world.iAllReduce(pair, 1, MPI.DOUBLE_INT, MPI.MAXLOC).waitFor();
            assertThat(List.of(pair.capacity(), data.getIndex())).containsExactly(16, 1);

            double[] i = {0, 1};
            world.allReduce(i, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
            assertThat(DoubleComplex.get(i).getImag()).isEqualTo(-1);

            int[] vector = new int[100_000];
            UserFunction length = new UserFunction() {
                @Override
                public void call(Object in, Object inOut, int count, Datatype type) {
                    ((int[]) inOut)[0] = count;
                }
            };
            world.allReduce(vector, vector.length, MPI.INT, new Op(length, true));
            assertThat(vector[0]).isEqualTo(vector.length);
            int[] parts = {1, 2, 3};
            world.reduceScatterBlock(parts, 1, MPI.INT, MPI.SUM);
            assertThat(parts[0]).isEqualTo(3 * (rank + 1));
        }

        private static void communicators(Intracomm world, int rank) throws MPIException {
            int key = Comm.createKeyval();
            CartComm ring = world.createCart(new int[] {3}, new boolean[] {true}, false);
            ring.setAttr(key, "kept");
            CartComm copy = ring.iDup();
            copy.getRequest().waitFor();
            int[] neighbors = new int[2];
            copy.neighborAllGather(new int[] {rank}, 1, MPI.INT, neighbors, 1, MPI.INT);
            assertThat(neighbors).containsExactly((rank + 2) % 3, (rank + 1) % 3);
            assertThat(copy.getAttr(key)).isEqualTo("kept");
            int[] changed = {1};
            ring.setAttr(key, changed);
            changed[0] = 2;
            ((int[]) ring.getAttr(key))[0] = 3;
            assertThat((int[]) ring.getAttr(key)).containsExactly(1);
            Object unserializable = new Object();
            ring.setAttr(key, unserializable);
            assertThat(ring.getAttr(key)).isSameAs(unserializable);
            assertThat(world.split(rank == 0 ? MPI.UNDEFINED : 1, 0).isNull()).isEqualTo(rank == 0);
            assertThat(MPI.INFO_ENV.get("command")).isEqualTo(Habits.class.getName());
        }

        private static void files(Intracomm world, int rank) throws MPIException {
            mpi.File file = new mpi.File(world, "data", MPI.MODE_CREATE | MPI.MODE_RDWR);
            file.setView(4L * rank, MPI.INT, Datatype.createResized(MPI.INT, 0, 12), "native");
            file.writeAll(new int[] {rank, 3 + rank}, 2, MPI.INT);
            file.seek(-1, MPI.SEEK_END);
            int[] last = new int[2];
            assertThat(file.read(last, 2, MPI.INT).getCount(MPI.INT)).isEqualTo(1);
            assertThat(List.of((long) last[0], file.getPosition(), file.getSize()))
                    .containsExactly(3L + rank, 2L, 24L);
            file.close();
            assertFails(MPI.ERR_NO_SUCH_FILE, () -> new mpi.File(world, "none", MPI.MODE_RDONLY));
        }

        private static void errors(Intracomm world) throws MPIException {
            world.setErrhandler(MPI.ERRORS_RETURN);
            int rank = world.getRank();
            assertFails(MPI.ERR_RANK, () -> world.send(new int[1], 1, MPI.INT, 3, 0));
            assertFails(MPI.ERR_ROOT, () -> world.bcast(new int[1], 1, MPI.INT, -1));
            assertFails(
                    MPI.ERR_TRUNCATE,
                    () -> world.sendRecv(new int[2], 2, MPI.INT, rank, 0, new int[2], 1, MPI.INT, rank, 0));
            assertFails(MPI.ERR_KEYVAL, () -> world.getAttr(MPI.KEYVAL_INVALID));
            assertFails(MPI.ERR_SPAWN, () -> world.spawn("python", new String[0], 1, MPI.INFO_NULL, 0, null));
        }

        /** A receive that succeeds, one that is truncated, and another that succeeds. All are complete. */
        private static Request[] oneTruncated(Intracomm world, int rank) throws MPIException {
            Request[] requests = new Request[3];
            for (int i = 0; i < 3; i++) {
                requests[i] = world.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, rank, 7);
                world.sSend(new int[2], 1 + i % 2, MPI.INT, rank, 7);
            }
            return requests;
        }

        private interface OnSeveral {
            void call(Request[] requests) throws MPIException;
        }

        private static void failedRequests(Intracomm world, int rank) throws MPIException {
            for (OnSeveral all : List.<OnSeveral>of(
                    Request::waitAll, Request::waitAllStatus, Request::testAll, Request::testAllStatus)) {
                Request[] requests = oneTruncated(world, rank);
                assertFails(MPI.ERR_IN_STATUS, () -> all.call(requests));
                assertThat(requests).allMatch(Request::isNull);
            }
            for (OnSeveral some : List.<OnSeveral>of(
                    Request::waitSome, Request::waitSomeStatus, Request::testSome, Request::testSomeStatus)) {
                Request[] requests = oneTruncated(world, rank);
                assertFails(MPI.ERR_IN_STATUS, () -> some.call(requests));
                assertThat(Request.waitSome(requests)).containsExactly(0, 2);
            }
            Request[] requests = oneTruncated(world, rank);
            assertThat(Request.waitAny(requests)).isZero();
            assertFails(MPI.ERR_TRUNCATE, () -> Request.waitAny(requests));
            assertThat(Request.waitAny(requests)).isEqualTo(2);
        }
    }

    @Test
    void whatProgramsRelyOnHolds() throws Exception {
        assertThat(run(3, Habits.class)).isEqualTo("0");
    }

    static final class Catches {
        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            try {
                MPI.COMM_WORLD.probe(MPI.COMM_WORLD.getRank() == 1 ? 5 : 1, 0);
            } catch (MPIException | RuntimeException e) {
                System.out.println("caught");
            }
        }
    }

    @Test
    void anErrorEndsTheJobByDefault() throws Exception {
        assertThat(run(2, Catches.class))
                .startsWith("1mpjrun: rank 1 threw mpi.MPIException: there is no rank 5")
                .doesNotContain("caught");
    }

    static final class Meets {
        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            Intercomm other = Intercomm.getParent();
            if (other.isNull()) {
                String port = Intracomm.openPort();
                Intracomm.publishName("service", port);
                MPI.COMM_WORLD
                        .spawn(
                                "java",
                                new String[] {"-Dword=hello", Meets.class.getName(), "child"},
                                1,
                                MPI.INFO_NULL,
                                0,
                                new int[1])
                        .disconnect();
                MPI.COMM_WORLD.accept(port, 0).disconnect();
            } else {
                other.disconnect();
                MPI.COMM_WORLD.connect(Intracomm.lookupName("service"), 0).disconnect();
                System.out.print(System.getProperty("word") + " " + args[0]);
            }
            MPI.Finalize();
        }
    }

    @Test
    void aSpawnedProgramFindsItsParentsPort() throws Exception {
        assertThat(run(1, Meets.class)).isEqualTo("0hello child");
    }
}
