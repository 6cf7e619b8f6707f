package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.testing.MpjTest;

/** Collectives that bring one rank more bytes of objects than an array holds. */
@Tag("slow")
class LargeObjectsTest {
    /** Three such objects exceed 2 GiB. */
    private static final int LARGE = 720_000_000;

    /** A number n as n bytes that end with it. The ranks share one large array, and keep none that they receive. */
    private static final class Padded implements Codec<Integer> {
        private byte[] large;

        @Override
        public synchronized byte[] encode(Integer length) {
            if (length != LARGE) {
                return padded(length);
            }
            large = large != null ? large : padded(length);
            return large;
        }

        private static byte[] padded(int length) {
            return ByteBuffer.allocate(length)
                    .putInt(length - Integer.BYTES, length)
                    .array();
        }

        @Override
        public Integer decode(ByteBuffer bytes) {
            return bytes.getInt(bytes.limit() - Integer.BYTES);
        }
    }

    private final Padded codec = new Padded();

    @BeforeAll
    static void needsMemory() {
        assumeTrue(Runtime.getRuntime().maxMemory() > 6L * LARGE, "the heap is too small");
    }

    @MpjTest(ranks = 3)
    void gather(Communicator world) {
        assertThat(world.objects(codec).gather(LARGE, 0))
                .isEqualTo(Collections.nCopies(world.rank() == 0 ? 3 : 0, LARGE));
    }

    @MpjTest(ranks = 3)
    void alltoall(Communicator world) {
        List<Integer> lengths = List.of(8, LARGE, 9);
        assertThat(world.objects(codec).alltoall(lengths)).isEqualTo(Collections.nCopies(3, lengths.get(world.rank())));
    }

    @MpjTest(ranks = 2)
    void exchangeInOneMessage(Communicator world) {
        List<Integer> lengths = List.of(LARGE, 8, LARGE, LARGE, 9);
        assertThat(world.objects(codec).exchange(world.rank() == 0 ? lengths : List.of(), length -> 1))
                .isEqualTo(world.rank() == 1 ? lengths : List.of());
    }

    @MpjTest(ranks = 4)
    void allgatherBetweenTwoGroups(Communicator world) {
        boolean alone = world.rank() == 0;
        try (Communicator local = world.split(alone ? 0 : 1, 0);
                InterCommunicator both = InterCommunicator.create(local, 0, world, alone ? 1 : 0, 9)) {
            assertThat(both.objects(codec).allgather(alone ? 8 : LARGE))
                    .isEqualTo(alone ? List.of(LARGE, LARGE, LARGE) : List.of(8));
        }
    }
}
