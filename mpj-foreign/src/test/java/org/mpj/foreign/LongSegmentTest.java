package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.Status;
import org.mpj.io.ParallelFile;
import org.mpj.testing.MpjTest;

/** Segments that no byte buffer can view. */
class LongSegmentTest {
    private static final long GIB = 1L << 30;
    private static final long BYTES = 2 * GIB + (1 << 20);

    @OnEveryTransport
    void slicesReachAcrossAndBeyondTheLimitsOfAnInt(Communicator world) {
        int peer = 1 - world.rank();
        long[] mine = new Random(world.rank()).longs(30_000).toArray();
        long[] theirs = new Random(peer).longs(mine.length).toArray();
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = Memory.sparseFile(17 * GIB, arena);
            Buf<long[]> all = Segments.buf(memory, Datatype.LONG);
            assertThat(all.count()).isEqualTo(17 * GIB / 8);
            for (long limit : new long[] {2 * GIB, 4 * GIB, 16 * GIB}) {
                long first = limit / 8 - 1001;
                Buf<long[]> part = all.slice(first, mine.length);
                MemorySegment behind = memory.asSlice(8 * first, part.sizeBytes());
                behind.copyFrom(MemorySegment.ofArray(mine));

                world.sendrecv(part, peer, 0, part, peer, 0);
                assertThat(behind.toArray(JAVA_LONG)).isEqualTo(theirs);
                world.allreduce(part, Op.BXOR);
                assertThat(behind.getAtIndex(JAVA_LONG, 2000)).isEqualTo(mine[2000] ^ theirs[2000]);
            }
        }
    }

    @MpjTest(ranks = 1)
    void stridesBoxesAndSelectionsDoToo(Communicator world) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = Memory.sparseFile(9 * GIB, arena);
            Buf<long[]> all = Segments.buf(memory, Datatype.LONG);
            int row = (int) (3 * GIB / 8);
            world.sendrecv(
                    Buf.of(new long[] {1, 2, 3}), 0, 0, all.from(5).asOne(Datatype.LONG.vector(3, 1, row)), 0, 0);
            assertThat(memory.get(JAVA_LONG, 6 * GIB + 40)).isEqualTo(3);

            long[] found = new long[4];
            world.sendrecv(all.shaped(3, row).box(new int[] {1, 4}, new int[] {2, 2}), 0, 0, Buf.of(found), 0, 0);
            assertThat(found).containsExactly(0, 2, 0, 3);
            world.sendrecv(all.select(2 * row + 5, 5, row + 5, 0), 0, 0, Buf.of(found), 0, 0);
            assertThat(found).containsExactly(3, 1, 2, 0);
        }
    }

    @Test
    void valuesThatLieFarApartKeepTheirPlacesInEitherDirection() {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = Memory.sparseFile(40 * GIB, arena);
            Random random = new Random(1);
            for (int round = 0; round < 200; round++) {
                long stride = random.nextLong(8, 1L << random.nextInt(4, 33)) * (random.nextBoolean() ? 1 : -1);
                long first = random.nextLong(16, 24) * GIB - random.nextInt(64);
                long[] values = random.longs(4).toArray();
                Buf<long[]> spread = Segments.buf(memory, Datatype.BYTE)
                        .asOne(Datatype.LONG
                                .hvector(values.length, 1, stride)
                                .hindexed(new long[] {1}, new long[] {first}));

                spread.unpack(ByteBuffer.wrap(Buf.of(values).pack()));
                for (int i = 0; i < values.length; i++) {
                    assertThat(memory.get(JAVA_LONG_UNALIGNED, first + i * stride))
                            .isEqualTo(values[i]);
                }
                assertThat(spread.pack()).isEqualTo(Buf.of(values).pack());
            }
        }
    }

    @Test
    void theLastByteIsReachedAtEachLengthAroundThatOfTheLongestByteBuffer() {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = Memory.sparseFile(BYTES, arena);
            for (long bytes = 2 * GIB - 12; bytes <= 2 * GIB + 1; bytes++) {
                memory.set(JAVA_BYTE, bytes - 1, (byte) bytes);
                assertThat(Segments.buf(memory.asSlice(0, bytes), Datatype.BYTE)
                                .from(bytes - 1)
                                .pack())
                        .containsExactly((byte) bytes);
            }
        }
    }

    @Tag("slow")
    @MpjTest(transport = "auto", timeoutSeconds = 110)
    void aMessageAndAReductionAreLongerThanTwoGibibytes(Communicator world) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment memory = arena.allocate(BYTES, 8);
            if (world.rank() == 0) {
                number(memory);
                world.send(Segments.buf(memory, Datatype.BYTE), 1, 0);
            } else {
                Status status = world.recv(Segments.buf(memory, Datatype.BYTE), 0, 0);
                assertThat(status.count(Datatype.BYTE)).isEqualTo(BYTES);
                assertHolds(memory, index -> index);
            }
            world.allreduce(Segments.buf(memory, Datatype.LONG), Op.SUM);
            assertHolds(memory, index -> 2 * index);
        }
    }

    @Tag("slow")
    @MpjTest(ranks = 1, timeoutSeconds = 110)
    void soAreAWriteAndARead(Communicator world, @TempDir Path folder) {
        try (Arena arena = Arena.ofShared();
                ParallelFile file = ParallelFile.open(world, folder.resolve("long"), CREATE, READ, WRITE)) {
            MemorySegment memory = arena.allocate(BYTES + 8, 8);
            MemorySegment head = memory.asSlice(0, BYTES);
            MemorySegment tail = memory.asSlice(8);
            number(head);
            file.writeAt(0, Segments.buf(head, Datatype.LONG));
            file.readAt(0, Segments.buf(tail, Datatype.LONG));
            assertHolds(tail, index -> index);
        }
    }

    private static void number(MemorySegment memory) {
        for (long index = 0; index < BYTES / 8; index++) {
            memory.setAtIndex(JAVA_LONG_UNALIGNED, index, index);
        }
    }

    private static void assertHolds(MemorySegment memory, LongUnaryOperator expected) {
        long index = 0;
        while (index < BYTES / 8 && memory.getAtIndex(JAVA_LONG_UNALIGNED, index) == expected.applyAsLong(index)) {
            index++;
        }
        assertThat(index).as("the first wrong long").isEqualTo(BYTES / 8);
    }
}
