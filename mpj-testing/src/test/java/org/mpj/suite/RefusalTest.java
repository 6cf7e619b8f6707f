package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Collectives;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.MpjException;
import org.mpj.Op;
import org.mpj.topology.Cartesian;

/** After a collective has refused its arguments, later ones give their own data or throw. */
class RefusalTest {
    private static final int RANKS = 3;

    /** A collective in which every rank gives the number of the step. */
    private interface Step {
        /** Returns the numbers that this rank gets. If {@code bad}, its arguments are refused. */
        IntStream run(int step, boolean bad);
    }

    enum Form {
        BLOCKING,
        ASYNC,
        PERSISTENT,
        SCALAR,
        ALLOCATING,
        OBJECT_BCAST,
        OBJECT_ALLTOALL,
        OBJECT_REDUCE,
        SPLIT,
        NEIGHBORS,
        TWO_GROUPS,
        TWO_GROUPS_OBJECTS;

        Step on(Communicator world) {
            var strings = world.objects(Codec.utf8());
            return switch (this) {
                case BLOCKING, ASYNC, PERSISTENT ->
                    (step, bad) -> {
                        int[] all = new int[RANKS];
                        Buf<int[]> mine = Buf.of(new int[] {step});
                        int root = bad ? RANKS : 0;
                        Mode.valueOf(name())
                                .run(
                                        world,
                                        () -> world.gather(mine, Buf.of(all), root),
                                        form -> form.gather(mine, Buf.of(all), root));
                        return world.rank() == 0 ? IntStream.of(all) : IntStream.empty();
                    };
                case SCALAR ->
                    (step, bad) -> {
                        int before = world.exscan(step, bad ? Op.ofInt(Math::max) : Op.MAX);
                        return world.rank() == 0 ? IntStream.empty() : IntStream.of(before);
                    };
                case ALLOCATING ->
                    (step, bad) -> IntStream.of(world.gatherv(Buf.of(new int[] {step}), bad ? -1 : 0)
                            .array());
                case OBJECT_BCAST -> (step, bad) -> numbers(List.of(strings.bcast("" + step, bad ? RANKS : 1)));
                case OBJECT_ALLTOALL ->
                    (step, bad) -> numbers(strings.alltoall(Collections.nCopies(bad ? 1 : RANKS, "" + step)));
                case OBJECT_REDUCE ->
                    (step, bad) -> numbers(strings.reduce("" + step, (left, right) -> right, bad ? RANKS : 0).stream()
                            .toList());
                case SPLIT ->
                    (step, bad) -> IntStream.of(world.split(bad ? -1 : 0, 0).allgather(step));
                case NEIGHBORS -> {
                    Cartesian ring = Cartesian.over(world).periodic(true).create();
                    yield (step, bad) -> {
                        int[] in = new int[bad ? 3 : 2];
                        ring.neighborAllgather(Buf.of(new int[] {step}), Buf.of(in));
                        return IntStream.of(in);
                    };
                }
                case TWO_GROUPS, TWO_GROUPS_OBJECTS -> {
                    int side = Math.min(1, world.rank());
                    InterCommunicator inter = InterCommunicator.create(world.split(side, 0), 0, world, 1 - side, 0);
                    yield (step, bad) -> {
                        int blocks = inter.remoteSize() + (bad ? 1 : 0);
                        if (this == TWO_GROUPS_OBJECTS) {
                            return numbers(
                                    inter.objects(Codec.utf8()).alltoall(Collections.nCopies(blocks, "" + step)));
                        }
                        int[] in = new int[blocks];
                        inter.allgatherv(
                                Buf.of(new int[] {step}),
                                Buf.of(in)
                                        .blocks(IntStream.of(in).map(none -> 1).toArray()));
                        return IntStream.of(in);
                    };
                }
            };
        }

        private static IntStream numbers(List<String> texts) {
            return texts.stream().mapToInt(Integer::parseInt);
        }
    }

    record Case(Form form, int culprit, boolean repeats, boolean strict) {}

