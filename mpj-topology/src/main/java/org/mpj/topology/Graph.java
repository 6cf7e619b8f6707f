package org.mpj.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.ObjectRequest;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.Problems;

/**
 * Ranks joined by directed, weighted edges ({@code MPI_Dist_graph_create} and its kin). An edge may lead from a rank to
 * itself, and may be repeated: the k-th edge to a peer pairs with that peer's k-th edge from this rank.
 */
public final class Graph extends Topology {
    private final Edges in;
    private final Edges out;

    private Graph(Communicator comm, Edges in, Edges out) {
        super(comm, Neighbors.ofGraph(in.ranks, out.ranks));
        this.in = in;
        this.out = out;
    }

    /** Starts to describe a graph of all of a communicator's ranks. */
    public static Builder over(Communicator comm) {
        return new Builder(requireNonNull(comm, "comm"));
    }

    /** The weights of the edges from the {@link #sources()} ({@code MPI_Dist_graph_neighbors}). */
    public int[] sourceWeights() {
        return in.weights.clone();
    }

    /** The weights of the edges to the {@link #destinations()}. */
    public int[] destinationWeights() {
        return out.weights.clone();
    }

    @Override
    public Graph dup() {
        return new Graph(comm().dup(), in, out);
    }

    @Override
    public ObjectRequest<Graph> idup() {
        return Handles.andThen(comm().idup(), copy -> new Graph(copy, in, out));
    }

    @Override
    public String toString() {
        return "Graph(from " + Arrays.toString(in.ranks) + ", to " + Arrays.toString(out.ranks) + ")";
    }

    /** One rank's part of the description of a graph. An edge weighs 1 unless it is given a weight. */
    public static final class Builder {
        private static final String CALL = "Graph.create";

        private record Named(int from, int to, int weight) {}

        private final Communicator parent;
        private final List<Named> named = new ArrayList<>();
        private int[] sources = {};
        private int[] destinations = {};
        private int @Nullable [] inWeights;
        private int @Nullable [] outWeights;
        private boolean reorder;

        private Builder(Communicator parent) {
            this.parent = parent;
        }

        /**
         * The ranks that this one receives from, each of which must list it as a destination
         * ({@code MPI_Dist_graph_create_adjacent}). {@link Comm#PROC_NULL} holds a place.
         */
        public Builder sources(int... ranks) {
            sources = ranks.clone();
            return this;
        }

        /** The ranks that this one sends to, on the terms of {@link #sources}. */
        public Builder destinations(int... ranks) {
            destinations = ranks.clone();
            return this;
        }

        /** The weights of the edges from the sources and to the destinations. Both ends of an edge give the same. */
        public Builder weights(int[] in, int[] out) {
            inWeights = in.clone();
            outWeights = out.clone();
            return this;
        }

        /**
         * Adds an edge between any two ranks, which need not know of it ({@code MPI_Dist_graph_create}). At its ends, it
         * follows the edges that lower ranks name, and those that this rank has named before.
         */
        public Builder edge(int from, int to, int weight) {
            named.add(new Named(from, to, weight));
            return this;
        }

        /** As {@link #edge(int, int, int)}, with the weight 1. */
        public Builder edge(int from, int to) {
            return edge(from, to, 1);
        }

        /**
         * Takes this rank's sources and destinations from a table of every rank's destinations, which all ranks give
         * ({@code MPI_Graph_create}). If the sources are the same ranks as the destinations, they are in the same order;
         * else in rank order.
         */
        public Builder table(int[]... destinationsByRank) {
            if (destinationsByRank.length != parent.size()) {
                throw new IllegalArgumentException(
                        "the table has " + destinationsByRank.length + " rows for " + parent.size() + " ranks");
            }
            destinations(destinationsByRank[parent.rank()]);
            sources = IntStream.range(0, parent.size())
                    .flatMap(from -> Arrays.stream(destinationsByRank[from])
                            .filter(to -> to == parent.rank())
                            .map(to -> from))
                    .toArray();
            return Arrays.equals(
                            sources,
                            Arrays.stream(destinations)
                                    .filter(to -> to != Comm.PROC_NULL)
                                    .sorted()
                                    .toArray())
                    ? sources(destinations)
                    : this;
        }

