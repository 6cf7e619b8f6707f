package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Collectives;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Comparison;
import org.mpj.InterCommunicator;
import org.mpj.MpjException;
import org.mpj.ObjectCommunicator;
import org.mpj.Op;
import org.mpj.SendMode;
import org.mpj.Status;

/** Intercommunicators between the ranks of one world. */
class TwoGroupsTest {
    private static final int[][] SHAPES = {{1, 1}, {1, 3}, {3, 2}, {4, 4}};
    private static final int[] SCALES = {1, 40_000};

    /** One rank's view. Its data depends on its world rank, so the other group can work out what is due. */
    @SuppressWarnings("ArrayRecordComponent") // it is never compared
    private record View(Communicator world, InterCommunicator comm, boolean first, int[] remote) {
        int[] of(int worldRank, int salt, int count) {
            return IntStream.range(0, count)
                    .map(i -> 1_000_003 * worldRank + 1009 * salt + i)
                    .toArray();
        }

        int[] mine(int salt, int count) {
            return of(world.rank(), salt, count);
        }

        /** The arrays for all remote ranks, end to end. */
        int[] joined(IntFunction<int[]> forRemoteRank) {
            return IntStream.range(0, remote.length)
                    .flatMap(rank -> IntStream.of(forRemoteRank.apply(rank)))
                    .toArray();
        }

        long[] counts(IntUnaryOperator forRemoteRank) {
            return IntStream.range(0, remote.length)
                    .map(forRemoteRank)
                    .asLongStream()
                    .toArray();
        }

        int[] remoteSum(int count) {
            int[] sum = new int[count];
            for (int worldRank : remote) {
                int[] term = of(worldRank, 0, count);
                Arrays.setAll(sum, i -> sum[i] + term[i]);
            }
            return sum;
        }

        /** What this rank passes for each root of each group in turn. */
        int[] roots() {
            IntStream own = IntStream.range(0, comm.size())
                    .map(rank -> rank == comm.rank() ? InterCommunicator.ROOT : Comm.PROC_NULL);
            IntStream other = IntStream.range(0, remote.length);
            return (first ? IntStream.concat(own, other) : IntStream.concat(other, own)).toArray();
        }
    }

    private static void run(Wire wire, int firstSize, int secondSize, Consumer<View> body) {
        wire.world().run(firstSize + secondSize, world -> {
            boolean first = world.rank() < firstSize;
            Communicator local = world.split(first ? 0 : 1, 0);
            InterCommunicator comm = InterCommunicator.create(
                    local, local.size() - 1, world, first ? world.size() - 1 : firstSize - 1, 9);
            body.accept(new View(
                    world,
                    comm,
                    first,
                    (first ? IntStream.range(firstSize, world.size()) : IntStream.range(0, firstSize)).toArray()));
        });
    }

    private interface Check {
        void run(View view, Mode mode, int scale);
    }

    private static void everyWay(Wire wire, Check check) {
        for (int[] shape : SHAPES) {
            run(wire, shape[0], shape[1], view -> {
                for (Mode mode : Mode.values()) {
                    for (int scale : SCALES) {
                        check.run(view, mode, mode == Mode.BLOCKING || shape[0] == 3 ? scale : 2);
                    }
                }
            });
        }
    }

    @EveryWire
    void messagesNameRemoteRanks(Wire wire) {
        run(wire, 3, 2, view -> {
            InterCommunicator comm = view.comm;
            assertThat(comm.size()).isEqualTo(view.first ? 3 : 2);
            assertThat(comm.remoteSize()).isEqualTo(5 - comm.size());
            assertThat(comm.remoteGroup()).isEqualTo(view.world.group().incl(view.remote));
            assertThat(comm.group()).isEqualTo(view.world.group().difference(comm.remoteGroup()));
            for (int rank = 0; rank < comm.remoteSize(); rank++) {
                comm.send(Buf.of(new int[] {view.world.rank()}), rank, 1, SendMode.BUFFERED);
            }
            for (int left = comm.remoteSize(); left > 0; left--) {
                int[] got = new int[1];
                Status status = comm.recv(Buf.of(got), Comm.ANY_SOURCE, Comm.ANY_TAG);
                assertThat(got).containsExactly(view.remote[status.source()]);
            }
            assertThatIllegalArgumentException().isThrownBy(() -> comm.send(Buf.of(new int[1]), comm.remoteSize(), 0));
        });
    }

