package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.mpj.Codec;
import org.mpj.Communicator;
import org.mpj.ObjectCommunicator;
import org.mpj.TypeMismatchException;
import org.mpj.testing.MpjTest;

/** Records between ranks, which may disagree on their type. */
class RecordsTest {
    record Particle(double x, long id) {}

    record Star(double x, long id) {}

    @MpjTest(ranks = 3)
    void recordsAndTheirListsTravel(Communicator world) {
        Codec<Particle> codec = Codec.of(Particle.class);
        List<Particle> all =
                IntStream.range(0, 3).mapToObj(rank -> new Particle(0.5, rank)).toList();
        assertThat(world.objects(codec).allgather(all.get(world.rank()))).isEqualTo(all);
        assertThat(world.objects(codec).bcast(null, 1)).isNull();
        assertThat(world.objects(Codec.listOf(codec)).allreduce(List.of(all.get(world.rank())), (left, right) -> {
                    left.addAll(right);
                    return left;
                }))
                .isEqualTo(all);
    }

    @MpjTest
    void aReceiverOfAnotherTypeNamesItsOwn(Communicator world) {
        if (world.rank() == 0) {
            world.objects(Codec.of(Star.class)).send(new Star(1, 2), 1, 7);
            world.objects(Codec.utf8()).send("", 1, 7);
            world.objects(Codec.serializable(String.class)).send("a particle", 1, 7);
            world.objects(Codec.listOf(Codec.of(Star.class))).send(List.of(), 1, 7);
            return;
        }
        for (int message = 0; message < 3; message++) {
            assertThatThrownBy(() -> world.objects(Codec.of(Particle.class)).recv(0, 7))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageStartingWith(
                            "rank 1: recv(source 0, tag 7) on \"world\": expected a " + Particle.class.getName());
        }
        assertThatThrownBy(() -> world.objects(Codec.listOf(Codec.of(Particle.class)))
                        .irecv(0, 7)
                        .value())
                .isInstanceOf(TypeMismatchException.class)
                .hasMessageContaining("expected a List<" + Particle.class.getName() + ">");
    }

    @MpjTest(ranks = 4)
    void oneRankOfAnotherTypeFailsEveryRankOfACollective(Communicator world) {
        if (world.rank() == 3) {
            assertAllMismatch(world.objects(Codec.of(Star.class)), new Star(1, 2));
        } else {
            assertAllMismatch(world.objects(Codec.of(Particle.class)), new Particle(1, 2));
        }
        world.barrier();
    }

    private static <T> void assertAllMismatch(ObjectCommunicator<T> objects, T mine) {
        List<Runnable> calls = List.of(
                () -> objects.allgather(mine),
                () -> objects.alltoall(List.of(mine, mine, mine, mine)),
                () -> objects.reduce(mine, (left, right) -> left, 1),
                () -> objects.allreduce(mine, (left, right) -> left));
        for (Runnable call : calls) {
            assertThatThrownBy(call::run)
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContaining("expected a ");
        }
    }
}
