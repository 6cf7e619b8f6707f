package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Bounds, extents and padding, in a world of one rank. The numbers in the examples are those of Open MPI 4.1.4 in C. */
class DatatypeTest {
    @BeforeAll
    static void join() throws MPIException {
        MPI.Init(new String[0]);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    }

    @AfterAll
    static void leave() throws MPIException {
        MPI.Finalize();
    }

    private static Datatype struct(int[] offsets, Datatype... types) throws MPIException {
        return Datatype.createStruct(IntStream.of(offsets).map(any -> 1).toArray(), offsets, types);
    }

    /** The lower bound and the extent, and then the true ones, in bytes: a struct's elements are bytes. */
    private static List<Integer> bounds(Datatype type) throws MPIException {
        Datatype bytes = struct(new int[] {0}, type);
        return List.of(bytes.getLb(), bytes.getExtent(), bytes.getTrueLb(), bytes.getTrueExtent());
    }

    private static void toSelf(Object from, Object into, int count, Datatype type) throws MPIException {
        MPI.COMM_WORLD.sendRecv(from, count, type, 0, 0, into, count, type, 0, 0);
    }

    @Test
    void aBufferThatIsUsedAgainFollowsEachCallsCountAndType() throws MPIException {
        int[] from = {1, 2, 3, 4};
        int[] into = new int[4];
        Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.INT);

        toSelf(from, into, 1, MPI.INT);
        assertThat(into).containsExactly(1, 0, 0, 0);
        toSelf(from, into, 1, everyOther);
        assertThat(into).containsExactly(1, 0, 3, 0);
        toSelf(from, into, 2, MPI.INT);
        assertThat(into).containsExactly(1, 2, 3, 0);

