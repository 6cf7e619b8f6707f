package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.suite.Samples.NOTHING;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.InterCommunicator;
import org.mpj.MpjException;
import org.mpj.ObjectCommunicator;
import org.mpj.PeerFailedException;
import org.mpj.Request;
import org.mpj.TypeMismatchException;
import org.mpj.internal.access.Handles;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.progress.Progress;

/** The sparse exchange of buffers and of objects, by both algorithms. */
class ExchangeTest {
    private static final String PROPERTY = "mpj.collective.exchange";

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @ValueSource(strings = {"alltoall", "nbx"})
    private @interface EveryAlgorithm {}

    private static Stream<Setup> setups() {
        return Stream.of(
                        Stream.of(
                                Wire.SHM.world(),
                                Wire.TCP.world(),
                                Wire.MEMORY.world().with("mpj.strict", true)),
                        Setup.shaken())
                .flatMap(setups -> setups)
                .flatMap(setup -> Stream.of(setup.with(PROPERTY, "alltoall"), setup.with(PROPERTY, "nbx")));
    }

    /** Null if there is no message. */
    private static int[] message(int round, int source, int dest) {
        long seed = round * 10_000L + source * 100L + dest;
        int[] lengths = {-1, -1, -1, 0, 1, 100, round % 8 == 0 ? 40_000 : 7};
        int length = lengths[new SplittableRandom(seed).nextInt(lengths.length)];
        return length < 0 ? null : Samples.ints(length, seed);
    }

    @ParameterizedTest
    @MethodSource("setups")
    void callsThatFollowEachOtherNeverMix(Setup setup) {
        setup.run(
                List.of("a", "a", "a", "b", "b").stream()
                        .map(host -> setup.wire() == Wire.SHM ? "a" : host)
                        .toList(),
                comm -> {
                    Request wildcard = comm.irecv(NOTHING, Comm.ANY_SOURCE, Comm.ANY_TAG);
                    for (int round = 0; round < 16; round++) {
                        Map<Integer, Buf<int[]>> out = new HashMap<>(Map.of(Comm.PROC_NULL, Buf.of(new int[1])));
                        SortedMap<Integer, int[]> expected = new TreeMap<>();
                        for (int peer = 0; peer < comm.size(); peer++) {
                            if (message(round, comm.rank(), peer) != null) {
                                out.put(peer, Buf.of(message(round, comm.rank(), peer)));
                            }
                            if (message(round, peer, comm.rank()) != null) {
                                expected.put(peer, message(round, peer, comm.rank()));
                            }
                        }
                        Request beside = comm.async().barrier();
                        SortedMap<Integer, int[]> in = comm.exchange(out, Datatype.INT);
                        assertThat(in.keySet()).containsExactlyElementsOf(expected.keySet());
                        in.forEach((source, values) -> Samples.assertSame(values, expected.get(source)));
                        beside.await();
                    }
                    assertThat(wildcard.cancel()).isTrue();
                    wildcard.await();
                });
    }

    @EveryAlgorithm
    void objectsComeInTheOrderOfTheirSourcesAndThenAsGiven(String algorithm) {
        Wire.MEMORY.world().with(PROPERTY, algorithm).run(4, comm -> {
            IntFunction<List<String>> given = rank -> IntStream.range(0, 3000 * rank)
                    .mapToObj(i -> i % 97 == 0 ? "" : rank + ":" + i + "x".repeat(i % 1000 == 1 ? 70_000 : i % 50))
                    .toList();
            ToIntFunction<String> owner = text -> Math.floorMod(text.hashCode(), 3);

            List<String> mine = comm.objects(Codec.utf8()).exchange(given.apply(comm.rank()), owner);

            assertThat(mine)
                    .isEqualTo(IntStream.range(0, 4)
                            .mapToObj(given)
                            .flatMap(List::stream)
                            .filter(text -> owner.applyAsInt(text) == comm.rank())
                            .toList());
        });
    }

    @EveryAlgorithm
    void betweenTwoGroupsTheOwnerIsARemoteRank(String algorithm) {
        Wire.MEMORY.world().with(PROPERTY, algorithm).run(5, comm -> {
            boolean first = comm.rank() < 2;
            InterCommunicator inter = InterCommunicator.create(comm.split(first ? 0 : 1, 0), 0, comm, first ? 2 : 0, 0);
            List<String> got = inter.objects(Codec.utf8()).exchange(List.of("from " + comm.rank()), text -> 1);
            assertThat(got)
                    .isEqualTo(
                            inter.rank() != 1
                                    ? List.of()
                                    : first ? List.of("from 2", "from 3", "from 4") : List.of("from 0", "from 1"));
        });
    }

    @EveryAlgorithm
    void oneRanksMistakeFailsEveryRankAndLeavesTheCommunicatorUsable(String algorithm) {
        Wire.SHM.world().with(PROPERTY, algorithm).run(5, comm -> {
            boolean culprit = comm.rank() == 3;
            ObjectCommunicator<String> strings = comm.objects(Codec.utf8());
            assertThatThrownBy(() -> strings.exchange(List.of("a"), text -> culprit ? 5 : 0))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("the owner is 5");
            assertThatThrownBy(() -> strings.exchange(List.of(culprit ? "\ud800" : "a"), text -> 0))
                    .hasMessageContaining("cannot encode");
            assertThatThrownBy(() -> strings.exchange(List.of("a"), text -> 0 / (comm.rank() - 3)))
                    .hasMessageContaining("by zero");
            assertThatThrownBy(() -> comm.exchange(Map.of(culprit ? -1 : 0, NOTHING), Datatype.BYTE))
                    .hasMessageContaining("the destination is -1");
            assertThatThrownBy(() -> comm.exchange(Map.of(), culprit ? null : Datatype.BYTE))
                    .hasMessageContaining("element");
            assertThat(strings.exchange(List.of("a"), text -> 0)).hasSize(comm.rank() == 0 ? 5 : 0);
        });
    }

