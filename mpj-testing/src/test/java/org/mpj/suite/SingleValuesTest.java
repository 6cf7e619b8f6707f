package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.InterCommunicator;
import org.mpj.TruncationException;
import org.mpj.TypeMismatchException;

/** Messages of one value. */
class SingleValuesTest {
    private static final long NAN_WITH_PAYLOAD = 0xFFF8_0000_0000_0123L;

    @Test
    void everyTypeKeepsItsBitsAndMatchesAnArrayOfOne() {
        Wire.MEMORY.world().run(2, world -> {
            int other = 1 - world.rank();
            exchange(world, other);
            exchange(InterCommunicator.create(world.job().self(), 0, world, other, 9), 0);
        });
    }

    private static void exchange(Comm comm, int peer) {
        comm.send(true, peer, 0);
        comm.send(Integer.MIN_VALUE, peer, 0);
        comm.send(Long.MIN_VALUE + 1, peer, 0);
        comm.send(-0.0f, peer, 0);
        comm.send(Double.longBitsToDouble(NAN_WITH_PAYLOAD), peer, 0);
        comm.send(Buf.of(new int[] {7}), peer, 0);
        comm.send(0.5, peer, 0);
        assertThat(comm.recvBoolean(peer, 0)).isTrue();
        assertThat(comm.recvInt(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEqualTo(Integer.MIN_VALUE);
        assertThat(comm.recvLong(peer, 0)).isEqualTo(Long.MIN_VALUE + 1);
        assertThat(Float.floatToRawIntBits(comm.recvFloat(peer, 0))).isEqualTo(Integer.MIN_VALUE);
        assertThat(Double.doubleToRawLongBits(comm.recvDouble(peer, 0))).isEqualTo(NAN_WITH_PAYLOAD);
        assertThat(comm.recvInt(peer, 0)).isEqualTo(7);
        double[] one = new double[1];
        comm.recv(Buf.of(one), peer, 0);
        assertThat(one).containsExactly(0.5);
    }

    @Test
    void aMessageThatIsNotOneSuchValueIsAnError() {
        Wire.MEMORY.world().run(1, comm -> {
            assertRefused(comm, Buf.of(new int[0]), TypeMismatchException.class, "is empty but the call needs 1 int");
            assertRefused(
                    comm, Buf.of(new byte[3]), TypeMismatchException.class, "holds 3 bytes but the call needs 1 int");
            assertRefused(comm, Buf.of(new int[2]), TruncationException.class, "holds 2 ints but the buffer holds 1");
            assertRefused(
                    comm, Buf.of(new long[1]), TypeMismatchException.class, "holds 1 long but the buffer holds 1 int");
        });
    }

    private static void assertRefused(Comm comm, Buf<?> message, Class<?> error, String cause) {
        comm.send(message, 0, 5);
        assertThatThrownBy(() -> comm.recvInt(0, 5))
                .isInstanceOf(error)
                .hasMessage("rank 0: recv(source 0, tag 5) on \"world\": the message " + cause);
    }

    @Test
    void nobodyGivesZeroAndNotAnEarlierValue() {
        Wire.MEMORY.world().run(1, comm -> {
            comm.send(3, Comm.PROC_NULL, 0);
            comm.send(true, Comm.PROC_NULL, 0);
            assertThat(comm.recvInt(Comm.PROC_NULL, 0)).isZero();
            assertThat(comm.recvBoolean(Comm.PROC_NULL, 0)).isFalse();
        });
    }

    @Test
    void threadsKeepTheirValuesApart() {
        Wire.MEMORY.world().run(2, comm -> {
            List<FutureTask<Boolean>> threads = IntStream.range(0, 3)
                    .mapToObj(tag -> new FutureTask<>(() -> pingPong(comm, tag), true))
                    .toList();
            threads.forEach(task -> new Thread(task).start());
            for (FutureTask<Boolean> task : threads) {
                task.get();
            }
        });
    }

    private static void pingPong(Comm comm, int tag) {
        for (int value = 1000 * tag; value < 1000 * tag + 200; value++) {
            comm.send(value, 1 - comm.rank(), tag);
            assertThat(comm.recvInt(1 - comm.rank(), tag)).isEqualTo(value);
        }
    }
}
