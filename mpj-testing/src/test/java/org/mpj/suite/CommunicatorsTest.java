package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.Samples.NOTHING;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Comparison;
import org.mpj.Group;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.Op;
import org.mpj.Request;

/** Making, comparing and closing communicators. */
class CommunicatorsTest {
    @EverySetup
    void splitOrdersByKeyAndThenByOldRank(Setup setup) {
        int[] keys = {Integer.MAX_VALUE, 0, Integer.MIN_VALUE, 0, -1, 5, 5};
        setup.run(7, comm -> {
            Communicator part = comm.split(comm.rank() < 5 ? Integer.MAX_VALUE : 0, keys[comm.rank()]);
            assertThat(part.allgather(comm.rank()))
                    .isEqualTo(comm.rank() < 5 ? new int[] {2, 4, 1, 3, 0} : new int[] {5, 6});
        });
    }

    @EverySetup
    void aRankWithNoColourGetsNoCommunicator(Setup setup) {
        setup.run(3, comm -> {
            assertThatThrownBy(() -> comm.split(Group.UNDEFINED, 0)).hasMessageContaining("OptionalInt.empty()");
            if (comm.rank() == 1) {
                assertThat(comm.split(OptionalInt.empty(), 0)).isEmpty();
            } else {
                assertThat(comm.split(4, 0).allgather(comm.rank())).containsExactly(0, 2);
            }
        });
    }

    @EverySetup
    void splitByHostGroupsTheRanksOfAHost(Setup setup) {
        setup.run(List.of("a", "b", "a", "c", "a"), comm -> {
            String host = comm.job().hostName();
            assertThat(comm.splitByHost().objects(Codec.utf8()).allgather(host))
                    .containsOnly(host)
                    .hasSize(host.equals("a") ? 3 : 1);
        });
    }

    @EverySetup
    void createFollowsTheGroupsOrder(Setup setup) {
        setup.run(4, comm -> {
            Optional<Communicator> made = comm.create(comm.group().incl(3, 0, 2));
            assertThat(made.isPresent()).isEqualTo(comm.rank() != 1);
            made.ifPresent(part -> assertThat(part.allgather(comm.rank())).containsExactly(3, 0, 2));
        });
    }

    @EverySetup
    void comparisonsAndNames(Setup setup) {
        setup.run(3, comm -> {
            Communicator copy = comm.dup();
            assertThat(comm.compare(comm)).isEqualTo(Comparison.IDENTICAL);
            assertThat(comm.compare(copy)).isEqualTo(Comparison.CONGRUENT);
            assertThat(comm.compare(comm.split(0, -comm.rank()))).isEqualTo(Comparison.SIMILAR);
            assertThat(comm.compare(comm.job().self())).isEqualTo(Comparison.UNEQUAL);
            copy.setName("halo");
            assertThatThrownBy(() -> copy.send(NOTHING, 9, 0)).hasMessageContaining("on \"halo\"");
        });
    }

    @Test
    void groupAlgebraKeepsTheFirstGroupsOrder() {
        Wire.MEMORY.world().run(6, comm -> {
            Group all = comm.group();
            Group first = all.incl(4, 1, 3);
            Group second = all.incl(3, 0, 4, 5);
            assertThat(first.union(second)).isEqualTo(all.incl(4, 1, 3, 0, 5));
            assertThat(first.intersection(second)).isEqualTo(all.incl(4, 3));
            assertThat(second.difference(first)).isEqualTo(all.incl(0, 5));
            assertThat(all.excl(5, 0)).isEqualTo(all.incl(1, 2, 3, 4));
            assertThat(all.rangeIncl(new int[] {5, 0, -2}, new int[] {0, 0, 1})).isEqualTo(all.incl(5, 3, 1, 0));
            assertThat(all.rangeExcl(new int[] {0, 5, 2})).isEqualTo(all.incl(1, 3, 5));
            assertThat(first.translateRanks(new int[] {0, 1, Comm.PROC_NULL}, second))
                    .containsExactly(2, Group.UNDEFINED, Comm.PROC_NULL);
            assertThat(first.rank().isPresent()).isEqualTo(Set.of(4, 1, 3).contains(comm.rank()));
            assertThatThrownBy(() -> all.incl(1, 1)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> all.incl(6)).hasMessage("rank 6 is not in a group of 6");
        });
    }