        /**
         * Lets the ranks be renumbered, so that less weight crosses hosts, and never more. The edges stay with the numbers:
         * the process that becomes rank r has the neighbours that were declared for r.
         */
        public Builder reorder() {
            reorder = true;
            return this;
        }

        /**
         * Makes the graph, on a new communicator. Collective.
         *
         * @throws IllegalArgumentException on every rank, if any names a rank that does not exist, or if the two ends of an
         *     edge disagree
         */
        public Graph create() {
            Edges listedIn = new Edges(sources, inWeights != null ? inWeights : ones(sources));
            Edges listedOut = new Edges(destinations, outWeights != null ? outWeights : ones(destinations));
            refuse(parent, CALL, Problems.firstProblem(Handles.state(parent), problem(listedIn, listedOut)));
            Edges in = listedIn.plus(deliver(Named::to, Named::from));
            Edges out = listedOut.plus(deliver(Named::from, Named::to));
            refuse(parent, CALL, Problems.firstProblem(Handles.state(parent), disagreement(in, out)));

            Graph graph = parent.allreduce(reorder, Op.LOR) ? reordered(in, out) : new Graph(parent.dup(), in, out);
            graph.comm().setName(parent.name() + ".graph");
            return graph;
        }

        private static int[] ones(int[] ranks) {
            return Arrays.stream(ranks).map(rank -> 1).toArray();
        }

        private @Nullable String problem(Edges in, Edges out) {
            Edges ends = Edges.NONE.plus(named.stream()
                    .flatMapToInt(edge -> IntStream.of(edge.from, edge.weight, edge.to, 0))
                    .toArray());
            for (Edges edges : List.of(in, out, ends)) {
                String problem = edges.problem(parent.size());
                if (problem != null) {
                    return "rank " + parent.rank() + " gives " + problem;
                }
            }
            return null;
        }

        /** Tells one end of each named edge about the other. Returns the pairs of a rank and a weight that came here. */
        private int[] deliver(ToIntFunction<Named> end, ToIntFunction<Named> otherEnd) {
            List<IntStream.Builder> mail =
                    Stream.generate(IntStream::builder).limit(parent.size()).toList();
            for (Named edge : named) {
                if (end.applyAsInt(edge) != Comm.PROC_NULL) {
                    mail.get(end.applyAsInt(edge))
                            .add(otherEnd.applyAsInt(edge))
                            .add(edge.weight);
                }
            }
            return parent.alltoallv(Blocks.of(mail.stream()
                            .map(pairs -> Buf.of(pairs.build().toArray()))
                            .toList()))
                    .array();
        }

        private @Nullable String disagreement(Edges in, Edges out) {
            long[] expected = in.totals(parent.size());
            long[] declared = new long[expected.length];
            parent.alltoall(Buf.of(out.totals(parent.size())), Buf.of(declared));
            int at = Arrays.mismatch(expected, declared);
            if (at < 0) {
                return null;
            }
            return "the edges from rank " + at / 2 + " to rank " + parent.rank()
                    + (at % 2 == 0 ? " number " : " weigh ") + declared[at] + " among the first's destinations, but "
                    + expected[at] + " among the second's sources";
        }

        private Graph reordered(Edges in, Edges out) {
            int rank = parent.rank();
            int[] own = IntStream.range(0, out.ranks.length)
                    .flatMap(i -> IntStream.of(rank, out.ranks[i], out.weights[i]))
                    .toArray();
            int[] all = parent.gatherv(Buf.of(own), 0).array();
            Communicator comm =
                    RankReordering.reorder(parent, hosts -> new GraphPartitioner(parent.size(), all).cut(hosts));
            return new Graph(comm, handOver(comm, in), handOver(comm, out));
        }

        /** Passes edges to the process that has taken this one's old number. */
        private Edges handOver(Communicator comm, Edges edges) {
            int[] pairs = edges.toPairs();
            int[] counts = new int[comm.size()];
            counts[parent.rank()] = pairs.length;
            return Edges.NONE.plus(comm.alltoallv(Buf.of(pairs).blocks(counts)).array());
        }
    }
}