    static Stream<Case> cases() {
        return Stream.of(Form.values())
                .flatMap(form -> Stream.of(
                        new Case(form, 0, false, false),
                        new Case(form, 1, false, false),
                        new Case(form, 0, true, false),
                        new Case(form, 2, true, false),
                        new Case(form, 1, false, true)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void aRankThatLeavesTheCallOutOrRepeatsItNeverGetsAnotherCallsData(Case given) {
        Wire.MEMORY.world().with("mpj.strict", given.strict).run(RANKS, world -> {
            Step collective = given.form.on(world.dup());
            int failures = 0;
            for (int step = 0; step < 5; step++) {
                int expected = step;
                if (step == 1 && world.rank() == given.culprit) {
                    assertThatThrownBy(() -> collective.run(1, true)).isInstanceOf(IllegalArgumentException.class);
                    if (!given.repeats) {
                        continue;
                    }
                }
                try {
                    assertThat(collective.run(step, false)).allMatch(number -> number == expected);
                } catch (MpjException e) {
                    assertThat(e).hasMessageContaining("out of step");
                    failures++;
                }
            }
            assertThat(world.allreduce(failures, Op.SUM)).isPositive();
        });
    }

    @ParameterizedTest
    @EnumSource(Form.class)
    void whenEveryRankRefusesTheCommunicatorGoesOn(Form form) {
        Wire.MEMORY.world().run(RANKS, world -> {
            Step collective = form.on(world);
            for (int step = 0; step < 100; step++) {
                int expected = step;
                if (step % 3 == 0) {
                    assertThatThrownBy(() -> collective.run(expected, true))
                            .isInstanceOf(IllegalArgumentException.class);
                }
                assertThat(collective.run(step, false)).allMatch(number -> number == expected);
            }
        });
    }

    @EveryWire
    void ranksThatWaitForTheRefusedCallAreToldWhy(Wire wire) {
        wire.world().run(RANKS, world -> {
            Communicator own = world.dup();
            Buf<int[]> large = Buf.of(new int[100_000]);
            if (world.rank() == 0) {
                assertThatThrownBy(() -> own.reduce(large, null, Op.SUM, 0)).isInstanceOf(NullPointerException.class);
            } else {
                assertThatThrownBy(() -> {
                            own.reduce(large, null, Op.SUM, 0);
                            own.barrier();
                        })
                        .isInstanceOf(MpjException.class)
                        .hasMessageContaining("rank 0: reduce on \"world.dup\": the root's buffer is null");
            }
            world.barrier();
        });
    }

    @Test
    void makingACommunicatorOfAGroupGoesOnOnlyIfAllMembersHaveRefused() {
        Wire.MEMORY.world().run(RANKS, world -> {
            assertThatThrownBy(() -> world.createGroup(world.group(), -1)).isInstanceOf(IllegalArgumentException.class);
            if (world.rank() < 2) {
                assertThatThrownBy(() -> world.createGroup(world.group().incl(0, 1), -1))
                        .isInstanceOf(IllegalArgumentException.class);
            }
            assertThat(world.createGroup(world.group(), 0).allreduce(1, Op.SUM)).isEqualTo(RANKS);
            if (world.rank() == 1) {
                assertThatThrownBy(() -> world.createGroup(world.group(), -1))
                        .isInstanceOf(IllegalArgumentException.class);
            }
            assertThatThrownBy(() -> world.createGroup(world.group(), 0))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("out of step");
        });
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aSecondThreadIsRefusedAndTheFirstFinishes(Mode mode) {
        CountDownLatch refused = new CountDownLatch(1);
        Wire.MEMORY.world().run(2, world -> {
            Communicator shared = world.dup();
            if (world.rank() == 1) {
                refused.await();
                assertThat(shared.objects(Codec.utf8()).allgather("b")).containsExactly("a", "b");
            } else {
                CompletableFuture<Void> encoding = new CompletableFuture<>();
                CompletableFuture<List<String>> first = CompletableFuture.supplyAsync(
                        () -> shared.objects(new Announcing(encoding)).allgather("a"),
                        task -> new Thread(task).start());
                encoding.join();
                assertThatThrownBy(() -> mode.run(shared, shared::barrier, Collectives::barrier))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContainingAll("another thread", "dup()");
                refused.countDown();
                assertThat(first.join()).containsExactly("a", "b");
            }
            assertThatThrownBy(() -> shared.allreduce(1, Op.SUM))
                    .isInstanceOf(MpjException.class)
                    .hasMessageContaining("another thread");
            world.barrier();
        });
    }

    /** Tells when its thread is inside a collective. */
    private record Announcing(CompletableFuture<Void> encoding) implements Codec<String> {
        @Override
        public byte[] encode(String value) throws IOException {
            encoding.complete(null);
            return Codec.utf8().encode(value);
        }

        @Override
        public String decode(ByteBuffer bytes) throws IOException {
            return Codec.utf8().decode(bytes);
        }
    }

    @Test
    void threadsMayTakeTurns() {
        Wire.MEMORY.world().run(2, world -> {
            for (int turn = 0; turn < 3; turn++) {
                assertThat(CompletableFuture.supplyAsync(
                                        () -> world.allreduce(1, Op.SUM), task -> new Thread(task).start())
                                .join())
                        .isEqualTo(2);
            }
        });
    }
}
