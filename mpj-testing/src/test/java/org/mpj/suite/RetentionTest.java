package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.testing.TestJob;

/** Once a call is over and its request is dropped, the library holds none of the program's arrays, not even through an operation. */
class RetentionTest {
    private static final int RANKS = 3;

    @ParameterizedTest
    @CsvSource({"memory, false", "memory, true", "auto, false", "tcp, false"})
    void theArraysOfFinishedCallsCanBeCollected(String transport, boolean strict) {
        TestJob job = TestJob.of(RANKS).transport(transport);
        (strict ? job.strict() : job).run(comm -> {
            Calls calls = new Calls(comm);
            for (int length : new int[] {RANKS, RANKS * 20_000}) {
                calls.messages(length);
                calls.collectives("blocking", comm.blocking(), length);
                calls.collectives("nonblocking", comm.async(), length);
                calls.collectives("persistent", comm.persistent(), length);
            }
            calls.assertAllCanBeCollected();
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void soCanThoseOfACallThatFellBackFromSlotsToMessages() {
        TestJob.of(RANKS).transport("shm").run(comm -> {
            Calls calls = new Calls(comm);
            calls.allreduce(comm.rank() == 0 ? comm.async() : comm.blocking());
            calls.assertAllCanBeCollected();
        });
    }

    @Test
    void aClosedCommunicatorKeepsNoOperandsOfItsReductions() {
        TestJob.of(2).run(comm -> {
            Calls calls = new Calls(comm);
            try (Communicator own = comm.dup()) {
                own.allreduce(
                        Buf.of(new long[1]),
                        Op.of(Datatype.LONG, (left, leftAt, right, rightAt, items) -> calls.watch("operand", left)));
            }
            calls.assertAllCanBeCollected();
        });
    }

    private record Used(String call, WeakReference<long[]> array) {}

    private static final class Calls {
        private final List<Used> arrays = new ArrayList<>();
        private final Communicator comm;

        Calls(Communicator comm) {
            this.comm = comm;
        }

        void assertAllCanBeCollected() {
            comm.barrier();
            System.gc();
            assertThat(arrays)
                    .isNotEmpty()
                    .filteredOn(used -> used.array.get() != null)
                    .extracting(Used::call)
                    .isEmpty();
        }

        void allreduce(Collectives<?> form) {
            finish(form.allreduce(buf("allreduce", 1), Op.SUM));
        }

        void messages(int length) {
            int next = (comm.rank() + 1) % RANKS;
            int previous = (comm.rank() + RANKS - 1) % RANKS;
            comm.sendrecv(buf("sendrecv", length), next, 0, buf("sendrecv", length), previous, 0);
            Request.awaitAll(
                    comm.irecv(buf("irecv", length), Comm.ANY_SOURCE, 1), comm.isend(buf("isend", length), next, 1));
            Request toSelf = comm.isend(buf("isend to itself", length), comm.rank(), 2);
            comm.mprobe(comm.rank(), 2).recv(buf("mrecv", length));
            toSelf.await();
            PersistentRequest receive = comm.recvInit(buf("recvInit", length), previous, 3);
            receive.start();
            finish(comm.sendInit(buf("sendInit", length), next, 3));
            receive.await();
        }

        void collectives(String name, Collectives<?> form, int length) {
            finish(form.bcast(buf(name + " bcast", length), 0));
            finish(form.allreduce(buf(name + " allreduce", length), buf(name + " allreduce", length), Op.SUM));
            finish(form.scan(buf(name + " scan", length), buf(name + " scan", length), Op.SUM));
            finish(form.allgather(buf(name + " allgather", length), buf(name + " allgather", RANKS * length)));
            finish(form.allreduce(buf(name + " by a user's op", length), op(name + " operation")));
            finish(form.allreduce(buf(name + " of nothing", length).slice(0, 0), op(name + " unused operation")));
            Buf<long[]> both = buf(name + " alltoall", length);
            finish(form.alltoall(both, both));
        }

        private static void finish(Request request) {
            if (request instanceof PersistentRequest persistent) {
                persistent.start();
            }
            request.await();
        }

        private Op<long[]> op(String call) {
            long[] offset = array(call, 1);
            return Op.ofLong((left, right) -> left + right + offset[0]);
        }

        private Buf<long[]> buf(String call, int length) {
            return Buf.of(array(call, length));
        }

        private long[] array(String call, int length) {
            long[] array = new long[length];
            watch(call + " of " + length, array);
            return array;
        }

        void watch(String call, long[] array) {
            arrays.add(new Used(call, new WeakReference<>(array)));
        }
    }
}