    @EverySetup
    void aMessageLeftOnAClosedCommunicatorNeverShowsOnANewOne(Setup setup) {
        setup.run(2, comm -> {
            Communicator first = comm.dup();
            Communicator second = comm.dup();
            first.send(Samples.of(1), 1 - comm.rank(), 0);
            (comm.rank() == 0 ? first : second).close();
            (comm.rank() == 0 ? second : first).close();
            first.close();
            assertThatThrownBy(first::barrier).isInstanceOf(IllegalStateException.class);
            for (Communicator fresh : List.of(comm.dup(), comm.dup())) {
                fresh.barrier();
                assertThat(fresh.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG)).isEmpty();
            }
        });
    }

    @EverySetup
    void pendingOperationsOutliveTheirCommunicator(Setup setup) {
        setup.run(2, comm -> {
            int[] in = new int[100_000];
            int[] sum = {1};
            List<Request> pending;
            try (Communicator copy = comm.dup()) {
                pending = List.of(
                        copy.irecv(Buf.of(in), 1 - comm.rank(), 0),
                        copy.isend(Buf.of(Samples.ints(in.length, 1)), 1 - comm.rank(), 0),
                        copy.async().allreduce(Buf.of(sum), Op.SUM));
            }
            Request.awaitAll(pending);
            Samples.assertSame(in, Samples.ints(in.length, 1));
            assertThat(sum).containsExactly(2);
        });
    }

    @Test
    void thereIsNoLimitToHowManyAreHeldOrMade() {
        Wire.MEMORY.world().run(2, comm -> {
            List<Communicator> held = Stream.generate(comm::dup).limit(10_000).toList();
            for (int round = 0; round < 100_000; round++) {
                comm.dup().close();
            }
            assertThat(held.get(0).allreduce(1, Op.SUM)).isEqualTo(2);
            assertThat(held.get(9_999).allreduce(2, Op.SUM)).isEqualTo(4);
        });
    }

    @EverySetup
    void aDuplicateCanBeStartedWithoutWaiting(Setup setup) {
        setup.run(3, comm -> {
            Buf<int[]> cell = Buf.of(new int[1]);
            if (comm.rank() == 1) {
                comm.recv(cell, 0, 0);
            }
            ObjectRequest<Communicator> started = comm.idup();
            if (comm.rank() == 0) {
                comm.send(cell, 1, 0);
            }
            assertThat(started.value().allgather(comm.rank())).containsExactly(0, 1, 2);
            InterCommunicator across = InterCommunicator.create(
                            comm.split(comm.rank() % 2, 0), 0, comm, 1 - comm.rank() % 2, 0)
                    .idup()
                    .value();
            across.allreduce(Buf.of(new int[] {1}), cell, Op.SUM);
            assertThat(cell.pack()[0]).isEqualTo((byte) across.remoteSize());
        });
    }

    @EverySetup
    void aGroupMakesItsCommunicatorAloneAndPastAnyReceive(Setup setup) {
        setup.run(4, comm -> {
            Request wildcard = comm.irecv(Buf.of(new long[3]), Comm.ANY_SOURCE, Comm.ANY_TAG);
            if (comm.rank() != 1) {
                assertThat(comm.createGroup(comm.group().incl(3, 0, 2), 5).allgather(comm.rank()))
                        .containsExactly(3, 0, 2);
            }
            assertThat(wildcard.cancel()).isTrue();
        });
    }
}
