package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.MpjException;
import org.mpj.ObjectCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.Received;

/** Messages and collectives on objects. */
class ObjectsTest {
    private static final Codec<Object> ANYTHING = Codec.serializable(Object.class);

    @EverySetup
    void aNonblockingReceiveTakesAnySizeWithNoHint(Setup setup) {
        setup.run(2, comm -> {
            ObjectCommunicator<byte[]> arrays = comm.objects(Codec.bytes());
            for (int size : new int[] {0, 10, 50_000_000}) {
                ObjectRequest<byte[]> request = comm.rank() == 1 ? arrays.irecv(Comm.ANY_SOURCE, 3) : null;
                comm.barrier();
                if (request == null) {
                    arrays.isend(Samples.bytes(size, size), 1, 3).await();
                } else {
                    Samples.assertSame(request.value(), Samples.bytes(size, size));
                }
            }
        });
    }

    @EverySetup
    void aReceiveTellsValueSourceAndTag(Setup setup) {
        setup.run(2, comm -> {
            ObjectCommunicator<String> strings = comm.objects(Codec.utf8());
            strings.send("gr\u00fc\u00df " + comm.rank(), 1 - comm.rank(), 8);
            assertThat(strings.recv(Comm.ANY_SOURCE, Comm.ANY_TAG))
                    .isEqualTo(new Received<>("gr\u00fc\u00df " + (1 - comm.rank()), 1 - comm.rank(), 8));
        });
    }

    @EverySetup
    void everyCollective(Setup setup) {
        setup.run(5, comm -> {
            ObjectCommunicator<String> strings = comm.objects(Codec.utf8());
            int rank = comm.rank();
            List<String> all = List.of("", "a", "bb".repeat(100_000), "c", "dd");
            String joined = String.join("", all);
            assertThat(strings.bcast(rank == 2 ? all.get(2) : null, 2)).isEqualTo(all.get(2));
            assertThat(strings.scatter(rank == 3 ? all : null, 3)).isEqualTo(all.get(rank));
            assertThat(strings.gather(all.get(rank), 1)).isEqualTo(rank == 1 ? all : List.of());
            assertThat(strings.allgather(all.get(rank))).isEqualTo(all);
            assertThat(strings.alltoall(all.stream().map(text -> rank + text).toList()))
                    .isEqualTo(IntStream.range(0, 5)
                            .mapToObj(peer -> peer + all.get(rank))
                            .toList());
            assertThat(strings.reduce(all.get(rank), String::concat, 4))
                    .isEqualTo(rank == 4 ? Optional.of(joined) : Optional.empty());
            assertThat(strings.allreduce(all.get(rank), String::concat)).isEqualTo(joined);
        });
    }

    @EverySetup
    void anObjectThatCannotBeEncodedFailsEveryRankOfACollective(Setup setup) {
        setup.run(4, comm -> {
            ObjectCommunicator<Object> objects = comm.objects(ANYTHING);
            Object mine = comm.rank() == 2 ? new Object() : "fine";
            List<Object> four = Collections.nCopies(4, mine);
            List<Runnable> calls = List.of(
                    () -> objects.bcast(mine, 2),
                    () -> objects.scatter(four, 2),
                    () -> objects.gather(mine, 0),
                    () -> objects.allgather(mine),
                    () -> objects.alltoall(four),
                    () -> objects.reduce(mine, (a, b) -> a, 1),
                    () -> objects.allreduce(mine, (a, b) -> a));
            for (Runnable call : calls) {
                assertThatThrownBy(call::run)
                        .isInstanceOf(MpjException.class)
                        .hasMessageContaining(
                                comm.rank() == 2 ? "NotSerializableException" : "rank 2 could not encode");
            }
            assertThatThrownBy(() -> objects.send(new Object(), 0, 0))
                    .hasCauseInstanceOf(NotSerializableException.class);
            assertThat(objects.allgather(comm.rank())).containsExactly(0, 1, 2, 3);
            assertThat(comm.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEmpty();
        });
    }

    @Test
    void aReductionFinishesInSpiteOfAnInterrupt() {
        Wire.MEMORY.world().run(3, comm -> {
            Thread.currentThread().interrupt();
            assertThat(comm.objects(Codec.utf8()).allreduce("" + comm.rank(), String::concat))
                    .isEqualTo("012");
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void aFilterOrAWrongTypeRefusesAnObjectOnArrival() {
        Wire.MEMORY.world().run(1, comm -> {
            comm.objects(ANYTHING).send(new ArrayList<>(List.of("a")), 0, 0);
            comm.objects(ANYTHING).send(new BitSet(), 0, 0);
            comm.objects(ANYTHING).send(7, 0, 0);
            ObjectCommunicator<List<String>> lists =
                    comm.objects(Codec.serializable(ObjectInputFilter.Config.createFilter("!java.util.BitSet")));
            assertThat(lists.recv(0, 0).value()).containsExactly("a");
            assertThatThrownBy(() -> lists.recv(0, 0)).hasCauseInstanceOf(InvalidClassException.class);
            assertThatThrownBy(
                            () -> comm.objects(Codec.serializable(String.class)).recv(0, 0))
                    .hasMessageEndingWith("it is a java.lang.Integer, not a java.lang.String");
        });
    }

    @Test
    void anErrorInTheCodecFailsEveryRank() {
        Wire.MEMORY.world().run(4, comm -> {
            var objects = comm.objects(new Codec<String>() {
                @Override
                public byte[] encode(String value) {
                    return new byte[0];
                }

                @Override
                public String decode(ByteBuffer bytes) {
                    if (comm.rank() == 2) {
                        throw new NoClassDefFoundError("Particle");
                    }
                    return "";
                }
            });
            assertThatThrownBy(() -> objects.allreduce("", String::concat))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining(comm.rank() == 2 ? "Particle" : "rank 2 could not");
            comm.barrier();
        });
    }

    @Test
    void anErrorInTheOperatorFailsEveryRank() {
        Wire.MEMORY.world().run(3, comm -> {
            assertThatThrownBy(() -> comm.objects(Codec.utf8()).allreduce("", (left, right) -> {
                        throw new StackOverflowError();
                    }))
                    .isInstanceOf(MpjException.class);
            comm.barrier();
        });
    }
}
