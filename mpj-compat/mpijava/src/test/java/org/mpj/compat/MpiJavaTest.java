package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.User_function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Programs for MPJ Express, each in real JVMs, since the API has one world for each. */
class MpiJavaTest {
    private static void assertPasses(int ranks, Class<?> main, String... options) throws Exception {
        String[] args = Stream.concat(Stream.of(options), Stream.of("-np", "" + ranks, main.getName(), "a b", "c"))
                .toArray(String[]::new);
        assertThat(Jobs.run(Path.of("."), args)).isEqualTo("0");
    }

    static final class Arguments {
        public static void main(String[] args) {
            int leading = Integer.getInteger("leading");
            assertThat(MPI.Init(args)).containsExactly("a b", "c");
            assertThat(args[leading]).isEqualTo("a b");
            if (leading == 3) {
                assertThat(args).startsWith("" + MPI.COMM_WORLD.Rank(), "2");
            }
        }
    }

    @Test
    @Tag("slow")
    void argumentsAreWhereEachLauncherPutThemAndFinalizeMayBeLeftOut() throws Exception {
        assertPasses(2, Arguments.class, "-dev", "multicore", "-Dleading=3");
        assertPasses(1, Arguments.class, "--api", "mpijava", "--leading-args", "1", "-Dleading=1");
        assertPasses(1, Arguments.class, "--api", "mpijava", "--leading-args", "0", "-Dleading=0");
    }

    static final class Habits {
        private static int rank;
        private static int other;

        public static void main(String[] args) throws InterruptedException {
            MPI.Init(args);
            rank = MPI.COMM_WORLD.Rank();
            other = 1 - rank;
            sends(MPI.COMM_WORLD);
            tags(MPI.COMM_WORLD);
            tags((Comm) MPI.COMM_WORLD.clone());
            requests(MPI.COMM_WORLD);
            objects(MPI.COMM_WORLD);
            layouts(MPI.COMM_WORLD);
            Thread helper = new Thread(MPI.COMM_WORLD::Barrier);
            helper.start();
            helper.join();
            MPI.COMM_WORLD.Irecv(new int[1], 0, 1, MPI.INT, other, 99);
            MPI.COMM_WORLD.Send(new int[1], 0, 1, MPI.INT, other, 98);
            MPI.Finalize();
            assertThat(MPI.COMM_WORLD.Rank()).isEqualTo(rank);
            assertThat(MPI.Initialized()).isFalse();
            MPI.Init(args);
            assertThatThrownBy(() -> MPI.COMM_WORLD.Send(new long[1], 0, 1, MPI.INT, 0, 0))
                    .isInstanceOf(MPIException.class)
                    .hasMessageContaining("MPI.INT, but the buffer is of the type long[]");
            MPI.Finalize();
        }

