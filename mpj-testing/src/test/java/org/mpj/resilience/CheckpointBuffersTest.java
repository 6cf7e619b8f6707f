package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.MpjException;
import org.mpj.testing.MpjTest;
import org.mpj.testing.TestJob;

/** Every kind of buffer comes back from a checkpoint as it was saved. */
@ResourceLock(Resources.SYSTEM_ERR)
class CheckpointBuffersTest {
    private static final Datatype<byte[]> STRUCT = Datatype.struct(
                    new int[] {1, 2, 1}, new int[] {0, 8, 24}, Datatype.INT, Datatype.DOUBLE, Datatype.BYTE)
            .resized(0, 32);

    @RegisterExtension
    final CapturedError error = new CapturedError();

    @TempDir
    Path directory;

    private static Named<IntFunction<List<Buf<?>>>> kind(String name, IntFunction<List<Buf<?>>> ofRank) {
        return Named.of(name, ofRank);
    }

    static Stream<Named<IntFunction<List<Buf<?>>>>> kinds() {
        return Stream.of(
                kind(
                        "primitives",
                        rank -> List.of(
                                Buf.of(new byte[3]),
                                Buf.of(new boolean[30]),
                                Buf.of(new char[3]),
                                Buf.of(new short[3]),
                                Buf.of(new int[3]),
                                Buf.of(new long[3]),
                                Buf.of(new float[3]),
                                Buf.of(new double[3]))),
                kind(
                        "nested and ragged",
                        rank -> List.of(Buf.of(new double[3][4]), Buf.of(new short[2][3][4]), Buf.of(new int[][] {
                            new int[2], {}, new int[5]
                        }))),
                kind(
                        "views",
                        rank -> List.of(
                                Buf.of(new long[9]).slice(2, 5),
                                Buf.of(new int[4][5]).box(new int[] {1, 1}, new int[] {2, 3}),
                                Buf.of(new float[9]).select(7, 0, 3),
                                Buf.of(new double[12]).asOne(Datatype.DOUBLE.vector(3, 2, 4)),
                                Buf.of(new double[6]).asAll(Datatype.COMPLEX))),
                kind(
                        "structs",
                        rank -> List.of(
                                Buf.of(new byte[96]).as(STRUCT, 3),
                                Buf.of(new byte[3200]).asOne(STRUCT.contiguous(100)))),
                kind(
                        "NIO",
                        rank -> List.of(
                                Buf.of(ByteBuffer.allocate(9).position(2)),
                                Buf.of(ByteBuffer.allocateDirect(9)),
                                Buf.of(IntBuffer.allocate(4)),
                                Buf.of(ByteBuffer.allocateDirect(32)
                                        .order(ByteOrder.BIG_ENDIAN)
                                        .asDoubleBuffer()),
                                Buf.of(ByteBuffer.allocateDirect(32)
                                        .order(ByteOrder.LITTLE_ENDIAN)
                                        .asLongBuffer()))),
                kind(
                        "empty",
                        rank -> List.of(
                                Buf.of(new int[0]),
                                Buf.of(new double[0][0]),
                                Buf.of(new long[2][0]),
                                Buf.of(new byte[8]).as(STRUCT, 0),
                                Buf.of(new int[1]))),
                kind("none", rank -> List.of()),
                kind(
                        "around and above a chunk, which splits values",
                        rank -> List.of(
                                Buf.of(new byte[(256 << 10) - 1 + rank]),
                                Buf.of(new double[101][701]),
                                Buf.of(new byte[32 * 30_000]).as(STRUCT, 30_000))),
                kind(
                        "different on each rank",
                        rank -> rank == 0
                                ? List.of()
                                : List.of(
                                        Buf.of(new int[rank]),
                                        rank == 1 ? Buf.of(new char[2]) : Buf.of(new long[2][2]))));
    }

    /** No value is a NaN, whose bits a JVM may change. */
    private static byte[] values(Buf<?> buffer, int seed) {
        byte[] values = new byte[(int) buffer.sizeBytes()];
        SplittableRandom random = new SplittableRandom(seed);
        int bound = buffer.type().equals(Datatype.BOOLEAN) ? 2 : 127;
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) random.nextInt(bound);
        }
        return values;
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void anotherJobGetsTheValuesBack(IntFunction<List<Buf<?>>> kind) {
        Checkpoints.runAndFail(3, directory, (world, checkpoint) -> {
            List<Buf<?>> state = kind.apply(world.rank());
            for (int i = 0; i < state.size(); i++) {
                state.get(i).unpack(ByteBuffer.wrap(values(state.get(i), 100 * world.rank() + i)));
            }
            checkpoint.save(state.toArray(Buf<?>[]::new));
        });
        TestJob.of(3).run(directory, (world, checkpoint) -> {
            List<Buf<?>> state = kind.apply(world.rank());
            assertThat(checkpoint.restore(state.toArray(Buf<?>[]::new))).isTrue();
            for (int i = 0; i < state.size(); i++) {
                assertThat(Arrays.mismatch(state.get(i).pack(), values(state.get(i), 100 * world.rank() + i)))
                        .as("the first wrong byte of buffer %d", i)
                        .isEqualTo(-1);
            }
        });
    }

    @MpjTest(
            ranks = {1, 2},
            strict = true)
    void restoringAViewLeavesTheRestOfItsArray(Communicator world, Checkpoint checkpoint) {
        int[][] grid = {{1, 2, 3}, {4, 5, 6}};
        Buf<int[]> column = Buf.of(grid).box(new int[] {0, 1}, new int[] {2, 1});
        checkpoint.save(column);
        Stream.of(grid).forEach(row -> Arrays.fill(row, 0));
        assertThat(checkpoint.restore(column)).isTrue();
        assertThat(grid).isDeepEqualTo(new int[][] {{0, 2, 0}, {0, 5, 0}});
    }

    @MpjTest
    void withNoCheckpointRestoreChangesNothing(Communicator world, Checkpoint checkpoint) {
        int[] state = {7, 8};
        assertThat(checkpoint.restore(Buf.of(state))).isFalse();
        assertThat(state).containsExactly(7, 8);
    }

    @MpjTest
    void aBufferThatCannotBeWrittenIsRefusedOnEveryRank(Communicator world, Checkpoint checkpoint) {
        IntBuffer values = IntBuffer.wrap(new int[] {1});
        checkpoint.save(Buf.of(values.asReadOnlyBuffer()));
        values.put(0, 2);
        assertThatThrownBy(() -> checkpoint.restore(Buf.of(world.rank() == 1 ? values.asReadOnlyBuffer() : values)))
                .isInstanceOf(MpjException.class)
                .hasMessageStartingWith("rank 1: restore: ");
        assertThat(values.get(0)).isEqualTo(2);
    }

    @MpjTest
    void aNullBufferFailsTheSaveOnEveryRank(Communicator world, Checkpoint checkpoint) {
        Checkpoints.save(world, checkpoint, 1);
        assertThatThrownBy(() -> checkpoint.save(Buf.of(new int[1]), world.rank() == 1 ? null : Buf.of(new int[1])))
                .isInstanceOf(MpjException.class)
                .hasMessageContainingAll("rank 1: save: ", "a buffer is null");
        assertThat(Checkpoints.restore(world, checkpoint)).isEqualTo(1);
    }
}