        everyOther.free();
        assertThatThrownBy(() -> toSelf(from, into, 1, everyOther)).hasMessageContaining("freed");
    }

    @Test
    void paddingIsNoExplicitBound() throws MPIException {
        assertThat(bounds(struct(new int[] {0, 16}, MPI.DOUBLE_INT, MPI.DOUBLE)))
                .containsExactly(0, 24, 0, 24);
        assertThat(bounds(struct(new int[] {0, 8}, MPI.BYTE, MPI.LONG_INT))).containsExactly(0, 24, 0, 20);
    }

    @Test
    void everyConstructorPads() throws MPIException {
        assertThat(Datatype.createHVector(2, 1, 12, MPI.DOUBLE).getExtent()).isEqualTo(3);
        assertThat(bounds(Datatype.createHVector(2, 1, -6, MPI.INT))).containsExactly(-6, 12, -6, 10);
        assertThat(bounds(Datatype.createHIndexed(new int[] {1, 1}, new int[] {1, 6}, MPI.INT)))
                .containsExactly(1, 12, 1, 9);
    }

    @Test
    void eachBlockIsPaddedAsItIsAdded() throws MPIException {
        assertThat(bounds(struct(new int[] {8, 4, 0}, MPI.DOUBLE, MPI.BYTE, MPI.BYTE)))
                .containsExactly(0, 24, 0, 16);
    }

    @Test
    void explicitBoundsWinAndAreNotPadded() throws MPIException {
        assertThat(bounds(struct(new int[] {0, 16}, Datatype.createResized(MPI.INT, -1, 6), MPI.DOUBLE)))
                .containsExactly(-1, 6, 0, 24);
    }

    @Test
    void anEmptyBlockCountsForNothingButAnEmptyTypeHasAPlace() throws MPIException {
        Datatype[] types = {MPI.SHORT, Datatype.createResized(MPI.DOUBLE, 0, 50)};
        assertThat(bounds(Datatype.createStruct(new int[] {1, 0}, new int[] {0, 8}, types)))
                .containsExactly(0, 2, 0, 2);
        assertThat(bounds(struct(new int[] {0, 9}, MPI.SHORT, Datatype.createContiguous(0, MPI.INT))))
                .containsExactly(0, 10, 0, 2);
    }

    private static final class Particle extends Struct {
        final int nearest = addStruct(MPI.doubleInt, 2);
        final int charge = addByte();

        Particle() throws MPIException {}

        @Override
        protected Data newData() {
            return new Data() {};
        }
    }

    @Test
    void aStructHoldsTheFieldsAfterAnInnerOne() throws MPIException {
        Particle particle = new Particle();
        assertThat(List.of(particle.nearest, particle.charge, particle.getExtent()))
                .containsExactly(0, 32, 40);
    }

    @Test
    void anArrayOfDoublesTakesATypeWhoseValuesLieBetweenItsElements() throws MPIException {
        double[] memory = new double[3];
        byte[] packed = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(1.5)
                .putLong(7L << 32)
                .array();
        MPI.COMM_WORLD.unpack(packed, 0, memory, 1, Datatype.createHVector(2, 1, 12, MPI.DOUBLE));
        assertThat(memory).containsExactly(1.5, 0, Double.longBitsToDouble(7));
    }

    /** A type, and the MPI standard's definition of it: the address of each byte, in order. */
    private record Model(Datatype type, List<Integer> addresses, int extent, int alignment) {}

    private static Model basic(Datatype type, int bytes) {
        return new Model(type, IntStream.range(0, bytes).boxed().toList(), bytes, bytes);
    }

    /** Its blocks ascend from 0, since only then does the order in which they are padded not matter. */
    private static Model randomType(Random random, int depth) throws MPIException {
        if (depth == 0) {
            return List.of(basic(MPI.BYTE, 1), basic(MPI.SHORT, 2), basic(MPI.INT, 4), basic(MPI.DOUBLE, 8))
                    .get(random.nextInt(4));
        }
        int form = random.nextInt(6);
        int blocks = form == 0 ? 1 : 1 + random.nextInt(3);
        int[] lengths = new int[blocks];
        int[] offsets = new int[blocks];
        Datatype[] types = new Datatype[blocks];
        List<Integer> addresses = new ArrayList<>();
        Model item = randomType(random, depth - 1);
        int length = 1 + random.nextInt(2);
        int gap = random.nextInt(8);
        int end = 0;
        int alignment = 1;
        for (int i = 0; i < blocks; i++) {
            item = form == 5 ? randomType(random, random.nextInt(depth)) : item;
            length = form >= 3 ? 1 + random.nextInt(2) : length;
            gap = form >= 3 ? random.nextInt(8) : gap;
            lengths[i] = length;
            offsets[i] = i == 0 ? 0 : end + (form == 1 || form == 3 ? gap % 2 * item.extent : gap);
            types[i] = item.type;
            end = offsets[i];
            for (int k = 0; k < length; k++, end += item.extent) {
                for (int address : item.addresses) {
                    addresses.add(end + address);
                }
            }
            alignment = Math.max(alignment, item.alignment);
        }
        int unit = item.extent;
        int stride = offsets[Math.min(1, blocks - 1)];
        Datatype type = switch (form) {
            case 0 -> Datatype.createContiguous(length, item.type);
            case 1 -> Datatype.createVector(blocks, length, stride / unit, item.type);
            case 2 -> Datatype.createHVector(blocks, length, stride, item.type);
            case 3 ->
                Datatype.createIndexed(
                        lengths, IntStream.of(offsets).map(at -> at / unit).toArray(), item.type);
            case 4 -> Datatype.createHIndexed(lengths, offsets, item.type);
            default -> Datatype.createStruct(lengths, offsets, types);
        };
        return new Model(type, addresses, (end + alignment - 1) / alignment * alignment, alignment);
    }

    @Test
    void randomNestedTypesHaveTheStandardsBoundsAndMoveItsBytes() throws MPIException {
        Random random = new Random(14);
        for (int round = 0; round < 500; round++) {
            Model model = randomType(random, 1 + random.nextInt(3));
            int size = model.addresses.size();
            assertThat(bounds(model.type))
                    .as("round %d", round)
                    .containsExactly(0, model.extent, 0, model.addresses.get(size - 1) + 1);

            byte[] memory = new byte[2 * model.extent];
            random.nextBytes(memory);
            byte[] expected = new byte[2 * size];
            for (int i = 0; i < expected.length; i++) {
                expected[i] = memory[i / size * model.extent + model.addresses.get(i % size)];
            }
            byte[] packed = new byte[2 * size];
            MPI.COMM_WORLD.pack(memory, 2, model.type, packed, 0);
            assertThat(packed).as("round %d", round).isEqualTo(expected);
        }
    }
}