    @EveryWire
    void aRootServesTheOtherGroup(Wire wire) {
        everyWay(wire, (view, mode, n) -> {
            InterCommunicator comm = view.comm;
            int rank = comm.rank();
            for (int root : view.roots()) {
                int[] data = view.mine(0, n);
                mode.run(comm, () -> comm.bcast(Buf.of(data), root), c -> c.bcast(Buf.of(data), root));
                assertArrayEquals(root >= 0 ? view.of(view.remote[root], 0, n) : view.mine(0, n), data);

                Buf<int[]> equal = Buf.of(view.joined(peer -> view.mine(peer, n)));
                int[] share = new int[n];
                mode.run(
                        comm,
                        () -> comm.scatter(equal, Buf.of(share), root),
                        c -> c.scatter(equal, Buf.of(share), root));
                assertArrayEquals(root >= 0 ? view.of(view.remote[root], rank, n) : new int[n], share);

                Blocks<int[]> uneven =
                        Buf.of(view.joined(peer -> view.mine(peer, n * peer))).blocks(view.counts(peer -> n * peer));
                int[] part = new int[n * rank];
                mode.run(
                        comm,
                        () -> comm.scatterv(uneven, Buf.of(part), root),
                        c -> c.scatterv(uneven, Buf.of(part), root));
                assertArrayEquals(root >= 0 ? view.of(view.remote[root], rank, n * rank) : new int[n * rank], part);
            }
        });
    }

    @EveryWire
    void aRootCollectsFromTheOtherGroup(Wire wire) {
        everyWay(wire, (view, mode, n) -> {
            InterCommunicator comm = view.comm;
            Buf<int[]> mine = Buf.of(view.mine(0, n));
            for (int root : view.roots()) {
                boolean isRoot = root == InterCommunicator.ROOT;
                int[] all = new int[n * comm.remoteSize()];
                mode.run(comm, () -> comm.gather(mine, Buf.of(all), root), c -> c.gather(mine, Buf.of(all), root));
                assertArrayEquals(
                        isRoot ? view.joined(peer -> view.of(view.remote[peer], 0, n)) : new int[all.length], all);

                int[] due = view.joined(peer -> view.of(view.remote[peer], 0, n * peer));
                int[] got = new int[due.length];
                Blocks<int[]> uneven = Buf.of(got).blocks(view.counts(peer -> n * peer));
                Buf<int[]> part = Buf.of(view.mine(0, n * comm.rank()));
                mode.run(comm, () -> comm.gatherv(part, uneven, root), c -> c.gatherv(part, uneven, root));
                assertArrayEquals(isRoot ? due : new int[due.length], got);

                int[] sum = new int[n];
                mode.run(
                        comm,
                        () -> comm.reduce(mine, Buf.of(sum), Op.SUM, root),
                        c -> c.reduce(mine, Buf.of(sum), Op.SUM, root));
                assertArrayEquals(isRoot ? view.remoteSum(n) : new int[n], sum);
            }
        });
    }