        private static void sends(Intracomm world) {
            byte[] most = new byte[128 << 10];
            for (int i = 0; i < 100; i++) {
                world.Send(most, 0, most.length, MPI.BYTE, other, 1);
            }
            for (int i = 0; i < 100; i++) {
                world.Recv(most, 0, Integer.MAX_VALUE, MPI.BYTE, other, 1);
            }
            int[] large = new int[1 << 18];
            large[large.length - 1] = 7;
            world.Isend(large, 0, large.length, MPI.INT, other, MPI.ANY_TAG);
            large[large.length - 1] = 8;
            Status status = world.Recv(large, 0, large.length, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
            assertThat(List.of(large[large.length - 1], status.source, status.tag, status.count))
                    .containsExactly(7, other, MPI.ANY_TAG, large.length);
            MPI.Buffer_attach(ByteBuffer.allocate(3 << 19));
            for (int i = 0; i < 4; i++) {
                if (rank == 0) {
                    large[0] = i;
                    world.Bsend(large, 0, large.length, MPI.INT, 1, 2);
                } else {
                    world.Recv(large, 0, large.length, MPI.INT, 0, 2);
                    assertThat(large[0]).isEqualTo(i);
                }
            }
            MPI.Buffer_detach();
        }

        /** Each is received by name out of order, and then by a wildcard in order. */
        private static void tags(Comm comm) {
            int[] tags = {Integer.MAX_VALUE, -1, Integer.MAX_VALUE - 2, -3, -4, 0, -65_536, 0x7FFF0000, -500_000_000};
            for (int i = 0; i < 2 * tags.length; i++) {
                comm.Send(tags, i % tags.length, 1, MPI.INT, other, tags[i % tags.length]);
            }
            int[] value = new int[1];
            for (int i = -tags.length; i < tags.length; i++) {
                int tag = tags[i < 0 ? -i - 1 : i];
                Status status = comm.Recv(value, 0, 1, MPI.INT, other, i < 0 ? tag : MPI.ANY_TAG);
                assertThat(List.of(value[0], status.tag)).containsOnly(tag);
            }
            assertThat(comm.Attr_get(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
            assertThatThrownBy(() -> comm.Send(value, 0, 1, MPI.INT, other, Integer.MIN_VALUE))
                    .hasMessageContaining("the lowest is -500000000");
        }

        private static void requests(Intracomm world) {
            int[] cells = new int[2];
            Request[] requests = {
                MPI.REQUEST_NULL,
                world.Irecv(cells, 0, 1, MPI.INT, other, 3),
                world.Irecv(cells, 1, 1, MPI.INT, other, 4)
            };
            assertThat(requests[1].Test()).isNull();
            assertThat(world.Iprobe(other, 3)).isNull();
            world.Barrier();
            Prequest send = world.Send_init(new int[] {5}, 0, 1, MPI.INT, other, 3);
            send.Start();
            send.Wait();
            assertThat(Request.Testall(requests)).isNull();
            assertThat(Request.Waitany(requests).index).isEqualTo(1);
            requests[2].Cancel();
            assertThat(Request.Waitsome(requests)[0].Test_cancelled()).isTrue();
            assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
            assertThat(cells).containsExactly(5, 0);

            Request truncated = world.Irecv(cells, 0, 1, MPI.INT, rank, 3);
            world.Ssend(cells, 0, 2, MPI.INT, rank, 3);
            assertThatThrownBy(truncated::Test).isInstanceOf(MPIException.class);
            assertThat(truncated.Is_null()).isTrue();
        }

        private static void objects(Intracomm world) {
            int[][] rows = {{0}, {1, rank}, {2}};
            int[] untouched = rows[2];
            world.Send(rows, 1, 2, MPI.OBJECT, other, 5);
            Status probed = world.Probe(other, 5);
            assertThat(List.of(probed.count, probed.Get_count(MPI.OBJECT))).containsOnly(2);
            world.Recv(rows, 0, 3, MPI.OBJECT, other, 5);
            assertThat(rows).isDeepEqualTo(new int[][] {{1, other}, {2}, {2}});
            assertThat(rows[2]).isSameAs(untouched);

            String[] words = {"" + rank, "-", "" + rank};
            world.Bcast(words, 0, 1, Datatype.Vector(2, 1, 2, MPI.OBJECT), 1);
            assertThat(words).containsExactly("1", "-", "1");
            byte[] packed = new byte[200];
            int end = world.Pack(new int[] {9}, 0, 1, MPI.INT, packed, world.Pack(words, 1, 1, MPI.OBJECT, packed, 0));
            int[] nine = new int[1];
            assertThat(world.Unpack(packed, world.Unpack(packed, 0, words, 0, 1, MPI.OBJECT), nine, 0, 1, MPI.INT))
                    .isEqualTo(end);
            assertThat(words[0] + nine[0]).isEqualTo("-9");
        }

        private static void layouts(Intracomm world) {
            Datatype marked = Datatype.Struct(
                    new int[] {2, 1, 1}, new int[] {1, -1, 4}, new Datatype[] {MPI.INT, MPI.LB, MPI.UB});
            assertThat(List.of(
                            marked.Lb(),
                            marked.Ub(),
                            marked.Size(),
                            Datatype.Contiguous(2, marked).Extent()))
                    .containsExactly(-1, 4, 2, 10);
            int[] picked = new int[4];
            world.Sendrecv(new int[] {0, 1, 2, 3, 4, 5, 6, 7}, 0, 2, marked, other, 6, picked, 0, 4, MPI.INT, other, 6);
            assertThat(picked).containsExactly(1, 2, 6, 7);
            world.Sendrecv(
                    new int[] {0, 1, 2, 3, 4},
                    4,
                    1,
                    Datatype.Vector(3, 1, -2, MPI.INT),
                    other,
                    6,
                    picked,
                    0,
                    4,
                    MPI.INT,
                    other,
                    6);
            assertThat(picked).containsExactly(4, 2, 0, 7);
        }
    }

    @Test
    void whatProgramsRelyOnHolds() throws Exception {
        assertPasses(2, Habits.class, "--api", "mpijava");
    }

    /** Each loop sends more than the heap holds to a slower receiver, and the last sends outlast their rank's main method. */
    static final class Floods {
        private static final int LONG_MESSAGES = 400;
        private static final int SHORT_MESSAGES = 250_000;

        public static void main(String[] args) throws InterruptedException {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int[] data = new int[1 << 16];
            MPI.Buffer_attach(new byte[4 * SHORT_MESSAGES]);
            for (int i = 0; i < LONG_MESSAGES + SHORT_MESSAGES; i++) {
                if (world.Rank() == 0) {
                    data[0] = i;
                    if (i < LONG_MESSAGES) {
                        world.Isend(data, 0, data.length, MPI.INT, 1, 0);
                    } else {
                        world.Bsend(data, 0, 1, MPI.INT, 1, 0);
                    }
                } else {
                    if (i < LONG_MESSAGES || i % 500 == 0) {
                        Thread.sleep(1);
                    }
                    world.Recv(data, 0, data.length, MPI.INT, 0, 0);
                    assertThat(data[0]).isEqualTo(i);
                }
            }
            if (world.Rank() == 0) {
                world.Bsend(data, 0, data.length, MPI.INT, 1, 1);
            } else {
                Thread.sleep(3000);
                assertThat(world.Recv(data, 0, data.length, MPI.INT, 0, 1).count)
                        .isEqualTo(data.length);
            }
        }
    }

    @Test
    @Tag("slow")
    void sendsThatNobodyWaitsForAreSlowedDownAndDelivered() throws Exception {
        assertPasses(2, Floods.class, "--api", "mpijava", "-Xmx64m");
    }

    static final class Together {
        public static void main(String[] args) {
            MPI.Init(args);
            Intracomm world = MPI.COMM_WORLD;
            int rank = world.Rank();
            int[] both = {rank, -1, -1, -1, -1, -1};
            world.Gather(both, 0, 1, MPI.INT, rank == 1 ? both : null, 0, 2, MPI.INT, 1);
            assertThat(both)
                    .containsExactly(
                            rank == 1 ? new int[] {0, -1, 1, -1, 2, -1} : new int[] {rank, -1, -1, -1, -1, -1});
            double[] pair = {rank % 2, rank};
            world.Allreduce(pair, 0, pair, 0, 1, MPI.DOUBLE2, MPI.MINLOC);
            assertThat(pair).containsExactly(0, 0);

            Op join = new Op(
                    new User_function() {
                        @Override
                        public void Call(Object in, int inAt, Object inout, int at, int count, Datatype type) {
                            if (inout instanceof String[] texts) {
                                texts[at] = ((String[]) in)[inAt] + texts[at];
                            } else {
                                ((int[]) inout)[at + count - 1] = count;
                            }
                        }
                    },
                    false);
            String[] text = {"" + rank};
            world.Scan(text, 0, text, 0, 1, MPI.OBJECT, join);
            assertThat(text[0]).isEqualTo("012".substring(0, rank + 1));
            int[] vector = new int[100_000];
            world.Allreduce(vector, 0, vector, 0, vector.length, MPI.INT, join);
            assertThat(vector[vector.length - 1]).isEqualTo(vector.length);

            if (rank != 1) {
                assertThat(world.Create(world.Group().Incl(new int[] {2, 0})).Rank())
                        .isEqualTo(rank == 2 ? 0 : 1);
            }
            Cartcomm line = world.Create_cart(new int[] {2}, new boolean[] {false}, false);
            assertThat(line == null).isEqualTo(rank == 2);
            if (rank == 1) {
                assertThat(List.of(line.Shift(0, 1).rank_source, line.Shift(0, 1).rank_dest))
                        .containsExactly(0, MPI.PROC_NULL);
            }
            Intercomm across = world.Create_intercomm(world.Split(rank % 2, 0), 0, 1 - rank % 2, 0);
            assertThat(Comm.Compare(across.Merge(rank == 1), world)).isEqualTo(MPI.SIMILAR);
            MPI.Finalize();
        }
    }

    @Test
    void collectivesAndCommunicatorsKeepTheirOldMeaning() throws Exception {
        assertPasses(3, Together.class, "--api", "mpijava");
    }
}
