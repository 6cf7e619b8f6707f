package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.Comm.PROC_NULL;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Codec;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.TypeMismatchException;
import org.mpj.topology.Graph;

/** Graphs and their neighbour collectives. */
class GraphTest {
    /** Rank 0 has two edges to rank 1 and one to itself; rank 3 has none. */
    private static final int[][] DESTINATIONS = {{1, 0, 1}, {2}, {0}, {}};

    private static final int[][] SOURCES = {{0, 2}, {0, 0}, {1}, {}};
    private static final int[][] RECEIVED = {{1, 20}, {0, 2}, {10}, {}};

    @EverySetup
    void allThreeDescriptionsMakeTheSameGraph(Setup setup) {
        setup.run(4, comm -> {
            int rank = comm.rank();
            Graph.Builder named = Graph.over(comm);
            for (int from = 0; from < 4 && rank == 3; from++) {
                for (int to : DESTINATIONS[from]) {
                    named.edge(from, to);
                }
            }
            Graph.Builder adjacent = Graph.over(comm).sources(SOURCES[rank]).destinations(DESTINATIONS[rank]);
            for (Graph.Builder builder :
                    List.of(adjacent, named, Graph.over(comm).table(DESTINATIONS))) {
                Graph graph = builder.create().dup();
                assertThat(graph.sources()).isEqualTo(SOURCES[rank]);
                assertThat(graph.destinations()).isEqualTo(DESTINATIONS[rank]);
                for (Mode mode : Mode.values()) {
                    Buf<int[]> out = Buf.of(IntStream.range(0, DESTINATIONS[rank].length)
                            .map(i -> 10 * rank + i)
                            .toArray());
                    int[] in = new int[SOURCES[rank].length];
                    mode.run(
                            graph,
                            () -> graph.neighborAlltoall(out, Buf.of(in)),
                            c -> c.neighborAlltoall(out, Buf.of(in)));
                    assertThat(in).isEqualTo(RECEIVED[rank]);
                }
            }
        });
    }

    @EverySetup
    void eachNeighbourHasItsOwnSizeAndType(Setup setup) {
        setup.run(2, comm -> {
            int peer = 1 - comm.rank();
            Graph graph = Graph.over(comm)
                    .sources(peer, PROC_NULL, peer)
                    .destinations(PROC_NULL, peer, peer)
                    .create();
            int[] cells = {1, 2, 3, 4, 0, 0, 0, 0, 0};
            Buf<int[]> all = Buf.of(cells);
            Buf<int[]> odd = all.asOne(Datatype.INT.vector(2, 1, 2));
            graph.neighborAlltoallv(
                    Blocks.of(List.of(all.slice(0, 4), odd, all.slice(3, 1))),
                    Blocks.of(List.of(all.slice(4, 2), all.slice(6, 2), all.slice(8, 1))));
            assertThat(cells).containsExactly(1, 2, 3, 4, 1, 3, 0, 0, 4);
            assertThatThrownBy(() -> graph.neighborAlltoallv(all.blocks(1), all.blocks(1)))
                    .hasMessageContaining("1 blocks for 3 destinations");
            assertThatThrownBy(() -> graph.neighborAlltoallv(
                            all.blocks(0, 1, 0), Samples.of(0, 0).blocks(1, 0, 1)))
                    .isInstanceOf(TypeMismatchException.class);
        });
    }

    @Test
    void aSymmetricTableKeepsItsOrderOnBothSides() {
        int[][] table = {{2, 1}, {0}, {0}};
        Wire.MEMORY
                .world()
                .run(
                        3,
                        comm -> assertThat(
                                        Graph.over(comm).table(table).create().sources())
                                .isEqualTo(table[comm.rank()]));
    }

    @Test
    void declarationsThatDisagreeAreAnErrorOnEveryRank() {
        Wire.MEMORY.world().run(3, comm -> {
            int[] toTwo = comm.rank() == 1 ? new int[] {2} : new int[0];
            assertThatThrownBy(() -> Graph.over(comm).destinations(toTwo).create())
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(
                            "the edges from rank 1 to rank 2 number 1 among the first's destinations, but 0");
            assertThatThrownBy(() -> Graph.over(comm).edge(0, 3 * comm.rank()).create())
                    .hasMessageContaining("rank 1 gives the neighbour 3");
            Graph.Builder loop = Graph.over(comm).sources(comm.rank()).destinations(comm.rank());
            assertThatThrownBy(() -> loop.weights(new int[] {1}, new int[] {2}).create())
                    .hasMessageContaining("weigh 2");
            assertThatThrownBy(() -> loop.weights(new int[] {1}, toTwo).create())
                    .hasMessageContaining("0 weights for 1 edges");
        });
    }

    @Test
    void reorderingBringsHeavyEdgesInsideHosts() {
        Wire.MEMORY.world().run(List.of("a", "a", "a", "b", "b", "b"), comm -> {
            Graph.Builder builder = Graph.over(comm)
                    .edge(comm.rank(), (comm.rank() + 2) % 6, 100)
                    .edge(comm.rank(), (comm.rank() + 1) % 6);
            assertThat(crossingWeight(builder.create())).isEqualTo(402);
            assertThat(crossingWeight(builder.reorder().create())).isEqualTo(6);
        });
    }

    @Property(tries = 30, seed = "1")
    void reorderingKeepsTheGraphAndNeverAddsCrossingWeight(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 10) int size) {
        List<String> hosts = new Random(seed)
                .ints(size, 0, 3)
                .mapToObj(host -> "host" + host)
                .toList();
        Wire.MEMORY.world().run(hosts, comm -> {
            Random random = new Random(seed + 77L * comm.rank());
            Graph.Builder builder = Graph.over(comm);
            for (int i = random.nextInt(5); i > 0; i--) {
                builder.edge(random.nextInt(size), random.nextInt(size), random.nextInt(50));
            }
            Graph plain = builder.create();
            Graph reordered = builder.reorder().create();
            assertThat(crossingWeight(reordered)).isLessThanOrEqualTo(crossingWeight(plain));
            assertThat(describe(reordered)).isEqualTo(describe(plain));
        });
    }

    private static List<String> describe(Graph graph) {
        String own = graph + Arrays.toString(graph.sourceWeights()) + Arrays.toString(graph.destinationWeights());
        return graph.comm().objects(Codec.utf8()).allgather(own);
    }

    private static int crossingWeight(Graph graph) {
        int host = graph.comm().job().hostName().hashCode();
        int[] theirs = new int[graph.sources().length];
        graph.neighborAllgather(Samples.of(host), Buf.of(theirs));
        int own = IntStream.range(0, theirs.length)
                .map(i -> theirs[i] == host ? 0 : graph.sourceWeights()[i])
                .sum();
        return graph.comm().allreduce(own, Op.SUM);
    }
}