    @EveryWire
    void eachGroupGetsTheOthersData(Wire wire) {
        everyWay(wire, (view, mode, n) -> {
            InterCommunicator comm = view.comm;
            int rank = comm.rank();
            int sent = view.first ? n : 2 * n;
            int received = 3 * n - sent;
            Buf<int[]> mine = Buf.of(view.mine(0, sent));
            int[] got = new int[received * comm.remoteSize()];
            Buf<int[]> all = Buf.of(got);
            mode.run(comm, () -> comm.allgather(mine, all), c -> c.allgather(mine, all));
            assertArrayEquals(view.joined(peer -> view.of(view.remote[peer], 0, received)), got);

            Buf<int[]> out = Buf.of(view.joined(peer -> view.mine(peer, sent)));
            mode.run(comm, () -> comm.alltoall(out, all), c -> c.alltoall(out, all));
            assertArrayEquals(view.joined(peer -> view.of(view.remote[peer], rank, received)), got);

            int[] due = view.joined(peer -> view.of(view.remote[peer], 0, n * peer));
            Blocks<int[]> in = Buf.of(new int[due.length]).blocks(view.counts(peer -> n * peer));
            Buf<int[]> part = Buf.of(view.mine(0, n * rank));
            mode.run(comm, () -> comm.allgatherv(part, in), c -> c.allgatherv(part, in));
            assertArrayEquals(due, in.array());

            Blocks<int[]> parts =
                    Buf.of(view.joined(peer -> view.mine(peer, n * rank))).blocks(view.counts(peer -> n * rank));
            mode.run(comm, () -> comm.alltoallv(parts, in), c -> c.alltoallv(parts, in));
            assertArrayEquals(view.joined(peer -> view.of(view.remote[peer], rank, n * peer)), in.array());
        });
    }

    @EveryWire
    void eachGroupGetsTheReductionOfTheOther(Wire wire) {
        everyWay(wire, (view, mode, n) -> {
            InterCommunicator comm = view.comm;
            int total = n * comm.size() * comm.remoteSize();
            int[] due = view.remoteSum(total);
            int[] data = view.mine(0, total);
            int[] sum = new int[total];
            Buf<int[]> mine = Buf.of(data);
            mode.run(
                    comm, () -> comm.allreduce(mine, Buf.of(sum), Op.SUM), c -> c.allreduce(mine, Buf.of(sum), Op.SUM));
            assertArrayEquals(due, sum);

            int share = total / comm.size();
            Blocks<int[]> parts = mine.blocks(
                    LongStream.generate(() -> share).limit(comm.size()).toArray());
            int[] own = new int[share];
            mode.run(
                    comm,
                    () -> comm.reduceScatter(parts, Buf.of(own), Op.SUM),
                    c -> c.reduceScatter(parts, Buf.of(own), Op.SUM));
            assertArrayEquals(Arrays.copyOfRange(due, share * comm.rank(), share * (comm.rank() + 1)), own);

            comm.allreduce(mine, mine, Op.SUM);
            assertArrayEquals(due, data);
        });
    }

    @EveryWire
    void aBarrierWaitsForTheWholeOtherGroup(Wire wire) {
        AtomicInteger entered = new AtomicInteger();
        run(wire, 3, 2, view -> {
            for (Mode mode : Mode.values()) {
                entered.addAndGet(view.first ? 1 : 0);
                mode.run(view.comm, view.comm::barrier, Collectives::barrier);
                if (!view.first) {
                    assertThat(entered.get()).isGreaterThanOrEqualTo(3 * (mode.ordinal() + 1));
                }
            }
        });
    }

    @Test
    void objectsCrossInRankOrder() {
        run(Wire.MEMORY, 3, 2, view -> {
            ObjectCommunicator<String> words = view.comm.objects(Codec.utf8());
            String mine = "" + view.world.rank();
            List<String> theirs =
                    IntStream.of(view.remote).mapToObj(String::valueOf).toList();
            assertThat(words.allgather(mine)).isEqualTo(theirs);
            assertThat(words.alltoall(theirs)).hasSameSizeAs(theirs).containsOnly(mine);
            assertThat(words.allreduce(mine, String::concat)).isEqualTo(view.first ? "34" : "012");
            for (int root : view.roots()) {
                boolean isRoot = root == InterCommunicator.ROOT;
                assertThat(words.bcast(mine, root)).isEqualTo(isRoot ? mine : root >= 0 ? theirs.get(root) : null);
                assertThat(words.scatter(theirs, root)).isEqualTo(root >= 0 ? mine : null);
                assertThat(words.gather(mine, root)).isEqualTo(isRoot ? theirs : List.of());
            }
        });
    }