    @EveryAlgorithm
    void otherTypesAndOtherCallsAreFound(String algorithm) {
        Wire.SHM.world().with(PROPERTY, algorithm).run(2, comm -> {
            for (int count = 1; count <= 2; count++) {
                Map<Integer, Buf<int[]>> ints = Map.of(1, Buf.of(new int[count]));
                if (comm.rank() == 0) {
                    assertThat(comm.exchange(ints, Datatype.INT)).isEmpty();
                } else {
                    assertThatThrownBy(() -> comm.exchange(Map.of(), Datatype.DOUBLE))
                            .isInstanceOf(TypeMismatchException.class);
                }
            }
            assertThatThrownBy(comm.rank() == 0 ? comm::barrier : () -> comm.exchange(Map.of(), Datatype.INT))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContainingAll("barrier", "exchange");
        });
    }

    @EveryAlgorithm
    void objectsAndBuffersDoNotMatch(String algorithm) {
        Wire.MEMORY.world().with(PROPERTY, algorithm).run(2, comm -> {
            assertThatThrownBy(
                            comm.rank() == 0
                                    ? () -> comm.objects(Codec.utf8()).exchange(List.of("four"), text -> 1)
                                    : () -> comm.exchange(Map.of(), Datatype.INT))
                    .isInstanceOf(TypeMismatchException.class)
                    .hasMessageContaining("an exchange of objects");
        });
    }

    @EveryAlgorithm
    void aRankThatThrowsForAnEarlierCallLeavesNoOtherWaiting(String algorithm) {
        Wire.MEMORY.world().with(PROPERTY, algorithm).run(2, comm -> {
            // Rank 0 has finished its alltoallv by the time that rank 1's stray message comes.
            if (comm.rank() == 0) {
                comm.alltoallv(NOTHING.blocks(0, 0), NOTHING.blocks(0, 0));
                comm.send(0, 1, 0);
            } else {
                comm.recvInt(0, 0);
                comm.alltoallv(Samples.of(1).blocks(1, 0), NOTHING.blocks(0, 0));
            }
            Throwable thrown = catchThrowable(() -> comm.exchange(Map.of(), Datatype.INT));
            if (comm.rank() == 0) {
                assertThat(thrown).isInstanceOf(TypeMismatchException.class);
            }
            assertThatThrownBy(comm::barrier).isInstanceOf(MpjException.class);
        });
    }

    @EveryAlgorithm
    void aRankThatHasLeftFailsTheCall(String algorithm) {
        Wire.MEMORY.world().with(PROPERTY, algorithm).run(5, comm -> {
            if (comm.rank() != 2) {
                assertThatThrownBy(() -> comm.exchange(Map.of(0, NOTHING), Datatype.BYTE))
                        .isInstanceOf(PeerFailedException.class);
            }
        });
    }

    private static void onEachMessage(Communicator comm, LongConsumer sentBytes) {
        Progress progress = Handles.state(comm).progress;
        progress.lock();
        progress.observe(new Observer() {
            @Override
            public void sent(UUID to, String label, long serial, int tag, long bytes) {
                sentBytes.accept(bytes);
            }
        });
        progress.unlock();
    }

    /** The survivors stay, so none is freed by another's leaving. */
    @Test
    void aRankThatBreaksInTheMiddleOfNbxFailsEveryOther() {
        Buf<int[]> message = Buf.of(new int[50_000]);
        CountDownLatch failed = new CountDownLatch(12);
        assertThatThrownBy(() -> Wire.MEMORY.world().with(PROPERTY, "nbx").run(12, comm -> {
                    onEachMessage(comm, bytes -> {
                        if (comm.rank() == 7 && bytes == message.sizeBytes()) {
                            throw new StackOverflowError();
                        }
                    });
                    Map<Integer, Buf<int[]>> out =
                            Map.of((comm.rank() + 1) % 12, message, (comm.rank() + 5) % 12, message);
                    assertThatThrownBy(() -> comm.exchange(out, Datatype.INT))
                            .isInstanceOf(comm.rank() == 7 ? StackOverflowError.class : MpjException.class);
                    failed.countDown();
                    failed.await();
                }))
                .hasStackTraceContaining("StackOverflowError");
        assertThat(failed.getCount()).isZero();
    }

    @Test
    void among256RanksEachSendsToItsNeighboursAndTheTwoBarriersPartners() {
        Wire.MEMORY.world().run(256, comm -> {
            int next = (comm.rank() + 3) % comm.size();
            int previous = (comm.rank() + comm.size() - 3) % comm.size();
            Buf<int[]> mine = Samples.of(comm.rank());
            AtomicInteger messages = new AtomicInteger();
            onEachMessage(comm, bytes -> messages.incrementAndGet());

            SortedMap<Integer, int[]> in = comm.exchange(Map.of(next, mine, previous, mine), Datatype.INT);

            assertThat(in).containsOnlyKeys(next, previous);
            assertThat(messages).hasValue(2 + 2 * 8);
        });
    }
}
