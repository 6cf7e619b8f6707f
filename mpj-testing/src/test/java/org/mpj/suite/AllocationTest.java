package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.PersistentRequest;

/** What calls allocate in the steady state, counted in bytes. */
@EnabledOnOs(OS.LINUX)
class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int BATCHES = 100;
    private static final int CALLS = 6;

    // The most that one object of each kind takes, whether or not references are compressed.
    private static final int STATUS_BYTES = 48;
    private static final int REQUEST_BYTES = 128;

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aBlockingMessageAllocatesOnlyItsStatus(Wire wire) {
        wire.world().run(2, comm -> {
            int peer = 1 - comm.rank();
            for (Buf<?> buf : List.of(
                    Buf.of(new double[1]),
                    Buf.of(new int[5000]),
                    Buf.of(new long[40_000]),
                    Buf.of(ByteBuffer.allocateDirect(3000)),
                    Buf.of(new float[900]).asOne(Datatype.FLOAT.vector(100, 2, 9)))) {
                assertThat(bytesPerCall(call -> {
                            if (comm.rank() == 0) {
                                comm.send(buf, peer, 0);
                                comm.recv(buf, peer, 0);
                            } else {
                                comm.recv(buf, Comm.ANY_SOURCE, Comm.ANY_TAG);
                                comm.send(buf, peer, 0);
                            }
                        }))
                        .as("send and recv of %s", buf)
                        .isLessThanOrEqualTo(STATUS_BYTES);
                assertThat(bytesPerCall(call -> comm.sendrecv(buf, peer, 0, buf, peer, 0)))
                        .as("sendrecv of %s", buf)
                        .isLessThanOrEqualTo(STATUS_BYTES);
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aRequestIsOneObjectAndStartingOneAgainIsNone(Wire wire) {
        wire.world().run(2, comm -> {
            int peer = 1 - comm.rank();
            Buf<int[]> out = Buf.of(new int[100]);
            Buf<int[]> in = Buf.of(new int[100]);
            assertThat(bytesPerCall(call -> {
                        var receive = comm.irecv(in, peer, 0);
                        comm.isend(out, peer, 0).await();
                        receive.await();
                    }))
                    .isLessThanOrEqualTo(2 * REQUEST_BYTES + STATUS_BYTES);
            assertThat(bytesPerCall(
                            call -> comm.async().allreduce(out, in, Op.SUM).await()))
                    .isLessThanOrEqualTo(REQUEST_BYTES);
            PersistentRequest sum = comm.persistent().allreduce(out, in, Op.SUM);
            assertThat(bytesPerCall(call -> {
                        sum.start();
                        sum.await();
                    }))
                    .isZero();
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void scalarCollectivesAllocateNothing(Wire wire) {
        wire.world()
                .run(
                        ranksFor(wire),
                        comm -> assertThat(bytesPerCall(call -> {
                                    comm.barrier();
                                    comm.allreduce(1.5, Op.SUM);
                                    comm.allreduce(call, Op.MAX);
                                    comm.allreduce(true, Op.LAND);
                                    comm.bcast(7L, call % comm.size());
                                    comm.scan(2.5, Op.PROD);
                                    comm.exscan(1L, Op.SUM);
                                }))
                                .isZero());
    }

    /** Planning allocates, and no two calls here have the same counts. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void collectivesWithChangingCountsPlanNothingAnew(Wire wire) {
        wire.world().run(ranksFor(wire), comm -> {
            List<Counts> counts = IntStream.range(0, BATCHES * CALLS)
                    .mapToObj(call -> Counts.of(comm, BATCHES * CALLS - call))
                    .toList();
            assertThat(bytesPerCall(call -> {
                        Counts each = counts.get(call);
                        comm.allreduce(each.mine, each.result, Op.SUM);
                        comm.reduce(each.mine, each.result, Op.MIN, 1);
                        comm.bcast(each.mine, 1);
                        comm.allgatherv(each.mine, each.in);
                        comm.gatherv(each.mine, each.in, 0);
                        comm.scatterv(each.out, each.result, 0);
                        comm.alltoallv(each.out, each.in);
                        comm.reduceScatter(each.out, each.result, Op.SUM);
                    }))
                    .isZero();
        });
    }

    /** With two TCP links a rank asks the JDK's selector, which boxes the number of any file descriptor above 127. */
    private static int ranksFor(Wire wire) {
        return wire == Wire.TCP ? 2 : 3;
    }

    private record Counts(Buf<int[]> mine, Buf<int[]> result, Blocks<int[]> out, Blocks<int[]> in) {
        static Counts of(Communicator comm, int count) {
            int[] each = new int[comm.size()];
            Arrays.fill(each, count);
            return new Counts(
                    Buf.of(new int[count]),
                    Buf.of(new int[count]),
                    Buf.of(new int[count * comm.size()]).blocks(each),
                    Buf.of(new int[count * comm.size()]).blocks(each));
        }
    }

    /** That of the best batch, since a first call, a longer queue than ever or a long wait may allocate. */
    private static double bytesPerCall(IntConsumer call) {
        long least = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < CALLS; i++) {
                call.accept(batch * CALLS + i);
            }
            least = Math.min(least, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        return (double) least / CALLS;
    }
}