    @EveryWire
    void mergeSplitAndDuplicate(Wire wire) {
        run(wire, 3, 2, view -> {
            InterCommunicator comm = view.comm;
            int self = view.world.rank();
            assertThat(comm.merge(view.first).allgather(self)).containsExactly(3, 4, 0, 1, 2);
            assertThat(comm.merge(!view.first).allgather(self)).containsExactly(0, 1, 2, 3, 4);
            assertThat(comm.merge(true).allreduce(self, Op.SUM)).isEqualTo(10);

            // Rank 2's colour has no partner.
            Optional<InterCommunicator> pair = comm.split(comm.rank(), 0);
            assertThat(pair.map(each -> each.objects(Codec.utf8()).allgather("" + self)))
                    .isEqualTo(self == 2 ? Optional.empty() : Optional.of(List.of("" + view.remote[comm.rank()])));
            InterCommunicator reversed = comm.split(0, -self).orElseThrow();
            assertThat(reversed.rank()).isEqualTo(comm.size() - 1 - comm.rank());
            assertThat(reversed.compare(comm)).isEqualTo(Comparison.SIMILAR);
            assertThat(comm.create(comm.group().incl(1)).map(InterCommunicator::remoteSize))
                    .isEqualTo(comm.rank() == 1 ? Optional.of(1) : Optional.empty());

            comm.setName("bridge");
            InterCommunicator copy = comm.dup();
            assertThat(copy.name()).isEqualTo("bridge.dup");
            assertThat(copy.compare(comm)).isEqualTo(Comparison.CONGRUENT);
            if (comm.rank() == 0) {
                comm.objects(Codec.utf8()).send("old", 0, 0);
                copy.objects(Codec.utf8()).send("new", 0, 0);
                assertThat(copy.objects(Codec.utf8()).recv(0, 0).value()).isEqualTo("new");
                assertThat(comm.objects(Codec.utf8()).recv(0, 0).value()).isEqualTo("old");
            }
        });
    }

    @Test
    void anInterruptedLeaderStillJoinsTheGroups() {
        Wire.MEMORY.world().run(4, world -> {
            Communicator half = world.split(world.rank() / 2, 0);
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
            }
            InterCommunicator both = InterCommunicator.create(half, 0, world, world.rank() < 2 ? 2 : 0, 7);
            assertThat(Thread.interrupted()).isEqualTo(world.rank() == 0);
            assertThat(both.remoteSize()).isEqualTo(2);
        });
    }

    @EveryWire
    void aGroupThatHasLostARankFailsTheOtherAndLeavesNothingOnTheBridge(Wire wire) {
        wire.world().run(4, world -> {
            Communicator half = world.split(world.rank() / 2, 0);
            Communicator alone = world.split(world.rank(), 0);
            int remoteLeader = world.rank() < 2 ? 2 : 0;
            if (world.rank() != 1) {
                assertThatThrownBy(() -> InterCommunicator.create(half, 0, world, remoteLeader, 7))
                        .isInstanceOf(MpjException.class)
                        .hasMessageContaining("rank 1 has left the job");
            }
            if (world.rank() % 2 == 0) {
                assertThat(InterCommunicator.create(alone, 0, world, remoteLeader, 7)
                                .remoteSize())
                        .isEqualTo(1);
            }
        });
    }

    @Test
    void groupsWithARankInCommonAreRefusedOnEveryRank() {
        Wire.MEMORY
                .world()
                .run(
                        3,
                        world -> assertThatThrownBy(() -> InterCommunicator.create(world, 0, world, 0, 0))
                                .isInstanceOf(MpjException.class)
                                .hasMessageContaining("a rank in common"));
    }
}
